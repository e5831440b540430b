name: Wheels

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
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Build the page
        run: |
          rustup update stable && rustup default stable
          scripts/build-page
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist
          if-no-files-found: error

  wheel:
    needs: page
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      # The build script embeds dist/.
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: dist
      # The oldest that the wheel is for. It uses the stable ABI, so one serves every later Python.
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --out wheels
          manylinux: "2_28"
      - name: Install it, and do the main jobs
        run: |
          pip install wheels/*.whl
          scripts/smoke hare
          cd "$RUNNER_TEMP"
          python -c "import hare; hare.terms(['walks']).predict(['She walks.']).export('report.html')"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: wheels
          if-no-files-found: error
