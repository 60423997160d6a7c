"""Checks the licences of the Rust and npm packages. With --notices, prints their texts instead."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASED_FOR = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"]
# None of these puts terms on Tenon's own code. MPL-2.0 covers only its files, which are unchanged.
ALLOWED = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "MIT",
    "MIT-0",
    "MPL-2.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}
# These name a licence file in place of a licence. This is what the file holds.
IN_A_FILE = {"nom-exif": "MIT"}
NOTICE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice|readme\.ijg", re.IGNORECASE)


@dataclass
class Package:
    name: str
    licence: str
    folder: Path


def is_allowed(expression: str) -> bool:
    """Whether an SPDX expression can be met with the allowed licences alone."""
    expression = expression.replace("/", " OR ")
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(inner[0], "MIT" if is_allowed(inner[1]) else "refused")
    choices = (choice.split(" AND ") for choice in expression.split(" OR "))
    return any(all(name.strip() in ALLOWED for name in choice) for choice in choices)


def crates(platforms: list[str]) -> list[Package]:
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    command += [f"--filter-platform={platform}" for platform in platforms]
    metadata = json.loads(subprocess.check_output(command, cwd=ROOT))
    return [
        Package(
            f"{it['name']} {it['version']}",
            it["license"] or IN_A_FILE.get(it["name"], ""),
            Path(it["manifest_path"]).parent,
        )
        for it in metadata["packages"]
        if it["id"] not in metadata["workspace_members"]
    ]


def npm_packages() -> list[Package]:
    """Those that can end up in the window. The tools that build it are not shipped."""
    lock = json.loads((ROOT / "ui/package-lock.json").read_bytes())
    return [
        Package(
            f"{path.rpartition('node_modules/')[2]} {it['version']}",
            it.get("license", ""),
            ROOT / "ui" / path,
        )
        for path, it in lock["packages"].items()
        if path and not it.get("dev") and not it.get("devOptional")
    ]


def notices(packages: list[Package]) -> str:
    """Each text once, after the packages that have it. Bundled C libraries have theirs deeper down."""
    holders = defaultdict(list)
    for package in packages:
        files = [it for it in sorted(package.folder.rglob("*")) if is_notice(it)]
        texts = [it.read_text(encoding="utf-8", errors="replace").strip() for it in files]
        for text in dict.fromkeys(
            texts or ["These packages name their licence and include no text."]
        ):
            holders[text].append(f"{package.name} ({package.licence})")
    start = "Tenon is built with these packages. Their sources are at crates.io and npmjs.com.\n"
    sections = ("\n".join(["=" * 80, *names, "", text, ""]) for text, names in holders.items())
    return "\n".join([start, *sections])


def is_notice(file: Path) -> bool:
    is_code = file.suffix in {".rs", ".js", ".mjs", ".ts", ".map", ".cmake", ".py"}
    return (
        bool(NOTICE.match(file.name) or file.parent.name == "LICENSES")
        and not is_code
        and file.is_file()
    )


def check() -> None:
    for expression, verdict in [
        ("MIT/Apache-2.0", True),
        ("GPL-3.0-only OR MIT", True),
        ("(MIT OR GPL-2.0-only) AND Zlib", True),
        ("(MIT OR Zlib) AND GPL-2.0-only", False),
        ("", False),
    ]:
        assert is_allowed(expression) == verdict, expression
    packages = crates(RELEASED_FOR) + npm_packages()
    refused = [
        f"{it.name}: {it.licence or 'no licence'}" for it in packages if not is_allowed(it.licence)
    ]
    if refused:
        sys.exit("\n".join(["These licences are not among the allowed ones:", *refused]))
    print(f"The licences of {len(packages)} packages are allowed.")


if __name__ == "__main__":
    match sys.argv[1:]:
        case []:
            check()
        case ["--notices"]:
            sys.stdout.buffer.write(notices(crates(["host-tuple"]) + npm_packages()).encode())
        case _:
            sys.exit(__doc__)
