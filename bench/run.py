#!/usr/bin/env python3
"""Measure Tenon beside n8n and Python scripts in one run, and compare the ratios with the targets.

Exits 1 if a target is missed. The method is in docs/benchmarks.md.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import growth
import inputs
from n8n import N8n
from PIL import Image

HERE = Path(__file__).resolve().parent
CASES = ("csv", "images", "loop")
LARGE = 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float = 0.0

    @staticmethod
    def typical(costs: "list[Cost]") -> "Cost":
        """The median time and the highest peak of memory."""
        seconds = statistics.median(cost.seconds for cost in costs)
        return Cost(seconds, max(cost.megabytes for cost in costs))


def process(command: list[str], folder: Path) -> tuple[Cost, str]:
    """A whole process's time and peak memory, and what it printed."""
    with tempfile.NamedTemporaryFile("r") as memory:
        # A child of this process would start from its peak memory, so GNU time stands between.
        measured = ["time", "--format=%M", f"--output={memory.name}", *command]
        start = time.perf_counter()
        ran = subprocess.run(measured, cwd=folder, text=True, capture_output=True, check=False)
        seconds = time.perf_counter() - start
        if ran.returncode:
            raise SystemExit(f"{command} failed:\n{ran.stdout}{ran.stderr}")
        return Cost(seconds, int(memory.read()) * 1024 / 1e6), ran.stdout


def result(case: str, folder: Path) -> object:
    """What a case wrote, in a form that is equal for every tool that did it right."""
    if case == "csv":
        rows = json.loads((folder / "out/big.json").read_text(encoding="utf-8-sig"))
        return [{name: str(cell) for name, cell in row.items()} for row in rows]
    sizes = {}
    for path in (folder / "out/img").iterdir():
        with Image.open(path) as photo:
            sizes[path.name] = photo.size
    return sizes


class Bench:
    """Runs the cases on the inputs in one folder, and checks that all tools agree."""

    def __init__(self, tenon: str, folder: Path, scale: int, repeats: int) -> None:
        self.binary, self.folder, self.scale, self.repeats = tenon, folder, scale, repeats
        self.results: dict[str, object] = {}
        inputs.write(folder, scale)

    def median(self, case: str, once: Callable[[], Cost]) -> Cost:
        costs = []
        for _ in range(self.repeats):
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            (self.folder / "out/img").mkdir(parents=True)
            costs.append(once())
        written = result(case, self.folder)
        if self.results.setdefault(case, written) != written:
            raise SystemExit(f"the tools wrote different results for {case}")
        return Cost.typical(costs)

    def script(self, case: str) -> Cost:
        command = [sys.executable, str(HERE / f"script_{case}.py")]
        return self.median(case, lambda: process(command, self.folder)[0])

    def n8n(self, case: str, n8n: N8n) -> Cost:
        return self.median(case, lambda: Cost(n8n.seconds(case)))

    def tenon(self, case: str) -> Cost:
        canvas, passes = f"{case}.canvas.json", inputs.PASSES * self.scale
        plan = str(HERE / f"plans/{case}.json")
        process([self.binary, "compile", plan, "--out", canvas], self.folder)
        command = [self.binary, "run", canvas, "--yes", "--json"]

        def loop() -> Cost:
            cost, printed = process([*command, "--input", f"passes={passes}"], self.folder)
            report = json.loads(printed)
            if report["outputs"]["results"] != [number * 2 for number in range(passes)]:
                raise SystemExit("Tenon's loop gave a wrong result")
            return Cost(report["milliseconds"] / 1000, cost.megabytes)

        return self.median(case, loop if case == "loop" else lambda: process(command, self.folder)[0])


