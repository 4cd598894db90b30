#!/usr/bin/env bash
# A build.sh that makes one sound target, and one for each fault that `check` is
# to see. All but the sound one are there to be refused.
set -euo pipefail
read -r -a flags <<<"$CXXFLAGS"
cd "$WORK"

cat >target.cc <<END
extern "C" int access(const char*, int);
static volatile int cells[4096];
#define STEP if (size > __COUNTER__) cells[data[0] + __COUNTER__] += data[size - 1];
#define STEPS STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP
extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, unsigned long size) {
  FAULT;
  STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS STEPS
  return 0;
}
END
printf seed >seed

# Usage: compile NAME FAULT [FLAG...]
compile() { "$CXX" "${flags[@]}" -O0 -c target.cc -o "$1.o" "-DFAULT=$2" "${@:3}"; }

# Usage: link NAME INPUT...
link() {
  "$CXX" "${flags[@]}" "${@:2}" -o "$OUT/$1"
  zip --quiet "$OUT/$1_seed_corpus.zip" seed
}

compile sound ""
link sound sound.o "$LIB_FUZZING_ENGINE"

compile baked_path "if (access(\"$WORK/seed\", 0)) __builtin_trap()"
link baked_path baked_path.o "$LIB_FUZZING_ENGINE"

"$CXX" -shared -x c++ /dev/null -o libforeign.so
link foreign_library sound.o "$LIB_FUZZING_ENGINE" -L. -lforeign "-Wl,-rpath,$WORK"

compile misbuilt "return 0" -fno-sanitize=address
"$CXX" -c target.cc -o extra.o -DFAULT= -DLLVMFuzzerTestOneInput=Extra -fsanitize=undefined
link misbuilt misbuilt.o extra.o "$LIB_FUZZING_ENGINE"

"$CXX" -c -x c++ - -o main.o <<<'int main() {}'
link no_engine sound.o main.o

printf '#!/bin/sh\n# LLVMFuzzerTestOneInput\n' >"$OUT/stray.sh"
chmod +x "$OUT/stray.sh"
