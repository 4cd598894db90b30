# The warning, sanitizer and coverage flags that targets opt into.

add_library(wsfuzz_warnings INTERFACE)
target_compile_options(wsfuzz_warnings INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion
  # Designated initializers leave fields out on purpose.
  -Wno-missing-field-initializers
  $<$<BOOL:${WSFUZZ_WERROR}>:-Werror>)

add_library(wsfuzz_sanitizers INTERFACE)
if(WSFUZZ_SANITIZERS)
  target_compile_options(wsfuzz_sanitizers INTERFACE
    -fsanitize=${WSFUZZ_SANITIZERS} -fno-sanitize-recover=all
    -fno-omit-frame-pointer -gline-tables-only)
  target_link_options(wsfuzz_sanitizers INTERFACE
    -fsanitize=${WSFUZZ_SANITIZERS})
endif()

# Coverage goes on the code under test and on the model. On the harness it
# would mostly cost time, as would tracing the model's comparisons.
if(WSFUZZ_ENGINE STREQUAL "afl")
  # AFL++'s runtime serves clang's own instrumentation: guards for its map, and
  # comparisons for CMPLOG. So one program does for both.
  set(WSFUZZ_COVERAGE_FLAGS -fsanitize-coverage=trace-pc-guard,trace-cmp)
  set(WSFUZZ_MODEL_COVERAGE_FLAGS -fsanitize-coverage=trace-pc-guard)
  find_file(WSFUZZ_AFL_DRIVER libAFLDriver.a REQUIRED
            PATHS ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES lib/afl)
  cmake_path(REPLACE_FILENAME WSFUZZ_AFL_DRIVER afl-compiler-rt.o
             OUTPUT_VARIABLE afl_runtime)
  set(WSFUZZ_ENGINE_LIBRARIES ${WSFUZZ_AFL_DRIVER} ${afl_runtime})
else()
  set(WSFUZZ_COVERAGE_FLAGS -fsanitize=fuzzer-no-link)
  set(WSFUZZ_MODEL_COVERAGE_FLAGS
      -fsanitize-coverage=inline-8bit-counters,pc-table)
  set(WSFUZZ_ENGINE_LIBRARIES -fsanitize=fuzzer)
endif()