def growth_cost(tenon: str, name: str, scale: int, repeats: int) -> Cost:
    """The cost of one of the growth cases, each time on fresh files."""
    case, costs = growth.CASES[name], []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            arguments = case.prepare(folder, scale)
            plan = str(HERE / f"plans/{case.plan}.json")
            process([tenon, "compile", plan, "--out", "canvas.json"], folder)
            command = [tenon, "run", "canvas.json", "--yes", "--json", *arguments]
            cost, printed = process(command, folder)
            if not case.is_right(folder, scale, printed):
                raise SystemExit(f"Tenon gave a wrong result for {name}")
            costs.append(cost)
    return Cost.typical(costs)


def report(costs: dict[str, dict[str, Cost]]) -> bool:
    """Print the costs and the ratios, and say whether every target is met."""
    print("| Case | " + " | ".join(costs) + " |\n|---" + "|---" * len(costs) + "|")
    for case in costs["Tenon"]:
        cells = []
        for cost in (by_case.get(case) for by_case in costs.values()):
            memory = f", {cost.megabytes:.0f} MB" if cost and cost.megabytes else ""
            cells.append(f"{cost.seconds * 1000:,.1f} ms{memory}" if cost else "")
        print(f"| `{case}` | " + " | ".join(cells) + " |")

    tenon, large, script = costs["Tenon"], costs["Tenon, 10 times the size"], costs["Python"]

    def times(slower: dict[str, Cost], faster: dict[str, Cost], case: str) -> float:
        return slower[case].seconds / faster[case].seconds

    floors = [("`csv`: times as fast as the script", times(script, tenon, "csv"), 3.0)]
    if n8n := costs.get("n8n"):
        for case, floor in (("csv", 25.0), ("images", 8.0), ("loop", 50.0)):
            floors.append((f"`{case}`: times as fast as n8n", times(n8n, tenon, case), floor))
    memory_growth = large["images"].megabytes / tenon["images"].megabytes
    ceilings = [
        ("`csv`: MB of memory", tenon["csv"].megabytes, 100.0),
        ("`images`: share of Pillow's time", times(tenon, script, "images"), 1.25),
        *((f"`{case}`: time at 10 times the size", times(large, tenon, case), 12.0) for case in tenon),
        ("`images`: memory at 10 times the size", memory_growth, 1.25),
        ("`xlsx`: MB of memory at 10 times the size", large["xlsx"].megabytes, 300.0),
    ]
    rows = [(name, value, f"at least {goal:g}", value >= goal) for name, value, goal in floors]
    rows += [(name, value, f"at most {goal:g}", value <= goal) for name, value, goal in ceilings]
    print("\n| Figure | Measured | Target |\n|---|---|---|")
    for name, value, target, is_met in rows:
        print(f"| {name} | {value:.2f} | {target}{'' if is_met else ', missed'} |")
    return all(is_met for *_, is_met in rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenon", type=Path, required=True, help="a release build of tenon")
    peers = Path.home() / ".cache/tenon/peers"
    parser.add_argument("--peers", type=Path, default=peers, help="where n8n is installed (3 GB)")
    parser.add_argument("--without-n8n", action="store_true", help="for quick tuning")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TENON_HOME"] = f"{scratch}/home"
        binary, peers = str(args.tenon.resolve()), args.peers.resolve()
        bench = Bench(binary, peers / "files", 1, args.repeats)
        costs = {
            "Tenon": {case: bench.tenon(case) for case in CASES},
            "Python": {case: bench.script(case) for case in ("csv", "images")},
        }
        large = Bench(binary, Path(scratch, "large"), LARGE, args.repeats)
        costs["Tenon, 10 times the size"] = {case: large.tenon(case) for case in CASES}
        for name in growth.CASES:
            for column, scale in (("Tenon", 1), ("Tenon, 10 times the size", LARGE)):
                costs[column][name] = growth_cost(binary, name, scale, args.repeats)
        if not args.without_n8n:
            n8n = N8n(peers)
            costs["n8n"] = {case: bench.n8n(case, n8n) for case in CASES}
    return 0 if report(costs) else 1


if __name__ == "__main__":
    sys.exit(main())
