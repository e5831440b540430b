# shellcheck shell=bash
# Sourced by `test` and `lint`: installs what they need beyond the toolchain and is missing.
# shellcheck source=scripts/toolchain.sh
. "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

# need PROGRAM DEBIAN_PACKAGE...
need() {
  has "$1" && return
  has apt-get || { echo "Install $1 and run this again." >&2; exit 1; }
  installing "${*:2}" "the system, with apt-get"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}"
}

need npm nodejs npm
if ! cmp -s package-lock.json node_modules/.installed; then
  installing "the browser tests' packages" "$PWD/node_modules"
  npm ci --no-audit --no-fund
  cp package-lock.json node_modules/.installed
fi

need python3 python3 python3-venv
if ! cmp -s tests/requirements.txt "$tools/python/installed"; then
  installing "the Python checkers" "$tools/python"
  python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --requirement tests/requirements.txt
  cp tests/requirements.txt "$tools/python/installed"
fi
export PATH="$tools/python/bin:$PATH"
