"""Model-written helpers for these tasks: turns that expect a table, files or photos."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import docx
import kit
from PIL import Image

Table = Sequence[Sequence[object]]


def value(cell: object) -> object:
    """A cell as a person reads it: 12.50 is 12.5, a date has no midnight, and 007 stays text."""
    text = kit.cell_text(cell).removesuffix(" 00:00:00")
    if re.fullmatch(r"-?(0|[1-9][\d,]*)(\.\d+)?", text):
        return round(float(text.replace(",", "")), 6)
    return text


def has_table(path: str, expected: Table, ordered: bool = True, sheet: str | None = None) -> None:
    """The file has these columns, in any order, and these rows."""
    header, *rows = kit.read_table(path, sheet)
    header = [name.strip().lower() for name in header]
    wanted = [str(name).lower() for name in expected[0]]
    kit.same(sorted(filter(None, header)), sorted(wanted))
    places = [header.index(name) for name in wanted]
    actual = [tuple(value(row[place]) for place in places) for row in rows if any(row)]
    right = [tuple(map(value, row)) for row in expected[1:]]
    arrange = list if ordered else Counter
    kit.same(arrange(actual), arrange(right))


def write_table(path: str, rows: Table) -> None:
    if path.endswith(".xlsx"):
        kit.write_xlsx(path, Sheet1=rows)
    else:
        kit.write_csv(path, rows)


def table_turn(request: str, path: str, expected: Table, ordered: bool = False) -> kit.Turn:
    return kit.Turn(
        request, lambda: has_table(path, expected, ordered), lambda: write_table(path, expected)
    )


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def lines_turn(request: str, path: str, expected: list[str], ordered: bool = True) -> kit.Turn:
    arrange = list if ordered else sorted
    return kit.Turn(
        request,
        lambda: kit.same(arrange(lines(kit.read_text(path))), arrange(expected)),
        lambda: kit.write_text(path, "\n".join(expected)),
    )


def write_files(files: dict[str, str]) -> None:
    for path, text in files.items():
        kit.write_text(path, text)


def labelled(*paths: str) -> dict[str, str]:
    """Files that hold their own first path, so that each is known after a move."""
    return {path: path for path in paths}


def files_turn(request: str, given: dict[str, str], expected: dict[str, str]) -> kit.Turn:
    """The folders named in `given` and `expected` end up with just the `expected` text files."""

    def check() -> None:
        folders = {path.split("/")[0] for path in given | expected}
        found = [path for path in kit.names(".") if path.split("/")[0] in folders]
        kit.same(found, sorted(expected))
        for path, text in expected.items():
            kit.same(lines(kit.read_text(path)), lines(text))

    def solve() -> None:
        for path in given:
            Path(path).unlink()
        write_files(expected)

    return kit.Turn(request, check, solve)


def has_photo(path: str, expected: Image.Image) -> None:
    """The file shows `expected`, in the format that its name says."""
    kit.looks_like(path, expected)
    kit.same(Image.open(path).format, Image.registered_extensions()[Path(path).suffix.lower()])


def photos_turn(
    request: str, folder: str, expected: Callable[[], dict[str, Image.Image]]
) -> kit.Turn:
    """`folder` ends up with just these pictures, which `expected` makes of the originals."""

    def check() -> None:
        found = {name.replace(".jpeg", ".jpg"): name for name in kit.names(folder)}
        photos = expected()
        kit.same(sorted(found), sorted(photos))
        for name, photo in photos.items():
            has_photo(f"{folder}/{found[name]}", photo)

    def solve() -> None:
        for name, photo in expected().items():
            photo.save(kit.new(f"{folder}/{name}"))

    return kit.Turn(request, check, solve)


def word_text(path: str) -> str:
    document = docx.Document(path)
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join(part.text for part in [*document.paragraphs, *cells])


def mentions(text: str, present: Sequence[str], absent: Sequence[str] = ()) -> None:
    """White space doesn't count, since lines may break anywhere."""
    text = "".join(text.split())
    kit.same([part for part in present if "".join(part.split()) not in text], [])
    kit.same([part for part in absent if "".join(part.split()) in text], [])
