#!/usr/bin/env bash
# Runs clippy on crates/platform for Windows and macOS. Installs a Rust for both in the folder RUST.
set -euo pipefail
[ $# = 2 ] || { echo "usage: scripts/cross-check.sh RUST TARGET_DIR" >&2 && exit 2; }
rust=$(realpath --canonicalize-missing "$1")
out=$(realpath --canonicalize-missing "$2")
cd "$(dirname "$0")/.."

# conda-forge has no macOS library for the project's own 1.95.
version=1.96.0
targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

if [ ! -d "$rust" ]; then
    libraries=("$(rustc --print host-tuple)" "${targets[@]}")
    libraries=("${libraries[@]/#/rust-std-}")
    # Without its dependencies, which are a C compiler of its own.
    micromamba create --yes --quiet --prefix "$rust" --override-channels --channel conda-forge \
        --no-deps "rust=$version" "${libraries[@]/%/=$version}"
fi

export PATH=$rust/bin:$PATH
# Nothing is linked for the targets, so their C and Objective-C needn't be compiled.
export CC_aarch64_apple_darwin=true AR_aarch64_apple_darwin=true
# Build scripts are linked, by the system's compiler.
cargo clippy --package tenon-platform --all-targets --locked --keep-going --target-dir "$out" \
    --config "target.$(rustc --print host-tuple).linker='cc'" "${targets[@]/#/--target=}" -- -D warnings
