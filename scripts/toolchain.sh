# shellcheck shell=bash
# Sourced by the other scripts: goes to the checkout, and installs what building needs and is missing.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools="${XDG_CACHE_HOME:-$HOME/.cache}/hare"
wasm=wasm32-unknown-unknown
export PATH="$tools/toolchain/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
# shellcheck disable=SC2034
hare="${CARGO_TARGET_DIR:-$PWD/target}/release/hare"

has() { command -v "$1" >/dev/null; }
installing() { echo "Installing $1 in $2" >&2; }
conda=$(command -v micromamba mamba conda | head -n 1 || true)
has_wasm_target() { [ -d "$(rustc --print target-libdir --target $wasm 2>/dev/null)" ]; }

if ! has_wasm_target && has rustup; then
  installing "Rust's $wasm target" "rustup's toolchain"
  rustup target add $wasm || true
fi
if ! has_wasm_target; then
  if [ -n "$conda" ]; then
    installing "Rust 1.96 with its wasm target, from conda-forge" "$tools/toolchain"
    "$conda" create --yes --quiet --prefix "$tools/toolchain" --channel conda-forge rust=1.96.0 "rust-std-$wasm=1.96.0"
  elif ! has rustup; then
    installing "rustup and Rust" "${CARGO_HOME:-$HOME/.cargo}"
    curl --proto =https --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --no-modify-path --target $wasm
  fi
  hash -r
  has_wasm_target || { echo "Rust has no $wasm target. Add it, or install micromamba, and run this again." >&2; exit 1; }
fi
