#!/usr/bin/env python3
"""Measure the model worker beside the same llama.cpp, built natively for this processor.

Exits 1 if the worker reads or writes at under 0.9 of that speed. The method is in docs/models.md.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TARGET = 0.9
# As many as the worker uses.
THREADS = min(len(os.sched_getaffinity(0)), 8)


def output(*command: object) -> str:
    ran = subprocess.run(list(map(str, command)), text=True, capture_output=True, check=False)
    if ran.returncode:
        raise SystemExit(f"{command} failed:\n{ran.stdout}{ran.stderr}")
    return ran.stdout


def build_native(folder: Path) -> Path:
    """From the sources that the worker is built from."""
    manifest = HERE.parent / "Cargo.toml"
    metadata = output("cargo", "metadata", "--format-version=1", "--manifest-path", manifest)
    crate = next(it for it in json.loads(metadata)["packages"] if it["name"] == "llama-cpp-sys-2")
    source = Path(crate["manifest_path"]).with_name("llama.cpp")
    output("cmake", "-S", HERE / "native", "-B", folder, f"-DLLAMA_SOURCE={source}")
    output("cmake", "--build", folder, "--parallel", THREADS)
    return folder / "native"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speed", type=Path, required=True, help="the example `speed`")
    parser.add_argument("--build", type=Path, required=True, help="where to build llama.cpp")
    parser.add_argument("--models", type=Path, required=True, help="the models folder")
    parser.add_argument("--model", default="smollm3-3b")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    program = build_native(args.build)
    workers: list[dict[str, Any]] = []
    natives: list[dict[str, Any]] = []
    for _ in range(args.rounds):
        worker = json.loads(output(args.speed, args.models, args.model))
        counts = worker["read_tokens"], worker["written_tokens"]
        workers.append(worker)
        natives.append(json.loads(output(program, worker["gguf"], THREADS, *counts)))

    def median(runs: list[dict[str, Any]], name: str) -> float:
        return float(statistics.median(run[name] for run in runs))

    print(f"{args.model}, {THREADS} threads, {workers[0]['kernels']} kernels, in tokens a second")
    ratios = []
    for name in ("read", "written"):
        ours, theirs = (median(runs, f"{name}_per_second") for runs in (workers, natives))
        ratios.append(ours / theirs)
        print(f"{name}: worker {ours:.1f}, native {theirs:.1f}, ratio {ours / theirs:.2f}")
    for name in ("start_seconds", "embedder_start_seconds", "embedded_per_second"):
        print(f"{name}: {median(workers, name):.1f}")
    return 0 if min(ratios) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
