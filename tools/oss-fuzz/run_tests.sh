#!/usr/bin/env bash
# Tests the core and the harness under OSS-Fuzz's flags, with the seeds and the
# comparison against the model. It needs no network, and leaves the source alone.
set -euo pipefail
root=$(dirname "$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")")
# shellcheck source=tools/oss-fuzz/configure.sh
source "$root/tools/oss-fuzz/configure.sh"

# A distribution's GoogleTest library fits neither libc++ nor the sanitizers.
configure -DWSFUZZ_BUILD_TESTS=ON -DWSFUZZ_GOOGLETEST_SOURCE=/usr/src/googletest
build_targets core_test harness_test
ctest --test-dir "$build" --output-on-failure --no-tests=error -R '^(core|harness)_test$'
