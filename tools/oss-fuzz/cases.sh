# shellcheck shell=bash
# The builds that `check` makes, as the variables that OSS-Fuzz would set. The
# flags are those of its base-clang and base-builder images.

all_cases=(address undefined memory coverage introspector afl libc++)
if [[ $(uname -m) == x86_64 ]]; then all_cases+=(i386); fi

# Beyond a compiler and CMake.
packages_of_every_case=(binutils googletest libgmp-dev ninja-build zip zlib1g-dev)

packages_of_case() {
  echo "${packages_of_every_case[@]}"
  echo bubblewrap clang cmake file 'libclang-rt-dev|clang' unzip
  case $1 in
    afl) echo afl++ ;;
    coverage) echo llvm ;;
    introspector) echo llvm 'binutils-gold|binutils' ;;
    i386) echo g++-multilib lib32z1-dev ;;
    libc++) echo libc++-dev libc++abi-dev ;;
  esac
}

sanitizer_flags() {
  local fatal=array-bounds,bool,builtin,enum,function,integer-divide-by-zero,null,object-size
  fatal+=,return,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound,vptr
  case $1 in
    address) echo -fsanitize=address -fsanitize-address-use-after-scope ;;
    memory) echo -fsanitize=memory -fsanitize-memory-track-origins ;;
    undefined) echo "-fsanitize=$fatal,unsigned-integer-overflow -fno-sanitize-recover=$fatal" ;;
    coverage) echo -fprofile-instr-generate -fcoverage-mapping -pthread ;;
    introspector) echo -O0 -flto -fno-inline-functions -fuse-ld=gold -Wno-unused-command-line-argument ;;
  esac
}

# OSS-Fuzz's libFuzzer has a C++ library of its own. A distribution's shares the
# program's, which neither MemorySanitizer nor libc++ can bear.
use_sealed_libfuzzer() {
  cmake -DCMAKE_CXX_COMPILER="$CXX" -DPROJECT_BINARY_DIR="$WORK" \
    -P "${root:?}/tools/cmake/sealed_libfuzzer.cmake"
  LIB_FUZZING_ENGINE=$WORK/libfuzzer.o
}

# Usage: export_variables_of_case CASE. Needs $WORK.
export_variables_of_case() {
  export FUZZING_LANGUAGE=c++ FUZZING_ENGINE=libfuzzer SANITIZER=address ARCHITECTURE
  ARCHITECTURE=$(uname -m)
  export CC=clang CXX=clang++ LIB_FUZZING_ENGINE=-fsanitize=fuzzer AFL_QUIET=1
  export CFLAGS="-O1 -fno-omit-frame-pointer -gline-tables-only"
  CFLAGS+=" -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"
  # OSS-Fuzz's toolchain has its C++ library in static form only.
  local cxx_library="-static-libstdc++ -Wno-unused-command-line-argument"

  case $1 in
    undefined | coverage | introspector) SANITIZER=$1 ;;
    memory) SANITIZER=memory && use_sealed_libfuzzer ;;
    libc++) cxx_library+=" -stdlib=libc++" && use_sealed_libfuzzer ;;
    i386) ARCHITECTURE=i386 CFLAGS="-m32 $CFLAGS" ;;
    afl)
      FUZZING_ENGINE=afl CC=afl-clang-fast CXX=afl-clang-fast++
      LIB_FUZZING_ENGINE=${AFL_PATH:-/usr/lib/afl}/libAFLDriver.a
      ;;
  esac
  CFLAGS+=" $(sanitizer_flags "$SANITIZER")"
  if [[ $1 != afl && $1 != coverage ]]; then CFLAGS+=" -fsanitize=fuzzer-no-link"; fi
  export CXXFLAGS="$CFLAGS $cxx_library" UBSAN_OPTIONS=silence_unsigned_overflow=1
}
