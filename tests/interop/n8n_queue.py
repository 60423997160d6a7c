#!/usr/bin/env python3
"""Run an export on n8n in queue mode, and kill one of its two workers. `make interop` runs this.

Exits 1 unless all that docs/exports.md says of it happens.
"""

import http.client
import http.server
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, cast

from cases import Json, filled, node
from interop import PEERS, compiled, export, printed
from processes import Server, answers, free_port, running

SERVERS = ["postgresql=17.10", "redis-server=8.8.0"]
CONCURRENCY = 2
TOKEN = {"name": "Authorization", "value": "Bearer stand-in"}
LOG = filled("{{ start.job }}.log")
# These steps make one call to `tenon`, which the gate holds between its two changes.
PLAN = {
    "name": "queued",
    "trigger": {"kind": "webhook"},
    "inputs": {"properties": {"job": {"type": "string"}}},
    "steps": [
        node("begin", "file.append", path=LOG, text="began"),
        node("hold", "http.request", url=filled("{url}/{{ start.job }}"), secret="worker"),
        node("finish", "file.append", path=LOG, text="ended"),
    ],
}
Checks = Iterator[tuple[str, object, object]]


class Gate(http.server.ThreadingHTTPServer):
    """Holds requests until it is opened. A worker's secret is its name, so it shows who asks."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Hold)
        self.opened = threading.Event()
        self.arrivals: list[tuple[str, str]] = []

    def jobs_of(self, worker: str) -> list[str]:
        return [job for job, its_worker in self.arrivals if its_worker == worker]

    def handle_error(self, request: object, client_address: object) -> None:
        """A killed call has hung up."""


class Hold(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        gate = cast(Gate, self.server)
        gate.arrivals.append((self.path[1:], self.headers["Authorization"].split()[1]))
        gate.opened.wait()
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"passed {self.path[1:]}".encode())

    def log_message(self, *args: object) -> None:
        pass


def run(*command: object, **options: Any) -> str:
    words = [str(word) for word in command]
    ran = subprocess.run(words, text=True, capture_output=True, check=False, **options)
    if ran.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{ran.stdout}{ran.stderr}")
    return str(ran.stdout)


def start_databases(stack: ExitStack) -> dict[str, str]:
    """Gives the settings by which n8n finds them."""
    # PostgreSQL won't run as root, and another user can't read root's home. So it is installed here.
    home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    run("micromamba", "create", "-y", "-p", home / "servers", "-c", "conda-forge", *SERVERS)
    user = "nobody" if os.geteuid() == 0 else None
    if user:
        shutil.chown(home, user)
    programs, data = home / "servers/bin", home / "data"
    run(programs / "initdb", "--no-sync", "--username=n8n", data, user=user, cwd=home, env={})

    sql_port, redis_port = free_port(), free_port()
    postgres = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", sql_port, "-k", home]
    server = stack.enter_context(running(postgres, {}, home / "postgres.log", user))
    server.wait_for_line("ready to accept connections")
    redis = [programs / "redis-server", "--bind", "127.0.0.1", "--port", redis_port, "--save", ""]
    server = stack.enter_context(running(redis, {}, home / "redis.log", user))
    server.wait_for_line("Ready to accept connections")
    return {
        "EXECUTIONS_MODE": "queue",
        "DB_TYPE": "postgresdb",
        "DB_POSTGRESDB_HOST": "127.0.0.1",
        "DB_POSTGRESDB_PORT": str(sql_port),
        "DB_POSTGRESDB_DATABASE": "postgres",
        "DB_POSTGRESDB_USER": "n8n",
        "QUEUE_BULL_REDIS_HOST": "127.0.0.1",
        "QUEUE_BULL_REDIS_PORT": str(redis_port),
        "N8N_ENCRYPTION_KEY": "stand-in-key",
        # Shorter than n8n's defaults, so that a dead worker is noticed sooner.
        "QUEUE_WORKER_LOCK_DURATION": "10000",
        "QUEUE_WORKER_LOCK_RENEW_TIME": "2000",
        "QUEUE_WORKER_STALLED_INTERVAL": "3000",
    }


def publish(root: Path, gate: Gate) -> None:
    canvas = compiled(root / "plan", json.dumps(PLAN), f"http://127.0.0.1:{gate.server_port}")
    workflow = json.loads(export(canvas, "n8n", root / "exported.json").read_bytes())
    # The edits that the export's notes ask for.
    nodes = {it["name"]: it for it in workflow["nodes"]}
    folder = nodes["start: folder"]["parameters"]["assignments"]["assignments"][0]
    folder["value"] = str(root / "work")
    credential = {"id": "token", "name": "token"}
    nodes["start: webhook"]["parameters"]["path"] = "jobs"
    nodes["start: webhook"]["credentials"] = {"httpHeaderAuth": credential}
    imports = {
        "credentials": {**credential, "type": "httpHeaderAuth", "data": TOKEN},
        "workflow": {**workflow, "id": "queued"},
    }
    for kind, content in imports.items():
        (root / f"{kind}.json").write_text(json.dumps([content]))
        run("n8n", f"import:{kind}", f"--input={root}/{kind}.json")
    run("n8n", "publish:workflow", "--id=queued")


def start_n8n(stack: ExitStack, root: Path, name: str, *arguments: str) -> Server:
    variables = {
        **os.environ,
        "N8N_USER_FOLDER": str(root / name),
        "N8N_RUNNERS_BROKER_PORT": str(free_port()),
        "TENON_HOME": str(root / name / "tenon"),
        "TENON_SECRET_WORKER": name,
    }
    return stack.enter_context(running(["n8n", *arguments], variables, root / f"{name}.log"))


def send(job: str) -> tuple[int, Json]:
    port = int(os.environ["N8N_PORT"])
    headers = {TOKEN["name"]: TOKEN["value"], "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=150)) as n8n:
        n8n.request("POST", "/webhook/jobs", json.dumps({"job": job}), headers)
        answer = n8n.getresponse()
        return answer.status, json.load(answer)


def kill_a_worker(stack: ExitStack, root: Path, gate: Gate) -> Checks:
    """Yields what must be so, with what was found and what is right."""
    main = start_n8n(stack, root, "main", "start")
    main.wait_until(lambda: answers(int(os.environ["N8N_PORT"]), "/healthz/readiness"))
    doomed, survivor = (
        start_n8n(stack, root, name, "worker", f"--concurrency={CONCURRENCY}")
        for name in ("doomed", "survivor")
    )
    for worker in (doomed, survivor):
        worker.wait_for_line("worker is now ready")
    pool = stack.enter_context(ThreadPoolExecutor(3 * CONCURRENCY))
    stack.callback(gate.opened.set)
    sent: dict[str, Future[tuple[int, Json]]] = {}

    def are_all_held() -> bool:
        if ended := [it.result() for it in sent.values() if it.done()]:
            logs = "\n".join(it.log.read_text() for it in (main, doomed, survivor))
            raise SystemExit(f"A job ended before the gate: {ended}\n{logs}")
        return len(gate.arrivals) == len(sent)

    # One at a time, so that a worker's newest process belongs to its newest job.
    for job in [f"running-{number}" for number in range(2 * CONCURRENCY)]:
        sent[job] = pool.submit(send, job)
        main.wait_until(are_all_held)
    sent |= {job: pool.submit(send, job) for job in ("waiting-0", "waiting-1")}
    main.wait_until(lambda: main.log.read_text().count("Enqueued execution") == len(sent))
    yield "the workers share the jobs", len(gate.jobs_of("doomed")), CONCURRENCY

    # One call outlives its worker. The other dies too, as if their machine had gone down.
    orphan, lost = gate.jobs_of("doomed")
    call = int(run("pgrep", "--newest", "--parent", doomed.process.pid))
    doomed.kill()
    os.killpg(call, signal.SIGKILL)
    killed_at = time.monotonic()
    gate.opened.set()
    ends = {job: it.result() for job, it in sent.items()}
    print(f"       {time.monotonic() - killed_at:.0f} s after the kill, n8n answered {ends[lost]}")

    def lines(job: str) -> list[str]:
        return (root / f"work/{job}.log").read_text().split()

    others = sorted(sent.keys() - {orphan, lost})
    yield "the other worker takes the waiting jobs", sorted(gate.jobs_of("survivor")), others
    yield (
        "each of its jobs gives its own output, and changes its file once",
        [(ends[job][0], ends[job][1].get("text"), lines(job)) for job in others],
        [(200, f"passed {job}", ["began", "ended"]) for job in others],
    )
    yield "the dead worker's jobs fail", [ends[orphan][0], ends[lost][0]], [500, 500]
    yield "no job is run again", sorted(job for job, _ in gate.arrivals), sorted(sent)
    yield "a call that outlives its worker finishes", lines(orphan), ["began", "ended"]
    yield "a killed call keeps its first change", lines(lost), ["began"]
    yield "only it leaves its canvas file", len(list(root.glob("work/.tenon-call-*"))), 1

    os.environ["TENON_HOME"] = str(root / "doomed/tenon")
    runs = {it["status"]: it["id"] for it in printed("tenon", "runs", "--json")}
    yield "`tenon runs` tells the two apart", sorted(runs), ["interrupted", "succeeded"]
    printed("tenon", "undo", runs["interrupted"], "--json")
    yield "`tenon undo` takes that change back", (root / f"work/{lost}.log").exists(), False
    yield "the job can then be sent again", (send(lost)[0], lines(lost)), (200, ["began", "ended"])


def main() -> bool:
    has_failed = False
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=PEERS / "files")))
        (root / "work").mkdir()
        gate = stack.enter_context(Gate())
        threading.Thread(target=gate.serve_forever, daemon=True).start()
        os.environ.update(
            start_databases(stack),
            N8N_PORT=str(free_port()),
            N8N_DISABLE_UI="true",
            N8N_USER_FOLDER=str(root / "main"),
            TENON_HOME=str(root / "home"),
        )
        publish(root, gate)
        for claim, found, right in kill_a_worker(stack, root, gate):
            print(f"ok     {claim}" if found == right else f"FAILED {claim}: {found}", flush=True)
            has_failed |= found != right
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
