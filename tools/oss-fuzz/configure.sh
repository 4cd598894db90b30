# shellcheck shell=bash
# Turns OSS-Fuzz's variables into a CMake build folder. Needs $root.

: "${CC:?}" "${CXX:?}" "${LIB_FUZZING_ENGINE:?}" "${WORK:?}"
: "${FUZZING_ENGINE:=libfuzzer}" "${SANITIZER:=address}" "${ARCHITECTURE:=$(uname -m)}"

# OSS-Fuzz keeps $WORK from one kind of build to the next.
build=$WORK/wsfuzz-$FUZZING_ENGINE-$SANITIZER-$ARCHITECTURE

# Usage: configure [CMAKE_OPTION...]
configure() {
  # Lean's runtime is 64-bit code that MemorySanitizer cannot see into.
  local model=ON
  if [[ $SANITIZER == memory || $ARCHITECTURE == i386 ]]; then model=OFF; fi
  cmake -S "${root:?}" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE= \
    -DCMAKE_C_FLAGS="${CFLAGS:-}" -DCMAKE_CXX_FLAGS="${CXXFLAGS:-}" \
    -DWSFUZZ_BUILD_FUZZERS=ON -DWSFUZZ_MODEL=$model -DWSFUZZ_ENGINE="$FUZZING_ENGINE" \
    -DWSFUZZ_LIB_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" "$@"
}

build_targets() { cmake --build "$build" --parallel "$(nproc)" --target "$@"; }
