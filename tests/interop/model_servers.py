#!/usr/bin/env python3
"""Run a connection test, a build and a chat against Ollama and llama.cpp's server, on loopback.

Every request passes a relay that checks it against the type in the provider's SDK. Exits 1 if one
doesn't fit, or if a command ends in an error of the model's endpoint. Whether the model's answers
are right is not judged here.
"""

import argparse
import http.client
import http.server
import json
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from sdk_types import mismatch

MODEL = "imported"
START_SECONDS = 120
# Tenon's provider decides the protocol and its dialect.
PROVIDERS = {
    "ollama": ["ollama", "custom", "openai", "anthropic"],
    "llama-server": ["custom", "dashscope", "deepseek", "gemini", "openrouter"],
}
COMMANDS = {
    "test": ["models", "test"],
    "build": ["build", "Convert prices.csv to prices.json", "--yes"],
    "chat": ["chat", "--team", "bitmall", "Where is order 88231?"],
}


class Relay(http.server.ThreadingHTTPServer):
    def __init__(self, upstream: int, provider: str) -> None:
        super().__init__(("127.0.0.1", 0), Forward)
        self.upstream, self.provider = upstream, provider
        self.statuses: list[int] = []
        self.faults: list[str] = []


class Forward(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        relay = cast(Relay, self.server)
        body = self.rfile.read(int(self.headers["content-length"]))
        if fault := mismatch(relay.provider, self.path, json.loads(body)):
            relay.faults.append(fault)
        upstream = http.client.HTTPConnection("127.0.0.1", relay.upstream)
        upstream.request("POST", self.path, body, {"content-type": "application/json"})
        answer = upstream.getresponse()
        relay.statuses.append(answer.status)
        self.send_response(answer.status)
        self.send_header("content-type", answer.getheader("content-type", ""))
        self.end_headers()
        try:
            while piece := answer.read1():
                self.wfile.write(piece)
        except ConnectionError:
            pass
        upstream.close()

    def log_message(self, format: str, *args: object) -> None:
        pass


def is_ready(port: int, path: str) -> bool:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=5)
    try:
        connection.request("GET", path)
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


@contextmanager
def serving(program: Path, gguf: Path, home: Path, most_tokens: int) -> Iterator[int]:
    """Yields the port of a server that has `gguf` as its one model."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {"HOME": str(home), "OLLAMA_HOST": f"127.0.0.1:{port}", "OLLAMA_NO_CLOUD": "1"}
    is_ollama = program.name == "ollama"
    llama = ["--model", str(gguf), "--host", "127.0.0.1", "--port", str(port), "--offline"]
    llama += ["--ctx-size", "8192", "--n-predict", str(most_tokens), "--jinja"]
    with (home / "server.log").open("w") as log:
        command = [str(program), *(["serve"] if is_ollama else llama)]
        variables["OLLAMA_CONTEXT_LENGTH"] = "8192"
        server = subprocess.Popen(command, env=variables, stdout=log, stderr=log)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready(port, "/" if is_ollama else "/health"):
            if server.poll() is not None or time.monotonic() > deadline:
                raise SystemExit(f"{program} didn't start:\n{(home / 'server.log').read_text()}")
            time.sleep(0.1)
        if is_ollama:
            (home / "Modelfile").write_text(f"FROM {gguf}\nPARAMETER num_predict {most_tokens}\n")
            create = [str(program), "create", MODEL]
            subprocess.run(create, env=variables, cwd=home, capture_output=True, check=True)
        yield port
    finally:
        server.terminate()
        server.wait()


def try_provider(tenon: Path, port: int, provider: str, home: Path) -> bool:
    relay = Relay(port, provider)
    threading.Thread(target=relay.serve_forever, daemon=True).start()
    home.mkdir()
    address = f"http://127.0.0.1:{relay.server_port}/v1"
    model = {"kind": "endpoint", "provider": provider, "base_url": address, "model": MODEL}
    (home / "settings.json").write_text(json.dumps({"version": 1, "model": model}))
    (home / "prices.csv").write_text("item,price\ntea,3\nrice,8\n")
    variables = {"HOME": str(home), "TENON_HOME": str(home), "TENON_API_KEY": "stand-in"}
    variables["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={home}/no-bus"

    passed = True
    for name, arguments in COMMANDS.items():
        relay.statuses, relay.faults = [], []
        command = [str(tenon), *arguments, "--json"]
        ran = subprocess.run(
            command, env=variables, cwd=home, input="", text=True, capture_output=True, check=False
        )
        error = json.loads(ran.stdout).get("error") or {}
        if error.get("code", "").startswith("model."):
            relay.faults.append(error["message"])
        if 200 not in relay.statuses:
            relay.faults.append("no request was answered")
        ending = error.get("code", f"exit {ran.returncode}")
        print(f"  {provider} {name}: {ending}, HTTP {relay.statuses}", *relay.faults, flush=True)
        passed &= not relay.faults
    relay.shutdown()
    relay.server_close()
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenon", type=Path, required=True)
    parser.add_argument("--servers", type=Path, required=True, help="the folder of both programs")
    parser.add_argument("--gguf", type=Path, required=True)
    parser.add_argument("--tokens", type=int, default=600, help="the longest answer, by default")
    parser.add_argument("--only", nargs="+", metavar="SERVER/PROVIDER")
    args = parser.parse_args()

    passed = []
    for name, providers in PROVIDERS.items():
        chosen = [it for it in providers if not args.only or f"{name}/{it}" in args.only]
        if not chosen:
            continue
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            home, tenon = Path(folder), args.tenon.resolve()
            program = args.servers.resolve() / name
            with serving(program, args.gguf.resolve(), home, args.tokens) as port:
                passed += [try_provider(tenon, port, it, home / it) for it in chosen]
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
