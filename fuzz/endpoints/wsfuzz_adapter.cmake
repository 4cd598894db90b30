# wsfuzz_add_adapter(NAME SOURCES file... [LIBRARIES library...]
#                    [INSTRUMENT target...] [ENGINES libfuzzer|afl...]
#                    [SANITIZERS list] [WAIVERS file] [REGRESSIONS folder]
#                    [EXCLUDE_FROM_ALL])
#
# Builds adapters/NAME/ENGINE.so in the build folder, for each engine. Target
# NAME builds them all, and NAME_ENGINE one. NAME_coverage builds the
# coverage.so that `wsfuzz coverage` takes, and only when it is asked for.
#
# SOURCES get the engine's coverage and the sanitizers, by default
# address,undefined. So do the sources of the library targets in INSTRUMENT,
# which are compiled again for each engine. LIBRARIES are linked as they are.
#
# `wsfuzz regress` stores findings in the folder REGRESSIONS, and the test
# NAME_regressions plays them with the program that WSFUZZ_COMMAND names.

# The linter does not know cmake_path.
# cmake-lint: disable=E1120,E1126

cmake_policy(VERSION 3.22)
include(${CMAKE_CURRENT_LIST_DIR}/wsfuzz_instrument.cmake)

# Adds the target NAME_KIND, which makes KIND.so with these options of the
# compiler. It reads the arguments of wsfuzz_add_adapter.
function(wsfuzz_add_module name kind)
  set(module ${name}_${kind})
  add_library(${module} MODULE)
  set_target_properties(${module} PROPERTIES
    PREFIX "" OUTPUT_NAME ${kind} EXCLUDE_FROM_ALL ${arg_EXCLUDE_FROM_ALL}
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/adapters/${name})
  target_link_libraries(${module} PRIVATE ${arg_LIBRARIES})
  if(TARGET wsfuzz::endpoint)
    target_link_libraries(${module} PRIVATE wsfuzz::endpoint)
  else()
    target_include_directories(${module} PRIVATE
      ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/include)
  endif()
  # The library's own symbols must win over any like-named in the harness.
  target_link_options(${module} PRIVATE LINKER:-Bsymbolic-functions)
  target_compile_options(${module} PRIVATE ${ARGN})
  if(arg_INSTRUMENT)
    wsfuzz_instrument(${module} "${arg_SOURCES}" "${arg_INSTRUMENT}")
  else()
    target_sources(${module} PRIVATE ${arg_SOURCES})
  endif()
endfunction()

function(wsfuzz_add_engine name engine)
  set(coverage_libfuzzer -fsanitize=fuzzer-no-link)
  set(coverage_afl -fsanitize-coverage=trace-pc-guard,trace-cmp)
  if(NOT DEFINED coverage_${engine})
    message(FATAL_ERROR "The engines are libfuzzer and afl, not ${engine}")
  endif()
  set(module ${name}_${engine})
  wsfuzz_add_module(${name} ${engine} ${coverage_${engine}}
    $<$<CONFIG:>:-O1> -gline-tables-only -fno-omit-frame-pointer)
  add_dependencies(${name} ${module})
  if(arg_SANITIZERS)
    target_compile_options(${module} PRIVATE
      -fsanitize=${arg_SANITIZERS} -fno-sanitize-recover=all)
    target_link_options(${module} PRIVATE -fsanitize=${arg_SANITIZERS})
  endif()
  # Clang 17 changed how this check calls the sanitizer's runtime. That is the
  # fuzzer's, which another clang may have built.
  if(arg_SANITIZERS AND NOT arg_SANITIZERS MATCHES function)
    target_compile_options(${module} PRIVATE -fno-sanitize=function)
  endif()
  if(arg_WAIVERS)
    cmake_path(ABSOLUTE_PATH arg_WAIVERS)
    target_compile_definitions(${module} PRIVATE
      WSFUZZ_WAIVERS_FILE="${arg_WAIVERS}")
    set_property(SOURCE ${arg_SOURCES} APPEND PROPERTY
                 OBJECT_DEPENDS ${arg_WAIVERS})
  endif()
endfunction()

function(wsfuzz_add_coverage name)
  set(arg_EXCLUDE_FROM_ALL TRUE)
  # The counters then live in the profile's file, so a crash loses none.
  wsfuzz_add_module(${name} coverage -O0 -fprofile-instr-generate
    -fcoverage-mapping "SHELL:-mllvm -runtime-counter-relocation")
  target_link_options(${name}_coverage PRIVATE -fprofile-instr-generate)
endfunction()

function(wsfuzz_add_regressions name folder)
  if(NOT libfuzzer IN_LIST arg_ENGINES)
    message(FATAL_ERROR "REGRESSIONS needs libfuzzer among the ENGINES")
  endif()
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  set(adapter ${CMAKE_BINARY_DIR}/adapters/${name})
  # `wsfuzz regress` follows this link, from whichever folder it is called.
  file(MAKE_DIRECTORY ${adapter})
  file(CREATE_LINK ${folder} ${adapter}/regressions SYMBOLIC)

  find_program(WSFUZZ_COMMAND wsfuzz HINTS ${wsfuzz_DIR}/../../../bin)
  if(NOT WSFUZZ_COMMAND)
    message(WARNING "The test ${name}_regressions will fail, as wsfuzz is not "
                    "on the PATH. Name it with -DWSFUZZ_COMMAND=FILE.")
  endif()
  set(sanitizer address)
  if(arg_SANITIZERS MATCHES memory)
    set(sanitizer memory)
  endif()
  # A finding that was kept must fail the test, even if it breaks no MUST.
  add_test(NAME ${name}_regressions
           COMMAND ${WSFUZZ_COMMAND} check --strict --sanitizer ${sanitizer}
                   --impl $<TARGET_FILE_DIR:${name}_libfuzzer> --seeds ${folder}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name}_regressions PROPERTIES
    SKIP_REGULAR_EXPRESSION ": it holds no scenario yet")
endfunction()

function(wsfuzz_add_adapter name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EXCLUDE_FROM_ALL"
    "SANITIZERS;WAIVERS;REGRESSIONS" "SOURCES;LIBRARIES;INSTRUMENT;ENGINES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "Expected wsfuzz_add_adapter(NAME SOURCES file...)")
  endif()
  if(NOT "${CMAKE_C_COMPILER_ID}${CMAKE_CXX_COMPILER_ID}" MATCHES "^(Clang)+$")
    message(FATAL_ERROR "An adapter needs clang: set CC=clang CXX=clang++")
  endif()
  if(NOT arg_ENGINES)
    set(arg_ENGINES libfuzzer afl)
  endif()
  if(NOT "SANITIZERS" IN_LIST ARGN)
    set(arg_SANITIZERS address,undefined)
  endif()

  add_custom_target(${name} COMMENT "Built the adapter ${name}")
  foreach(engine IN LISTS arg_ENGINES)
    wsfuzz_add_engine(${name} ${engine})
  endforeach()
  wsfuzz_add_coverage(${name})
  if(arg_REGRESSIONS)
    wsfuzz_add_regressions(${name} ${arg_REGRESSIONS})
  endif()
endfunction()
