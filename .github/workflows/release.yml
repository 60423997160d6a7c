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

  installer:
    strategy:
      fail-fast: false
      matrix:
        include:
          # llama-cpp-2 turns Metal on for Apple silicon by itself.
          - { runner: macos-15, system: macos-arm64, formats: "app,dmg" }
          - { runner: windows-2025, system: windows-x64, formats: nsis }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: tenon-${{ matrix.system }}
      FORMATS: ${{ matrix.formats }}
      # As in packaging/tauri.bundle.json.
      MACOSX_DEPLOYMENT_TARGET: "13.3"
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
      - run: packaging/bundle.sh "$FORMATS"
      - name: Check the app
        if: runner.os == 'macOS'
        run: |
          cp target/release/bundle/dmg/*.dmg "$NAME.dmg"
          hdiutil attach "$NAME.dmg" -mountpoint "$RUNNER_TEMP/disk"
          codesign --verify --deep --strict "$RUNNER_TEMP/disk/Tenon.app"
          echo "$RUNNER_TEMP/disk/Tenon.app/Contents/MacOS" >>"$GITHUB_PATH"
      - name: Install it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          Copy-Item target/release/bundle/nsis/*-setup.exe "$env:NAME.exe"
          Start-Process "./$env:NAME.exe" -ArgumentList /S -Wait
          # The runner has this library anyway, and a user may not.
          Get-Item "$env:LOCALAPPDATA/Tenon/msvcp140.dll"
          Add-Content $env:GITHUB_PATH "$env:LOCALAPPDATA\Tenon"
      - name: Run a template
        run: |
          cd "$(mktemp -d)"
          printf 'a,b\n1,2\n' >in.csv
          tenon run template:convert-table --input source=in.csv --input target=out.xlsx --yes
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: tenon-${{ matrix.system }}.*
          if-no-files-found: error

  draft:
    # The package for Linux doesn't wait on the others' success.
    if: ${{ !cancelled() && github.ref_type == 'tag' && needs.linux.result == 'success' }}
    needs: [linux, installer]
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
