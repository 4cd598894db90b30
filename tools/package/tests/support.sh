# shellcheck shell=bash
# What the package's tests share. It sets $root, $builds to where the presets are
# built, and $folder to a scratch folder.

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=${root%/tools/package/tests}
# shellcheck disable=SC2034 # The tests read it.
builds=$("$root/tools/setup/build" --folder)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

fail() {
  cat "$folder/output"
  echo "FAILED: $*"
  exit 1
}

# Usage: expect STATUS TEXT COMMAND...
expect() {
  local status=0
  "${@:3}" >"$folder/output" 2>&1 || status=$?
  [[ $status == "$1" ]] || fail "${*:3}: the exit status is $status, not $1"
  [[ $(<"$folder/output") == *"$2"* ]] || fail "${*:3}: it does not print: $2"
}

succeeds() { expect 0 "" "$@"; }
