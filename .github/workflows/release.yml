name: Release

on:
  push:
    tags: ["v*"]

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

  binary:
    needs: page
    strategy:
      matrix:
        include:
          # These containers have glibc 2.28, so the binary runs wherever the wheel does.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, container: quay.io/pypa/manylinux_2_28_x86_64 }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, container: quay.io/pypa/manylinux_2_28_aarch64 }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      # The build script embeds dist/.
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: dist
      - name: Install rustup
        if: matrix.container
        run: |
          curl --proto =https --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - name: Build
        run: |
          rustup update stable --no-self-update && rustup default stable
          cargo build --release --locked --target "$TARGET"
      - name: Do the main jobs
        run: scripts/smoke "$PWD/target/$TARGET/release/hare"
      - name: Pack
        run: |
          name="hare-$GITHUB_REF_NAME-$TARGET"
          mkdir "$name" archives
          cp LICENSE README.md "$name"
          "target/$TARGET/release/hare" notices >"$name/NOTICES.txt"
          if [ "$TARGET" = x86_64-unknown-linux-gnu ]; then
            "target/$TARGET/release/hare" export --ocr --encoder sentence-transformers/all-MiniLM-L6-v2 -o archives/hare.html
          fi
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/hare.exe" "$name"
            7z a "archives/$name.zip" "$name"
          else
            cp "target/$TARGET/release/hare" "$name"
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: hare-${{ matrix.target }}
          path: archives
          if-no-files-found: error

  publish:
    needs: binary
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: hare-*
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum hare* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes hare* SHA256SUMS
