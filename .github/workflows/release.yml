# A tag such as v0.1.0 drafts a release. Started by hand, it only builds the files.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The oldest system that the package is for.
    container: debian:12
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/setup.sh --package
      - run: make package
      - name: Install it and run a template
        run: |
          apt-get install --yes ./target/package/*.deb
          cd "$(mktemp -d)"
          printf 'a,b\n1,2\n' >in.csv
          tenon run template:convert-table --input source=in.csv --input target=out.xlsx --yes
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: target/package/*.deb
          if-no-files-found: error

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # llama-cpp-2 turns Metal on for Apple silicon by itself.
          - { runner: macos-15, system: macos-arm64, exe: "" }
          - { runner: windows-2025, system: windows-x64, exe: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: tenon-${{ matrix.system }}
      EXE: ${{ matrix.exe }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal --no-self-update
          rustup override set "$version"
      - name: Install NASM, for libjpeg-turbo
        if: runner.os == 'Windows'
        run: |
          choco install nasm --yes --no-progress
          echo 'C:\Program Files\NASM' >>"$GITHUB_PATH"
      - run: cargo build --workspace --bin tenon --bin tenon-desktop --release --locked
      - name: Gather the files
        run: |
          mkdir "$NAME"
          cp "target/release/tenon$EXE" "target/release/tenon-desktop$EXE" LICENSE-* "$NAME"
          python scripts/licences.py --notices >"$NAME/third-party-licences.txt"
      - name: Run a template
        run: |
          printf 'a,b\n1,2\n' >in.csv
          "$NAME/tenon" run template:convert-table --input source=in.csv --input target=out.xlsx --yes
      - if: runner.os == 'macOS'
        run: tar -czf "$NAME.tar.gz" "$NAME"
      - if: runner.os == 'Windows'
        run: 7z a "$NAME.zip" "$NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: tenon-${{ matrix.system }}.*
          if-no-files-found: error

  draft:
    # The package for Linux doesn't wait on the others' success.
    if: ${{ !cancelled() && github.ref_type == 'tag' && needs.linux.result == 'success' }}
    needs: [linux, archive]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum tenon* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes tenon* SHA256SUMS
