"""Cases that only Tenon runs, whose cost must grow no faster than their size."""

import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs

FILES = 1_000
LINES = 1_000
LINE = "an earlier line of the log, as long as such lines usually are\n"
ROWS = 50_000


@dataclass(frozen=True)
class Case:
    plan: str
    prepare: Callable[[Path, int], list[str]]
    """Fills an empty folder for a scale, and gives the further arguments of `tenon run`."""
    is_right: Callable[[Path, int, str], bool]
    """Judges the folder at that scale, and what `tenon` printed."""


def write_namesakes(folder: Path, scale: int) -> list[str]:
    for number in range(FILES * scale):
        (folder / f"in/{number}").mkdir(parents=True)
        (folder / f"in/{number}/scan.txt").write_text(str(number))
    return []


def all_moved(folder: Path, scale: int, _printed: str) -> bool:
    numbers = sorted(int(path.read_text()) for path in (folder / "out").iterdir())
    return numbers == list(range(FILES * scale))


def write_log(folder: Path, scale: int) -> list[str]:
    (folder / "log.txt").write_text(LINE * 10 * LINES * scale)
    return ["--input", f"lines={LINES * scale}"]


def all_appended(folder: Path, scale: int, _printed: str) -> bool:
    added = "".join(f"line {number}\n" for number in range(LINES * scale))
    return (folder / "log.txt").read_text() == LINE * 10 * LINES * scale + added


def write_rows(folder: Path, scale: int) -> list[str]:
    inputs.write_table(folder / "big.csv", ROWS * scale)
    return []


def all_rows_saved(folder: Path, scale: int, _printed: str) -> bool:
    with zipfile.ZipFile(folder / "big.xlsx") as book:
        sheet = book.read("xl/worksheets/sheet1.xml")
    return len(re.findall(rb"<row[ >]", sheet)) == ROWS * scale + 1


CASES = {
    "namesakes": Case("namesakes", write_namesakes, all_moved),
    "namesakes, previewed": Case(
        "namesakes",
        lambda folder, scale: [*write_namesakes(folder, scale), "--preview"],
        lambda _folder, scale, printed: f"scan ({FILES * scale}).txt" in printed,
    ),
    "append": Case("append", write_log, all_appended),
    "xlsx": Case("xlsx", write_rows, all_rows_saved),
}
