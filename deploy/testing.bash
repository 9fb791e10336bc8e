# What smoke-test and install-test share. Each defines clean_up, which gets the exit code.
set -euo pipefail
root=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
trap 'clean_up $?; rm -rf "$scratch"' EXIT

step() { echo "[${SECONDS}s] $*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect PATTERN COMMAND...: the command succeeds, and its whole output matches.
expect() {
  local output
  output=$("${@:2}") || fail "${*:2}: $output"
  [[ $output =~ ^$1$ ]] || fail "${*:2}: expected '$1', but got '$output'"
}

eventually() {
  local deadline=$((SECONDS + 180))
  until "$@" >"$scratch/attempt" 2>&1; do
    ((SECONDS < deadline)) || fail "$*: $(<"$scratch/attempt")"
    sleep 1
  done
}
