#!/usr/bin/env bash
# Builds the fuzz targets for OSS-Fuzz or ClusterFuzzLite. It needs neither
# wsfuzz nor CMake. Leave it in this folder, and call it from the project's own.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")"
: "${CXX:?}" "${LIB_FUZZING_ENGINE:?}" "${WORK:?}" "${OUT:?}"
read -r -a compile <<<"$CXX ${CXXFLAGS:-} -std=c++20"
read -r -a engine <<<"$LIB_FUZZING_ENGINE"

# A library with one role has only that target.
targets=(server client pair)

# Build your library here, with $CC $CFLAGS or $CXX $CXXFLAGS.
"${compile[@]}" -c example/example_socket.cc -o "$WORK/example.o"
library=("$WORK/example.o")

"${compile[@]}" -Iexample -Iwsfuzz/include -DWSFUZZ_WAIVERS_FILE='"wsfuzz.waivers"' \
  -c adapter.cc -o "$WORK/adapter.o"
# Coverage of the harness would only cost time. With -DWSFUZZ_STRICT, a finding
# that breaks no MUST is a crash too.
"${compile[@]}" -fno-sanitize=fuzzer-no-link -c wsfuzz/harness.cc -o "$WORK/harness.o"

for target in "${targets[@]}"; do
  "${compile[@]}" -DWSFUZZ_TARGET="\"$target\"" "$WORK/adapter.o" "${library[@]}" \
    wsfuzz/entry.cc "$WORK/harness.o" "${engine[@]}" -o "$OUT/${target}_fuzzer"
  cp "wsfuzz/${target}_fuzzer"{.dict,.options,_seed_corpus.zip} "$OUT"
done
