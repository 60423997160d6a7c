#!/usr/bin/env python3
"""Measure appending to a workbook beside openpyxl, and writing a large one.

Exits 1 if a target is missed. The method is in docs/benchmarks.md.
"""

import argparse
import csv
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path

import openpyxl
from run import Cost, process

HERE = Path(__file__).resolve().parent
HEADER = ("date", "customer", "city", "quantity", "price", "note")
LEDGER_ROWS = 100_000
NEW_ROWS = 100
WRITTEN_ROWS = 500_000


def rows(start: int, count: int) -> Iterator[tuple[date, str, str, int, float, str]]:
    for n in range(start, start + count):
        day = date(2020, 1, 1) + timedelta(days=n % 1500)
        city = ("Oslo", "杭州", "Lima")[n % 3]
        yield day, f"Customer {n % 5000}", city, n % 40 + 1, n % 9973 / 4, f"order {n}"


def write_csv(path: Path, start: int, count: int) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([HEADER, *rows(start, count)])


def write_ledger(path: Path, count: int) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Ledger")
    for row in (HEADER, *rows(0, count)):
        sheet.append(row)
    book.save(path)


def values(path: Path) -> list[tuple[object, ...]]:
    return list(openpyxl.load_workbook(path, read_only=True).worksheets[0].values)


def template(tenon: str, name: str, source: str, target: str) -> list[str]:
    inputs = ["--input", f"source={source}", "--input", f"target={target}"]
    return [tenon, "run", f"template:{name}", "--yes", *inputs]


def median(costs: list[Cost]) -> Cost:
    seconds = statistics.median(cost.seconds for cost in costs)
    return Cost(seconds, max(cost.megabytes for cost in costs))


def append(command: list[str], folder: Path, repeats: int) -> tuple[Cost, object]:
    costs = []
    for _ in range(repeats):
        shutil.copy(folder / "before.xlsx", folder / "ledger.xlsx")
        costs.append(process(command, folder)[0])
    return median(costs), values(folder / "ledger.xlsx")


def write(tenon: str, folder: Path, count: int, repeats: int) -> Cost:
    write_csv(folder / "large.csv", 0, count)
    costs = []
    for _ in range(repeats):
        (folder / "large.xlsx").unlink(missing_ok=True)
        command = template(tenon, "convert-table", "large.csv", "large.xlsx")
        costs.append(process(command, folder)[0])
    written = openpyxl.load_workbook(folder / "large.xlsx", read_only=True).worksheets[0]
    if sum(1 for _ in written.values) != count + 1:
        raise SystemExit("Tenon wrote the wrong number of rows")
    return median(costs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenon", type=Path, required=True, help="a release build of tenon")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--scale", type=float, default=1.0, help="below 1 for a quick trial")
    args = parser.parse_args()
    tenon, ledger_rows = str(args.tenon.resolve()), int(LEDGER_ROWS * args.scale)

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "files")
        folder.mkdir()
        os.environ["TENON_HOME"] = f"{scratch}/home"
        write_ledger(folder / "before.xlsx", ledger_rows)
        write_csv(folder / "new.csv", ledger_rows, NEW_ROWS)
        command = template(tenon, "append-to-workbook", "new.csv", "ledger.xlsx")
        ours, our_rows = append(command, folder, args.repeats)
        command = [sys.executable, str(HERE / "script_append.py")]
        theirs, their_rows = append(command, folder, args.repeats)
        if our_rows != their_rows:
            raise SystemExit("the tools wrote different rows")
        count = int(WRITTEN_ROWS * args.scale)
        small, large = (write(tenon, folder, it, args.repeats) for it in (count // 10, count))

    speed, growth = theirs.seconds / ours.seconds, large.seconds / small.seconds
    figures = [
        ("Appending: times as fast as openpyxl", speed, "at least 10", speed >= 10),
        (f"Writing {count:,} rows: MB", large.megabytes, "under 300", large.megabytes < 300),
        ("Writing: time at 10 times the size", growth, "at most 12", growth <= 12),
    ]
    print("| Figure | Measured | Target |\n|---|---|---|")
    for name, value, target, is_met in figures:
        print(f"| {name} | {value:.2f} | {target}{'' if is_met else ', missed'} |")
    return 0 if all(is_met for *_, is_met in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
