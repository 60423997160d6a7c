"""Fails if a Rust or npm dependency is declared and never named where it could be used."""

import json
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Their libraries are not named after them.
LIBRARY_NAMES = {"kamadak-exif": "exif"}
KINDS_OF_TARGET = {None: {"lib", "bin"}, "dev": {"test"}, "build": {"custom-build"}}


def text_of(files: Iterable[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def unused_crates() -> Iterator[str]:
    command = ["cargo", "metadata", "--locked", "--no-deps", "--format-version=1"]
    members = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    for member in members:
        for kind, wanted in KINDS_OF_TARGET.items():
            # The tests' own package declares some as normal, so that one build serves the binaries too.
            if member["name"] == "tenon-tests":
                wanted = wanted | {"test"}
            roots = [Path(it["src_path"]) for it in member["targets"] if wanted & set(it["kind"])]
            modules = (file for root in roots for file in root.parent.rglob("*.rs"))
            source = text_of(roots if kind == "build" else modules)
            for name in (it["name"] for it in member["dependencies"] if it["kind"] == kind):
                library = LIBRARY_NAMES.get(name, name.replace("-", "_"))
                if not re.search(rf"(?<!\w::)\b{library}::|\buse {library}\b", source):
                    yield f"{member['name']}: {name}"
    shared = tomllib.loads(text_of([ROOT / "Cargo.toml"]))["workspace"]["dependencies"]
    taken = {it["name"] for member in members for it in member["dependencies"]}
    yield from (f"the workspace: {name}" for name in shared if name not in taken)


def unused_npm_packages() -> Iterator[str]:
    ui = ROOT / "ui"
    manifest = json.loads((ui / "package.json").read_bytes())
    locked = json.loads((ui / "package-lock.json").read_bytes())["packages"]
    source = text_of([*ui.glob("*.config.*"), *ui.glob("src/**/*.ts*"), *ui.glob("src/**/*.css")])
    source += text_of(ROOT.glob("tests/window/*.rs")).replace("../ui/node_modules/", '"')
    words_of_scripts = set(" ".join(manifest["scripts"].values()).split())
    for name in manifest["dependencies"] | manifest["devDependencies"]:
        is_imported = re.search(rf'"{re.escape(name.removeprefix("@types/"))}["/]', source)
        is_run = words_of_scripts & set(locked[f"node_modules/{name}"].get("bin", {}))
        if not is_imported and not is_run:
            yield f"ui: {name}"


if __name__ == "__main__":
    if unused := [*unused_crates(), *unused_npm_packages()]:
        sys.exit("\n".join(["These dependencies are not used:", *unused]))
