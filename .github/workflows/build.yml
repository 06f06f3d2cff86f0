name: Wheels and binaries

on:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup override set 1.95

      - name: Build the command, and run it
        run: |
          cargo build --locked --release --package hop-cli
          target/release/hop demo
          cp target/release/hop${{ matrix.suffix }} .
          tar czf hop-${{ matrix.target }}.tar.gz hop${{ matrix.suffix }} LICENSE-APACHE LICENSE-MIT
          rm hop${{ matrix.suffix }}

      # One abi3 wheel serves every Python from 3.10.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          rust-toolchain: "1.95"
          manylinux: "2014"
          args: --locked --release --out dist
      - name: Install the wheel, and run the examples
        run: |
          python -m pip install dist/*.whl dimod
          for example in python/examples/*.py; do python "$example"; done

      - uses: actions/upload-artifact@v4
        with:
          name: hop-${{ matrix.target }}
          path: |
            hop-${{ matrix.target }}.tar.gz
            dist/*.whl

  source:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.x"
      - run: rustup toolchain install 1.95 --profile minimal
      - run: rustup default 1.95
      - run: pipx run build --sdist
      - name: Install the source distribution, and run the examples
        run: |
          python -m pip install dist/*.tar.gz dimod
          for example in python/examples/*.py; do python "$example"; done
      - uses: actions/upload-artifact@v4
        with:
          name: hop-source
          path: dist/*.tar.gz
