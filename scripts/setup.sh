#!/usr/bin/env bash
# Installs what Tenon needs to build on Debian 12 or 13, and only what is missing.
# With --tests, also what its checks need, and with --package what the .deb needs.
set -euo pipefail
cd "$(dirname "$0")/.."

BUILD_PACKAGES=(
    build-essential ca-certificates cmake curl libclang-dev libssl-dev nasm pkg-config
    libayatana-appindicator3-dev libgtk-3-dev librsvg2-dev libwebkit2gtk-4.1-dev libxdo-dev
    fonts-noto-cjk poppler-data poppler-utils tesseract-ocr tesseract-ocr-chi-sim
)
TEST_PACKAGES=(dbus-x11 python3-venv shellcheck strace time webkit2gtk-driver xauth xdotool xvfb)
TEST_PACKAGES+=(libreoffice-calc libreoffice-writer)
PACKAGING_PACKAGES=(dpkg-dev python3)
RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
# Installed if the system's Node.js doesn't suit Vite. Debian 12 has 18.
NODE_VERSION=22.20.0
NODE_FOLDER=$PWD/.tools/node

export PATH=$NODE_FOLDER/bin:${CARGO_HOME:-$HOME/.cargo}/bin:$PATH

say() { echo "setup: $*" >&2; }
fail() { say "$@" && exit 1; }
has() { command -v "$1" >/dev/null; }
fetch() { curl --proto '=https' --fail --silent --show-error --location --retry 3 "$@"; }

# at_least VERSION OLDEST
at_least() { printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif has sudo; then
        sudo "$@"
    else
        fail "there is no sudo. Run this as root, then try again: $*"
    fi
}

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null |
        grep -x installed >/dev/null
}

install_packages() {
    if ! has apt-get; then
        say "this is not Debian, so install the equivalents of these yourself: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    if [ ${#missing[@]} -gt 0 ]; then
        say "installing ${missing[*]}"
        # One broken source among several fails the update, and needn't fail the install.
        as_root apt-get update -qq || say "some package lists could not be updated"
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --yes --no-install-recommends "${missing[@]}"
    fi
}

# The tests start their own Dovecot on loopback. Debian also starts one as a service, which would
# open ports to the network, so that one is held to the protocols that it had before: usually none.
install_mail_server() {
    if has apt-get && ! { is_installed dovecot-imapd && is_installed dovecot-submissiond; }; then
        local protocols=""
        if is_installed dovecot-core; then
            protocols=$(as_root doveconf -h protocols)
        fi
        as_root mkdir -p /etc/dovecot
        printf '%s\n' "# Added by Tenon's scripts/setup.sh, so that no new port is opened." \
            "protocols = $protocols" | as_root tee --append /etc/dovecot/local.conf >/dev/null
    fi
    install_packages dovecot-imapd dovecot-submissiond
}

rust_suits() {
    local version
    version=$(rustc --version 2>/dev/null) && at_least "${version#rustc }" "$RUST_VERSION"
}

install_rust() {
    rust_suits && return
    say "installing Rust $RUST_VERSION"
    if has rustup; then
        rustup toolchain install "$RUST_VERSION" --profile minimal --no-self-update
        # Only for this folder: the user's default stays as it is.
        rustup override set "$RUST_VERSION"
    else
        fetch https://sh.rustup.rs | RUSTUP_INIT_SKIP_PATH_CHECK=yes \
            sh -s -- -y --no-modify-path --profile minimal --default-toolchain "$RUST_VERSION"
    fi
    hash -r
    rust_suits || fail "Tenon needs Rust $RUST_VERSION or newer: see https://rustup.rs"
}

install_rust_checks() {
    if ! { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1; then
        has rustup || fail "install rustfmt and clippy for your Rust toolchain"
        rustup component add rustfmt clippy
    fi
}

node_suits() {
    local version
    has npm && version=$(node --version 2>/dev/null) || return 1
    case $version in
        v20.*) at_least "$version" v20.19 ;;
        *) at_least "$version" v22.13 ;;
    esac
}

install_node() {
    node_suits && return
    local build downloads=$PWD/.tools/downloads base=https://nodejs.org/dist/v$NODE_VERSION
    case "$(uname -sm)" in
        "Linux x86_64") build=node-v$NODE_VERSION-linux-x64 ;;
        "Linux aarch64") build=node-v$NODE_VERSION-linux-arm64 ;;
        *) fail "install Node.js $NODE_VERSION or newer: see https://nodejs.org" ;;
    esac
    say "installing Node.js $NODE_VERSION into $NODE_FOLDER"
    rm -rf "$downloads"
    mkdir -p "$downloads"
    echo '*' >.tools/.gitignore
    fetch --output "$downloads/$build.tar.gz" "$base/$build.tar.gz"
    fetch "$base/SHASUMS256.txt" | (cd "$downloads" && sha256sum --check --ignore-missing --quiet)
    tar --extract --gzip --no-same-owner --file "$downloads/$build.tar.gz" --directory "$downloads"
    rm -rf "$NODE_FOLDER"
    mv "$downloads/$build" "$NODE_FOLDER"
    rm -rf "$downloads"
    hash -r
}

install_ui_packages() {
    # npm writes this file last, so an install that was cut short is done again.
    local installed=ui/node_modules/.package-lock.json
    if [ ! -f "$installed" ] || [ ui/package-lock.json -nt "$installed" ]; then
        say "installing the window's npm packages"
        (cd ui && npm ci --include=dev --no-audit --no-fund)
    fi
}

case ${1:-} in
    "") install_packages "${BUILD_PACKAGES[@]}" ;;
    --tests) install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" ;;
    --package) install_packages "${BUILD_PACKAGES[@]}" "${PACKAGING_PACKAGES[@]}" ;;
    *) fail "usage: scripts/setup.sh [--tests | --package]" ;;
esac
install_rust
if [ "${1:-}" = --tests ]; then
    install_rust_checks
    install_mail_server
fi
install_node
install_ui_packages
