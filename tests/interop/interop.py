#!/usr/bin/env python3
"""Try the exports on FlowGram, Mermaid, n8n and graphon. `make interop` sets them up and runs this.

Exits 1 unless every export passes.
"""

import argparse
import contextlib
import http.server
import json
import os
import runpy
import subprocess
import sys
import tempfile
import threading
import urllib.parse
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from cases import ASKING, CASES, Case, Json

HERE = Path(__file__).resolve().parent
REQUESTS = HERE.parent / "requests"
SUITE = runpy.run_path(str(REQUESTS / "run.py"))
PEERS = Path(os.environ["PEERS"])
SECRET = "stand-in-secret"


@dataclass
class Trial:
    """A canvas beside the folder that it runs in. `judge` says what is wrong with a peer's run."""

    name: str
    group: str
    canvas: Path
    judge: Callable[[Json], str | None]
    case: Case | None = None


class Echo(http.server.BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        address = urllib.parse.urlsplit(self.path)
        heard = {
            "path": address.path,
            "query": urllib.parse.parse_qsl(address.query),
            "note": self.headers["X-Note"],
            "has_secret": self.headers["Authorization"] == f"Bearer {SECRET}",
            "type": self.headers["Content-Type"] if self.command == "POST" else None,
            "body": self.rfile.read(int(self.headers["Content-Length"] or 0)).decode(),
        }
        self.send_response(404 if address.path == "/missing" else 200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(heard).encode())

    do_POST = do_GET

    def log_message(self, *args: object) -> None:
        pass


def printed(*command: object, folder: Path | None = None, must_succeed: bool = True) -> Any:
    words = [str(word) for word in command]
    ran = subprocess.run(words, cwd=folder, text=True, capture_output=True, check=False)
    if ran.returncode and must_succeed:
        raise SystemExit(f"{' '.join(words[:6])} failed:\n{ran.stderr}")
    return json.loads(ran.stdout)


def export(source: object, to: str, out: Path) -> Path:
    printed("tenon", "export", source, "--to", to, "--out", out, "--json")
    return out


def compiled(root: Path, plan: str, url: str) -> Path:
    root.mkdir()
    (root / "plan.json").write_text(plan.replace("{url}", url), encoding="utf-8")
    printed("tenon", "compile", root / "plan.json", "--out", root / "canvas.json", "--json")
    return root / "canvas.json"


def canvas_of(case: Case, root: Path, url: str) -> Path:
    path = compiled(root / case.name, json.dumps(case.plan()), url)
    canvas = json.loads(path.read_bytes())
    canvas["nodes"][-1]["data"]["inputsValues"] = case.ends()
    path.write_text(json.dumps(canvas))
    return path


def references(root: Path, servers: contextlib.ExitStack) -> Iterator[Trial]:
    def judge(work: Path, check: Callable[[], None], ran: Json) -> str | None:
        with contextlib.chdir(work):
            reason: str | None = ran.get("error") or SUITE["failure"](check)
            return reason

    for file in sorted((REQUESTS / "tasks").glob("*.py")):
        for name, kind in runpy.run_path(str(file)).items():
            if not any((REQUESTS / "reference").glob(f"{name}.*.json")):
                continue
            task = kind()
            servers.enter_context(SUITE["sandbox"](task))
            for number, turn in enumerate(task.turns(), 1):
                if turn.check:
                    label = f"{name}.{number}"
                    plan = (REQUESTS / f"reference/{label}.json").read_text(encoding="utf-8")
                    canvas = compiled(root / label, plan, task.url)
                    with SUITE["fresh_files"](task, canvas.parent):
                        yield Trial(
                            label, "references", canvas, partial(judge, Path.cwd(), turn.check)
                        )


def compared(case: Case, root: Path, url: str) -> Trial:
    """Runs `case` in Tenon, whose outputs the peers must give."""
    canvas = canvas_of(case, root, url)
    for folder in (canvas.with_name("work"), canvas.with_name("own")):
        folder.mkdir()
        for name, text in case.files.items():
            (folder / name).write_text(text, encoding="utf-8")
    own = printed("tenon", "run", canvas, "--yes", "--json", folder=folder, must_succeed=False)

    def judge(ran: Json) -> str | None:
        if ("error" in own) != bool(case.fails and not case.only_n8n):
            return f"Tenon gave {own}"
        if case.fails:
            wanted = ran.get("must_say", "")
            return None if "error" in ran and wanted in ran["error"] else f"it gave {ran}"
        left = [sorted(os.listdir(canvas.with_name(name))) for name in ("work", "own")]
        if left[0] != left[1]:
            return f"it left {left[0]}, and Tenon {left[1]}"
        is_same = ran.get("outputs") == own["outputs"]
        return None if is_same else f"it gave {ran}, and Tenon {own['outputs']}"

    return Trial(case.name, "cases", canvas, judge, case)


Verdicts = Iterator[tuple[str, str, str | None]]


def shapes(trials: list[Trial], root: Path) -> Verdicts:
    sources = [(trial.group, trial.name, str(trial.canvas)) for trial in trials]
    templates = [template["name"] for template in printed("tenon", "templates", "--json")]
    sources += [("templates", name, f"template:{name}") for name in templates]
    files = {}
    for group, name, source in sources:
        for peer, to, extension in (("FlowGram", "canvas", "json"), ("Mermaid", "mermaid", "mmd")):
            files[str(export(source, to, root / f"{name}.{extension}"))] = (
                f"{peer}: {group}",
                name,
            )
        picture = export(source, "svg", root / f"{name}.svg")
        yield f"SVG is XML: {group}", name, SUITE["failure"](partial(ElementTree.parse, picture))
    # FlowGram must be able to say no.
    torn = json.loads(trials[0].canvas.read_bytes())
    torn["edges"][0]["targetNodeID"] = "nowhere"
    (root / "torn.json").write_text(json.dumps(torn))
    faults = printed("node", HERE / "shapes.mjs", *files, root / "torn.json")
    yield (
        "FlowGram: refuses a torn canvas",
        "torn",
        None if faults[str(root / "torn.json")] else "it passed",
    )
    for path, (group, name) in files.items():
        yield group, name, faults[path]


def n8n(trials: list[Trial], root: Path) -> Verdicts:
    workflows = []
    for number, trial in enumerate(trials, 1):
        workflow = json.loads(
            export(trial.canvas, "n8n", trial.canvas.with_name("n8n.json")).read_bytes()
        )
        # The one edit that the notes ask for.
        folder = next(node for node in workflow["nodes"] if node["name"] == "start: folder")
        folder["parameters"]["assignments"]["assignments"][0]["value"] = str(
            trial.canvas.with_name("work")
        )
        workflows.append({**workflow, "id": str(number)})
    (root / "n8n.json").write_text(json.dumps(workflows))
    ids = ",".join(workflow["id"] for workflow in workflows)
    batch = [
        "execute-batch",
        f"--ids={ids}",
        "--retries=0",
        f"--snapshot={root}",
        f"--output={root}/ran.json",
    ]
    # It can crash on exit after a success, so the report decides.
    for command in (["import:workflow", f"--input={root}/n8n.json"], batch):
        subprocess.run(["n8n", *command], stdout=subprocess.DEVNULL, check=False)
    reports = {
        it["workflowId"]: it for it in json.loads((root / "ran.json").read_bytes())["executions"]
    }
    for trial, workflow in zip(trials, workflows, strict=True):
        if error := reports[workflow["id"]].get("error"):
            ran = {"error": error, "must_say": trial.case.fails if trial.case else ""}
        else:
            snapshot = json.loads((root / f"{workflow['id']}-snapshot.json").read_bytes())
            ends = snapshot["data"]["resultData"]["runData"].get("end: outputs", [])
            is_once = len(ends) == 1
            ran = (
                {"outputs": ends[0]["data"]["main"][0][0]["json"]}
                if is_once
                else {"error": f"it ended {len(ends)} times"}
            )
        calls = any(node["type"].endswith("executeCommand") for node in workflow["nodes"])
        fault = trial.judge(ran)
        if trial.case and trial.case.calls_tenon != calls:
            fault = "it calls tenon" if calls else "it doesn't call tenon"
        yield (
            f"n8n: {trial.group}, {'calling tenon' if calls else 'wholly native'}",
            trial.name,
            fault,
        )


def dify(trials: list[Trial], root: Path) -> Verdicts:
    trials = [trial for trial in trials if trial.case and trial.case.in_dify]
    apps = [export(trial.canvas, "dify", trial.canvas.with_name("dify.yml")) for trial in trials]
    asking = export(canvas_of(ASKING, root, ""), "dify", root / "asking.yml")
    results = printed(PEERS / "python312/bin/python", HERE / "in_graphon.py", *apps, asking)
    for trial, app in zip(trials, apps, strict=True):
        how = (
            "with the stand-in sandbox"
            if "code_language" in app.read_text("utf-8")
            else "by itself"
        )
        yield f"graphon: {how}", trial.name, trial.judge(results[str(app)])
    checked = results[str(asking)]
    yield (
        "graphon: LLM nodes fit its schema",
        "asking",
        None if checked == {"models": 4} else str(checked),
    )


def main() -> bool:
    peers = {"shapes": shapes, "n8n": n8n, "dify": dify}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--peer", action="append", choices=peers, help="all if not given")
    parser.add_argument("--only", action="append", help="workflows by the start of their names")
    args = parser.parse_args()

    passed: Counter[str] = Counter()
    tried: Counter[str] = Counter()
    with contextlib.ExitStack() as stack:
        # The name has what a shell or a file pattern would trip on.
        root = Path(
            stack.enter_context(tempfile.TemporaryDirectory(" it's $HOME", dir=PEERS / "files"))
        )
        os.environ.update(TENON_HOME=str(root / "home"), TENON_SECRET_SHOP_TOKEN=SECRET)
        echo = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Echo))
        threading.Thread(target=echo.serve_forever, daemon=True).start()
        wanted, url = tuple(args.only or [""]), f"http://127.0.0.1:{echo.server_port}"
        trials = [compared(case, root, url) for case in CASES if case.name.startswith(wanted)]
        trials += [trial for trial in references(root, stack) if trial.name.startswith(wanted)]
        for peer in args.peer or peers:
            for group, name, fault in peers[peer](trials, root):
                tried[group] += 1
                passed[group] += not fault
                if fault or not group.startswith(("SVG", "FlowGram", "Mermaid")):
                    print(
                        f"{'FAILED' if fault else 'ok':6} {group}: {name} {fault or ''}"[:1500],
                        flush=True,
                    )
    for group in sorted(tried):
        print(f"{passed[group]:3}/{tried[group]:<3} {group}")
    return passed != tried


if __name__ == "__main__":
    sys.exit(main())
