#!/usr/bin/env bash
# Runs a command with TMPDIR on a new NTFS disk, which ignores letter case as it does on Windows.
set -euo pipefail
[ $# -gt 0 ] || { echo "usage: scripts/on-ntfs.sh COMMAND..." >&2 && exit 2; }
PATH=$PATH:/usr/sbin
command -v lowntfs-3g >/dev/null || { echo "Install ntfs-3g first." >&2 && exit 1; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

work=$(mktemp --directory)
trap 'rm -rf --one-file-system "$work"' EXIT
mkdir "$work/disk"
truncate --size 256M "$work/image"
mkntfs --force --fast --quiet "$work/image" 2>/dev/null
# With a uid option the kernel caches each spelling apart, and loses sight of a replaced file.
as_root lowntfs-3g -o ignore_case,windows_names "$work/image" "$work/disk"
trap 'as_root umount "$work/disk"; rm -rf --one-file-system "$work"' EXIT
TMPDIR=$work/disk "$@"
