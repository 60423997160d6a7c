#!/usr/bin/env bash
# Packs the two programs of target/release with Tauri's bundler, into target/release/bundle.
# FORMATS is nsis on Windows, and app,dmg on macOS.
set -euo pipefail
[ $# = 1 ] || { echo "usage: packaging/bundle.sh FORMATS" >&2 && exit 2; }
cd "$(dirname "$0")/.."

# tauri.bundle.json names these files. The bundler wants the system in a second program's name.
files=target/bundle-files
system=$(rustc --print host-tuple)
[[ $system = *windows* ]] && exe=.exe || exe=
mkdir -p "$files"
cp "target/release/tenon$exe" "$files/tenon-$system$exe"
python3 scripts/licences.py --notices >"$files/third-party-licences.txt"

npx --yes @tauri-apps/cli@2.13.1 bundle --ci --bundles "$1" --config packaging/tauri.bundle.json
