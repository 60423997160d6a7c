#!/usr/bin/env python3
"""Measure Tenon's window beside an empty Tauri window, and its large views beside small ones.

It needs a display. Exits 1 if a target is missed. The method is in docs/benchmarks.md.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from driver import Window, opened

SETTLING_SECONDS = 2
FRAMES = 240
STEPS = (10, 300)
ROWS = (100, 100_000)
PAN_SPEED, SCROLL_SPEED = 40, 120
"""In pixels a frame."""
PAN_PER_STEP = 40
"""How far the canvas is panned before it turns round, in pixels, so that steps stay in sight."""


@dataclass(frozen=True)
class Figure:
    name: str
    baseline: float
    measured: float
    target: float


class Bench:
    """One user's computer, with a model that is chosen and never called."""

    def __init__(self, desktop: Path, folder: Path, repeats: int) -> None:
        self.desktop, self.folder, self.repeats = desktop, folder, repeats
        (folder / "model.gguf").touch()
        self.variables = {
            "HOME": str(folder),
            "TENON_HOME": str(folder / "home"),
            "TENON_MODEL": str(folder / "model.gguf"),
        }

    def add_workflows(self) -> None:
        with opened(self.desktop, self.variables) as window:
            for count in STEPS:
                calculate = {"kind": "node", "node": "number.calculate"}
                steps = [
                    {"id": f"step{number}", **calculate, "arguments": {"number": number}}
                    for number in range(count)
                ]
                self.add(window, f"{count} steps", steps)
            for count in ROWS:
                rows = (f"{n},customer {n * 7 % 997},{n * 31 % 1000}.50\n" for n in range(count))
                (self.folder / f"{count}.csv").write_text("id,name,amount\n" + "".join(rows))
                arguments = {"table": f"{count}.csv", "column": "amount"}
                sort = {"id": "sort", "kind": "node", "node": "table.sort", "arguments": arguments}
                self.add(window, f"{count} rows", [sort])

    def add(self, window: Window, name: str, steps: object) -> None:
        plan, canvas = self.folder / "plan.json", self.folder / "canvas.json"
        plan.write_text(json.dumps({"name": name, "steps": steps}))
        written = {"format": "canvas", "language": "en", "path": str(canvas)}
        window.call("command", "export", {"source": {"kind": "plan", "path": str(plan)}, **written})
        made = window.call("command", "import_canvas", {"path": str(canvas)})
        source = {"kind": "definition", "id": made["id"], "version": None}
        run = {"source": source, "folder": str(self.folder), "inputs": {}}
        review = window.call("command", "review", run)
        window.call("command", "grant", {"fingerprint": review["fingerprint"]})

    def start(self, binary: Path, usable: str) -> tuple[float, float]:
        """The milliseconds until `usable` is drawn, and the megabytes once all is quiet."""
        with opened(binary, self.variables) as window:
            milliseconds = (window.call("drawn", usable) - window.launched) * 1000
            time.sleep(SETTLING_SECONDS)
            return milliseconds, window.megabytes()

    def starts(self, empty: Path) -> list[Figure]:
        def both() -> tuple[float, ...]:
            return self.start(empty, "p") + self.start(self.desktop, "main textarea")

        both()  # Fills the system's caches.
        columns = zip(*(both() for _ in range(self.repeats)), strict=True)
        empty_time, empty_memory, tenon_time, tenon_memory = map(statistics.median, columns)
        return [
            Figure("Until usable, ms: an empty window, Tenon", empty_time, tenon_time, 2),
            Figure("Memory, MB: an empty window, Tenon", empty_memory, tenon_memory, 1.4),
        ]

    def frames(self) -> list[Figure]:
        with opened(self.desktop, self.variables) as window:
            rounds = [
                [pan(window, steps) for steps in STEPS] + [scroll(window, rows) for rows in ROWS]
                for _ in range(self.repeats)
            ]
        few_steps, many_steps, few_rows, many_rows = map(
            statistics.median, zip(*rounds, strict=True)
        )
        return [
            Figure("A frame of panning, ms: 10 steps, 300 steps", few_steps, many_steps, 2),
            Figure("A frame of scrolling, ms: 100 rows, 100,000 rows", few_rows, many_rows, 2),
        ]


def choose(window: Window, workflow: str, action: str) -> None:
    row = f'[aria-label="{workflow}"]'
    for button, within in (("Build", "nav"), ("Workflows", "nav"), (action, row)):
        window.call("click", button, within)
        time.sleep(0.5)


def pan(window: Window, steps: int) -> float:
    choose(window, f"{steps} steps", "Open")
    time.sleep(SETTLING_SECONDS)
    return float(window.call("pan", FRAMES, PAN_SPEED, steps * PAN_PER_STEP))


def scroll(window: Window, rows: int) -> float:
    choose(window, f"{rows} rows", "Run")
    window.call("click", "Start", "form")
    window.call("drawn", "form .lucide-undo-2")
    window.call("select", "sort")
    window.call("drawn", "[role=cell]")
    time.sleep(SETTLING_SECONDS)
    return float(window.call("scroll", FRAMES, SCROLL_SPEED, rows))


def report(figures: list[Figure]) -> bool:
    """Print the figures, and say whether every target is met."""
    print("| Figure | Baseline | Measured | Ratio | Target |\n|---|---|---|---|---|")
    for it in figures:
        ratio = it.measured / it.baseline
        target = f"at most {it.target:g}{'' if ratio <= it.target else ', missed'}"
        print(f"| {it.name} | {it.baseline:,.1f} | {it.measured:,.1f} | {ratio:.2f} | {target} |")
    return all(it.measured <= it.baseline * it.target for it in figures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--desktop", type=Path, required=True, help="a release tenon-desktop")
    parser.add_argument("--empty", type=Path, required=True, help="the example `empty`, likewise")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.desktop.resolve(), Path(scratch), args.repeats)
        bench.add_workflows()
        figures = bench.starts(args.empty.resolve()) + bench.frames()
    return 0 if report(figures) else 1


if __name__ == "__main__":
    sys.exit(main())
