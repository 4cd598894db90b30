#!/usr/bin/env bash
# Usage: build.sh [CMAKE_OPTION...]
#
# Builds the fuzz targets into $OUT, each with its seeds, dictionary and options.
# $WSFUZZ_TARGETS may name some of them, such as "server client".
set -euo pipefail
root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
# shellcheck source=tools/oss-fuzz/configure.sh
source "$root/tools/oss-fuzz/configure.sh"
: "${OUT:?}"

read -r -a targets <<<"${WSFUZZ_TARGETS:-$(basename -s .dict "$root"/dictionaries/*.dict | xargs)}"

write_seed_archive() {
  local target=$1 archive=$2 folder=$build/seeds/$1 seeds
  mapfile -d '' seeds < <(find "$root/seeds" -name '*.ws' -print0 | sort -z)
  rm -rf "$folder" "$archive"
  mkdir -p "$folder"
  # In a coverage build the converter writes a profile too.
  LLVM_PROFILE_FILE=$folder.profraw \
    "$build/bin/wsfuzz_encode_seeds" "$target" "$folder" "${seeds[@]}"
  zip --quiet --recurse-paths --junk-paths "$archive" "$folder"
}

configure "$@"
build_targets wsfuzz_encode_seeds "${targets[@]/%/_fuzzer}"
for target in "${targets[@]}"; do
  fuzzer=$OUT/${target}_fuzzer
  cp "$build/bin/${target}_fuzzer" "$fuzzer"
  cp "$root/dictionaries/$target.dict" "$fuzzer.dict"
  cp "$root/tools/oss-fuzz/fuzzer.options" "$fuzzer.options"
  write_seed_archive "$target" "${fuzzer}_seed_corpus.zip"
done
