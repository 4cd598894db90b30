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
if(WSFUZZ_SANITIZERS MATCHES memory)
  # A loaded endpoint's coverage needs it, and MSan's link does not export it.
  target_link_options(wsfuzz_sanitizers INTERFACE
    LINKER:--export-dynamic-symbol=__sancov_lowest_stack)
endif()

# Coverage goes on the code under test and on the model. On the harness it
# would mostly cost time, as would tracing the model's comparisons.
if(WSFUZZ_LIB_FUZZING_ENGINE)
  # OSS-Fuzz chooses the instrumentation. Its flag for libFuzzer is moved to
  # those parts; AFL++'s compiler needs none, and instruments everything.
  set(guidance -fsanitize=fuzzer-no-link)
  if(CMAKE_CXX_FLAGS MATCHES "(^| )${guidance}( |$)")
    string(REPLACE ${guidance} "" CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS}")
    set(WSFUZZ_COVERAGE_FLAGS ${guidance})
    set(WSFUZZ_MODEL_COVERAGE_FLAGS
        ${guidance} -fno-sanitize-coverage=trace-cmp)
  endif()
  separate_arguments(WSFUZZ_ENGINE_LIBRARIES UNIX_COMMAND
                     "${WSFUZZ_LIB_FUZZING_ENGINE}")
elseif(WSFUZZ_ENGINE STREQUAL "afl")
  # AFL++'s runtime serves clang's own instrumentation: guards for its map, and
  # comparisons for CMPLOG. So one program does for both.
  set(WSFUZZ_COVERAGE_FLAGS -fsanitize-coverage=trace-pc-guard,trace-cmp)
  set(WSFUZZ_MODEL_COVERAGE_FLAGS -fsanitize-coverage=trace-pc-guard)
  find_file(WSFUZZ_AFL_DRIVER libAFLDriver.a REQUIRED
            PATHS ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES lib/afl)
  cmake_path(REPLACE_FILENAME WSFUZZ_AFL_DRIVER afl-compiler-rt.o
             OUTPUT_VARIABLE afl_runtime)
  set(WSFUZZ_ENGINE_LIBRARIES ${WSFUZZ_AFL_DRIVER} ${afl_runtime})
  # For tools/command/fuzzing/afl_version.cc. The driver is in PREFIX/lib/afl.
  cmake_path(GET WSFUZZ_AFL_DRIVER PARENT_PATH afl_folder)
  execute_process(COMMAND ${afl_folder}/../../bin/afl-fuzz -h
                  OUTPUT_VARIABLE afl_help ERROR_QUIET)
  string(REGEX MATCH "afl-fuzz[+][+][0-9.]+[a-z]" afl_version "${afl_help}")
  file(WRITE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/afl-version "${afl_version}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${afl_runtime})
else()
  set(WSFUZZ_COVERAGE_FLAGS -fsanitize=fuzzer-no-link)
  # Most of the model's edges only count references, so it gets blocks alone.
  set(WSFUZZ_MODEL_COVERAGE_FLAGS
      -fsanitize-coverage=bb,inline-8bit-counters,pc-table)
  set(WSFUZZ_ENGINE_LIBRARIES -fsanitize=fuzzer)
  if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_SANITIZERS MATCHES memory)
    include(${CMAKE_CURRENT_LIST_DIR}/sealed_libfuzzer.cmake)
    wsfuzz_seal_libfuzzer(WSFUZZ_ENGINE_LIBRARIES)
  endif()
endif()
if(WSFUZZ_SOURCE_COVERAGE)
  # `wsfuzz coverage` measures the core in the player, which has no engine.
  set(WSFUZZ_COVERAGE_FLAGS -fprofile-instr-generate -fcoverage-mapping
      "SHELL:-mllvm -runtime-counter-relocation")
  target_link_options(wsfuzz_sanitizers INTERFACE -fprofile-instr-generate)
endif()

# Parsing the standard headers is most of the work of compiling a short file.
# So the files of such a target are compiled as one.
function(wsfuzz_compile_together target)
  if(NOT CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES
      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 28)
  endif()
endfunction()
