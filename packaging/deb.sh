#!/usr/bin/env bash
# Packs the two binaries in the folder BIN into a .deb in the folder OUT, and prints its path.
set -euo pipefail
[ $# = 2 ] || { echo "usage: packaging/deb.sh BIN OUT" >&2 && exit 2; }
bin=$(realpath "$1")
out=$(realpath --canonicalize-missing "$2")
cd "$(dirname "$0")/.."
umask 022

maintainer=${MAINTAINER:-The Tenon authors <maintainers@tenon.invalid>}
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT
# dpkg-shlibdeps and dpkg-gencontrol expect this layout.
root=$work/debian/tenon

# put PATH: what is on stdin becomes /usr/share/PATH.
put() { install -D --mode 644 /dev/stdin "$root/usr/share/$1"; }

install -D --strip --target-directory "$root/usr/bin" "$bin/tenon" "$bin/tenon-desktop"
tenon=$root/usr/bin/tenon
version=$("$tenon" --version | cut --delimiter ' ' --fields 2 | tr - '~')

put applications/tenon-desktop.desktop <packaging/tenon-desktop.desktop
put icons/hicolor/scalable/apps/tenon.svg <src-tauri/icons/icon.svg
put icons/hicolor/32x32/apps/tenon.png <src-tauri/icons/32x32.png
put icons/hicolor/128x128/apps/tenon.png <src-tauri/icons/128x128.png
put icons/hicolor/512x512/apps/tenon.png <src-tauri/icons/icon.png
"$tenon" completions bash | put bash-completion/completions/tenon
"$tenon" completions zsh | put zsh/vendor-completions/_tenon
"$tenon" completions fish | put fish/vendor_completions.d/tenon.fish

put doc/tenon/copyright <<END
Tenon is under the MIT licence below or, at your choice, the Apache License 2.0, which is in
/usr/share/common-licenses/Apache-2.0. The licences of the libraries that are built into it are in
third-party-licences.txt.gz.

$(cat LICENSE-MIT)
END
python3 scripts/licences.py --notices | gzip -9n | put doc/tenon/third-party-licences.txt.gz

cat >"$work/debian/changelog" <<END
tenon ($version) unstable; urgency=medium

  * Tenon $version.

 -- $maintainer  $(date --rfc-email)
END
gzip -9n <"$work/debian/changelog" | put doc/tenon/changelog.gz
{ echo "Maintainer: $maintainer" && cat packaging/control; } >"$work/debian/control"

mkdir -p "$root/DEBIAN" "$out"
cd "$work"
dpkg-shlibdeps --warnings=0 "$root"/usr/bin/*
dpkg-gencontrol -P"$root"
(cd "$root" && find usr -type f -exec md5sum {} +) >"$root/DEBIAN/md5sums"
deb=$out/tenon_${version}_$(dpkg --print-architecture).deb
dpkg-deb --root-owner-group --build "$root" "$deb" >/dev/null
echo "$deb"
