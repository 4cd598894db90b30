#!/usr/bin/env bash
# Tests the core and the harness under OSS-Fuzz's flags, with the seeds and the
# comparison against the model. It needs no network, and leaves the source alone.
set -euo pipefail
root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
# OSS-Fuzz runs a copy of this file, which lies beside the checkout.
[[ -f $root/tools/oss-fuzz/configure.sh ]] || root=${SRC:?}/wsfuzz
# shellcheck source=tools/oss-fuzz/configure.sh
source "$root/tools/oss-fuzz/configure.sh"

# A distribution's GoogleTest library fits neither libc++ nor the sanitizers.
options=(-DWSFUZZ_BUILD_TESTS=ON -DWSFUZZ_GOOGLETEST_SOURCE=/usr/src/googletest)
# OSS-Fuzz gives the sanitizer's and the engine's flags to build.sh alone, so the
# folder that build.sh left keeps its own.
if [[ -f $build/CMakeCache.txt ]]; then
  cmake -S "$root" -B "$build" "${options[@]}"
else
  configure "${options[@]}"
fi
build_targets core_test harness_test
ctest --test-dir "$build" --output-on-failure --no-tests=error -R '^(core|harness)_test$'
