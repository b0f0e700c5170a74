name: Test and package

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal --component rustfmt,clippy "$RUSTUP_TOOLCHAIN"
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: maquette-linux
          path: target/packages

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows, runner: windows-2022, program: maquette.exe }
          - { system: macos, runner: macos-14, program: maquette }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 75
    steps:
      # Tests compare saved documents with fixtures byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install --profile minimal --component clippy "$RUSTUP_TOOLCHAIN"
      - uses: Swatinem/rust-cache@v2
      - run: source scripts/setup.sh && need_gltf_validator
      - run: cargo clippy --all-targets --locked -- --deny warnings
      - run: cargo test --locked --no-fail-fast
      - name: Package
        run: |
          cargo build --release --locked --package maquette
          mkdir -p target/maquette
          cp -r "target/release/${{ matrix.program }}" README.md CONTRIBUTING.md LICENSE-MIT LICENSE-APACHE docs target/maquette/
          source scripts/setup.sh && run_python licences "$root" > target/maquette/THIRD-PARTY-LICENSES
          tar -czf "target/maquette-${{ matrix.system }}.tar.gz" -C target maquette
      - uses: actions/upload-artifact@v4
        with:
          name: maquette-${{ matrix.system }}
          path: target/maquette-${{ matrix.system }}.tar.gz
