"""Edit one cell of each workbook in a folder, and check the result against LibreOffice.

Nothing but that cell and the results of formulas may change, and LibreOffice must recalculate
to the results that Tenon stored. The folder itself is only read. Exits 1 if a workbook fails.
"""

import argparse
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
REFERENCE = re.compile(r"(?<![!\w$:])[A-Z]{1,2}[1-9]\d*(?::[A-Z]{1,2}[1-9]\d*)?(?![\w(!])")
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item></oor:items>"""

# A sheet's name and a cell's address.
Place = tuple[str, str]


def plan_edit(path: Path) -> tuple[Place, float, list[Place]]:
    """A cell, its new value, and the formulas. If it can be, it is a number that a formula uses."""
    used: set[Place] = set()
    numbers, formulas, texts = {}, [], []
    book = openpyxl.load_workbook(path, read_only=True)
    for sheet in book.worksheets:
        for cell in (cell for row in sheet.iter_rows() for cell in row if cell.value is not None):
            if cell.data_type == "f":
                formulas.append((sheet.title, cell.coordinate))
                text = str(getattr(cell.value, "text", cell.value)).replace("$", "")
                ends = (end for found in REFERENCE.findall(text) for end in found.split(":"))
                used.update((sheet.title, end) for end in ends)
            elif cell.data_type == "n":
                numbers[sheet.title, cell.coordinate] = float(str(cell.value))
            elif cell.data_type == "s":
                texts.append((sheet.title, cell.coordinate))
    # A pivot table's cells can't be edited, and its sheet has fewer numbers than its data.
    fullest = Counter(sheet for sheet, _ in numbers).most_common(1)
    spare = (place for place in numbers if place[0] == fullest[0][0])
    place = next((it for it in numbers if it in used), None) or next(spare, None) or texts[-1]
    return place, numbers.get(place, 0) + 1, formulas


def edit(tenon: Path, path: Path, place: Place, value: float) -> None:
    arguments = {"path": path.name, "sheet": place[0], "cell": place[1], "value": value}
    step = {"id": "set", "kind": "node", "node": "workbook.set_cell", "arguments": arguments}
    (path.parent / "plan.json").write_text(json.dumps({"name": "edit", "steps": [step]}))
    for command in ["compile plan.json --out edit.json", "run edit.json --yes"]:
        subprocess.run([tenon, *command.split()], cwd=path.parent, capture_output=True, check=True)


def without_results(sheet: bytes, address: str) -> str:
    """A sheet's XML without what formulas gave, and without the value at `address`."""
    root, arrays = ElementTree.fromstring(sheet), list[CellRange]()
    # `spans` is an optional hint of a row's width, which a rewritten row leaves out.
    for row in root.iter(f"{MAIN}row"):
        row.attrib.pop("spans", None)
    for cell in root.iter(f"{MAIN}c"):
        formula, own = cell.find(f"{MAIN}f"), cell.attrib["r"]
        # A cell that names no type or style is a number in the first style.
        cell.attrib.setdefault("t", "n")
        cell.attrib.setdefault("s", "0")
        # Excel spells 0.165 as 0.16500000000000001, which is the same number.
        stored = cell.find(f"{MAIN}v")
        if cell.attrib["t"] == "n" and stored is not None and stored.text:
            stored.text = repr(float(stored.text))
        if formula is not None and formula.get("t") == "array":
            arrays.append(CellRange(formula.attrib["ref"]))
        if formula is not None or own == address or any(own in array for array in arrays):
            cell.attrib.pop("t", None)
            cell[:] = [] if formula is None else [formula]
    return ElementTree.canonicalize(ElementTree.tostring(root), strip_text=True)


def changed_parts(before: Path, after: Path, address: str) -> list[str]:
    with ZipFile(before) as one, ZipFile(after) as other:
        old, new = ({name: it.read(name) for name in it.namelist()} for it in (one, other))
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    sheets = [it for it in changed if it.startswith("xl/worksheets/sheet") and it in old]
    for name in sheets:
        if without_results(old[name], address) == without_results(new[name], address):
            changed.remove(name)
    return changed


def recalculate(folder: Path, paths: list[Path]) -> None:
    """Has LibreOffice save each under its name in `recalculated`."""
    (folder / "profile/user").mkdir(parents=True)
    (folder / "profile/user/registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    command += ["--convert-to", "xlsx", "--outdir", "recalculated", *(it.name for it in paths)]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)


def values(path: Path) -> dict[Place, object]:
    sheets = openpyxl.load_workbook(path, read_only=True, data_only=True).worksheets
    cells = ((sheet.title, cell) for sheet in sheets for row in sheet.iter_rows() for cell in row)
    return {(name, it.coordinate): it.value for name, it in cells if it.value is not None}


def same(one: object, other: object) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)
    return (one or "") == (other or "") if None in (one, other) else one == other


def judge(formulas: list[Place], before: Path, after: Path) -> Counter[str]:
    """How many formulas fare in each way."""
    old, new = values(before), values(after)
    old_theirs, theirs = (values(it.parent / "recalculated" / it.name) for it in (before, after))

    def verdict(place: Place) -> str:
        if same(new.get(place), theirs.get(place)):
            return "equal" if same(new.get(place), old.get(place)) else "equal, with a new result"
        if not same(old.get(place), old_theirs.get(place)):
            return "LibreOffice differs before the edit too"
        return "WRONG" if place in new else "left without a result"

    return Counter(map(verdict, formulas))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenon", type=Path, required=True)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    # openpyxl warns of each extension that it doesn't know.
    warnings.simplefilter("ignore")
    edits, failures, totals = [], [], Counter[str]()
    sources = sorted(args.folder.rglob("*.xlsx"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["TENON_HOME"] = str(folder / "home")
        for number, source in enumerate(sources):
            before, after = (folder / f"{number}-{it}.xlsx" for it in ("before", "after"))
            for copy in (before, after):
                shutil.copyfile(source, copy)
            place, value, formulas = plan_edit(before)
            try:
                edit(args.tenon.resolve(), after, place, value)
            except subprocess.CalledProcessError as error:
                failures.append(f"{source}: {error.stderr.decode()}")
                continue
            if changed := changed_parts(before, after, place[1]):
                failures.append(f"{source}: changed {changed}")
            edits.append((source, place, value, formulas, before, after))
        originals = [before for *_, formulas, before, _ in edits if formulas]
        recalculate(folder, originals + [after for *_, after in edits])
        for source, place, value, formulas, before, after in edits:
            opened = folder / "recalculated" / after.name
            if not opened.exists() or not same(values(opened).get(place), value):
                failures.append(f"{source}: LibreOffice doesn't find the new value")
            elif formulas:
                verdicts = judge(formulas, before, after)
                totals += verdicts
                print(f"{source}: {dict(verdicts)}")
                if verdicts["WRONG"]:
                    failures.append(f"{source}: {verdicts['WRONG']} wrong results")
    print(f"{len(sources)} workbooks, {len(originals)} with formulas: {dict(totals)}")
    print("\n".join(failures) or "None failed.")
    return 1 if failures or not sources else 0


if __name__ == "__main__":
    sys.exit(main())
