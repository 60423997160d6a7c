#!/usr/bin/env python3
"""Try the endpoint client on Ollama and llama.cpp's server. `make interop-models` runs this.

Exits 1 unless every command gives the right result, with requests that fit the providers' SDKs.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from processes import answers, free_port, running
from relay import Relay
from sdk_types import self_test

# The models' own templates can't show an earlier tool call, and Ollama can't read Jinja.
TEMPLATES = Path(__file__).resolve().parent / "chat_templates"
CONTEXT_TOKENS = 8192
ANSWER_TOKENS = 200
HOSTED = ["openai", "anthropic", "dashscope", "deepseek", "gemini", "openrouter"]


@dataclass
class Setup:
    # Decides the protocol and its dialect.
    provider: str
    # Named after its chat template.
    model: str


class WrongResult(Exception):
    pass


@dataclass
class Tenon:
    program: Path
    home: Path
    model: str

    def __call__(self, *arguments: str) -> Any:
        variables = {
            "HOME": str(self.home),
            "TENON_HOME": str(self.home),
            "TENON_API_KEY": "stand-in",
            # A request waits for those of the other setups.
            "TENON_TIMEOUT": "1200",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/no-bus",
        }
        command = [str(self.program), *arguments, "--json"]
        ran = subprocess.run(
            command, env=variables, cwd=self.home / "work", capture_output=True, check=False
        )
        expect(ran.returncode == 0, (ran.stdout or ran.stderr).decode())
        return json.loads(ran.stdout)


def expect(is_right: object, result: object) -> None:
    if not is_right:
        raise WrongResult(" ".join(str(result).split()))


def connect(tenon: Tenon) -> None:
    offered = tenon("models", "offered")
    expect(tenon.model in [name.removesuffix(":latest") for name in offered], offered)
    tenon("models", "test")


def build(tenon: Tenon) -> None:
    work = tenon.home / "work"
    (work / "compose.yml").write_text("shop:\n  port: 8080\n")
    # A recipe's own request, which a small model only has to copy: this tests the protocol.
    built = tenon("build", "convert compose.yml to compose.json", "--yes")
    expect(all(built["usage"].values()), built)
    ran = tenon("run", built["definition_id"], "--yes")
    expect((work / "compose.json").exists(), ran)
    saved = (work / "compose.json").read_text()
    expect(json.loads(saved) == {"shop": {"port": 8080}}, saved)


def chat(tenon: Tenon) -> None:
    said = tenon("chat", "--team", "bitmall", "How long is the warranty?")
    expect(said["tools"] and all(said["usage"].values()), said)
    expect(re.search("12.month", said["answer"]), said)


CHECKS: dict[str, Callable[[Tenon], None]] = {"connect": connect, "build": build, "chat": chat}


@contextmanager
def ollama(peers: Path, gguf: Path, models: set[str], home: Path) -> Iterator[int]:
    program, port = peers / "ollama/bin/ollama", free_port()
    variables = {
        "HOME": str(home),
        "OLLAMA_HOST": f"127.0.0.1:{port}",
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_CONTEXT_LENGTH": str(CONTEXT_TOKENS),
        "OLLAMA_NUM_PARALLEL": "1",
        "OLLAMA_FLASH_ATTENTION": "0",
    }
    with running([program, "serve"], variables, home / "ollama.log") as server:
        server.wait_until(lambda: answers(port, "/"))
        for model in models:
            template = TEMPLATES / f"{model}.gotmpl"
            (home / "Modelfile").write_text(
                f'FROM {gguf}\nTEMPLATE """{template.read_text()}"""\n'
                f"PARAMETER top_k 1\nPARAMETER repeat_penalty 1\n"
                f"PARAMETER num_predict {ANSWER_TOKENS}\n"
            )
            create = [str(program), "create", model]
            subprocess.run(create, env=variables, cwd=home, capture_output=True, check=True)
        yield port
    shutil.rmtree(home / ".ollama")


@contextmanager
def llama_server(peers: Path, gguf: Path, models: set[str], home: Path) -> Iterator[int]:
    [model], port = models, free_port()
    command = [peers / "llama-cpp/bin/llama-server", "--host", "127.0.0.1", "--port", port]
    command += ["--offline", "--model", gguf, "--alias", model, "--top-k", 1]
    command += ["--chat-template-file", TEMPLATES / f"{model}.jinja", "--parallel", 1]
    command += ["--ctx-size", CONTEXT_TOKENS, "--n-predict", ANSWER_TOKENS, "--cache-ram", 0]
    with running(command, {"HOME": str(home)}, home / "llama-server.log") as server:
        server.wait_until(lambda: answers(port, "/health"))
        yield port


SERVERS = {"ollama": ollama, "llama-server": llama_server}


def passes(program: Path, logs: Path, port: int, check: str, setup: Setup) -> bool:
    home = logs / f"{setup.provider}.{setup.model}"
    (home / "work").mkdir(parents=True)
    with Relay(port, setup.provider, home / "transcript.txt") as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{relay.server_port}/v1"
        model = {"provider": setup.provider, "base_url": address, "model": setup.model}
        settings = {"version": 1, "model": {"kind": "endpoint", **model}}
        (home / "settings.json").write_text(json.dumps(settings))
        faults = []
        try:
            CHECKS[check](Tenon(program, home, setup.model))
        except WrongResult as wrong:
            faults.append(str(wrong))
        relay.shutdown()

    faults += relay.mismatches
    # That a model has no tools is found out once.
    refusals = [400] if setup.model == "no_tools" else []
    if [status for status in relay.statuses if status != 200] != refusals:
        faults.append(f"the server answered {relay.statuses}")
    counts = f"{len(relay.statuses)} requests, {relay.checked} checked against an SDK"
    verdict = f"{'FAILED' if faults else 'ok':6} {logs.name}.{home.name}: {counts}"
    print("\n  ".join([verdict, *faults]) + "\n", end="", flush=True)
    return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tenon", type=Path, required=True)
    parser.add_argument("--peers", type=Path, required=True, help="where the servers are installed")
    parser.add_argument("--gguf", type=Path, required=True, help="the file of smollm3-3b")
    parser.add_argument("--tiny", type=Path, required=True, help="the file of smollm2-135m")
    parser.add_argument("--logs", type=Path, required=True, help="a new folder for transcripts")
    parser.add_argument("--only", default="", help="a pattern, such as ollama.chat.openai")
    args = parser.parse_args()
    self_test()
    passed: list[bool] = []
    logs = args.logs.resolve()

    on_ollama = [Setup(provider, "tools") for provider in ["ollama", "custom", *HOSTED]]
    # conda-forge builds llama.cpp without AVX, so it gets the larger model only where it must.
    rounds = [
        ("ollama", "connect", args.tiny, on_ollama),
        ("llama-server", "build", args.tiny, [Setup("custom", "smollm2")]),
        ("ollama", "build", args.gguf, [*on_ollama, Setup("ollama", "no_tools")]),
        ("ollama", "chat", args.gguf, on_ollama),
        ("llama-server", "chat", args.gguf, [Setup("custom", "tools")]),
    ]
    for server, check, gguf, setups in rounds:
        home = logs / f"{server}.{check}"
        chosen = [it for it in setups if re.search(args.only, f"{home.name}.{it.provider}")]
        if not chosen:
            continue
        home.mkdir(parents=True)
        models = {it.model for it in chosen}
        # Side by side, the setups send like prompts in a row, which the server reads only once.
        with (
            SERVERS[server](args.peers.resolve(), gguf.resolve(), models, home) as port,
            ThreadPoolExecutor(len(chosen)) as pool,
        ):
            passed += pool.map(partial(passes, args.tenon.resolve(), home, port, check), chosen)
    print(f"{sum(passed)} of {len(passed)} passed. The transcripts are in {logs}")
    return 0 if passed and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
