cmake_minimum_required(VERSION 3.22)
project(wsfuzz VERSION 0.1.0 LANGUAGES C CXX)

# With every option off this builds the core alone, with any C++20 compiler.
option(WSFUZZ_BUILD_FUZZERS "Build the fuzz targets and the player (clang)" OFF)
option(WSFUZZ_BUILD_COMMAND "Build the wsfuzz command" OFF)
option(WSFUZZ_BUILD_BENCHMARKS "Build the benchmark against the peers" OFF)
option(WSFUZZ_BUILD_TESTS "Build the tests of whatever else is built" OFF)
option(WSFUZZ_MODEL "Link the Lean model into the fuzz targets" ON)
option(WSFUZZ_SOURCE_COVERAGE "Record the core's coverage for llvm-cov" OFF)
option(WSFUZZ_WERROR "Treat warnings as errors" OFF)
set(WSFUZZ_ENGINE libfuzzer CACHE STRING "libfuzzer or afl")
set(WSFUZZ_SANITIZERS "" CACHE STRING "The value of -fsanitize=, if any")
set(WSFUZZ_GOOGLETEST_SOURCE "" CACHE PATH
    "Build GoogleTest from this source, where no library fits the target")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(tools/cmake/flags.cmake)
if(WSFUZZ_BUILD_TESTS)
  enable_testing()
  include(tools/cmake/testing.cmake)
endif()

add_library(wsfuzz_endpoint_interface INTERFACE)
target_include_directories(wsfuzz_endpoint_interface
                           INTERFACE fuzz/endpoints/include)

add_subdirectory(core)
if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_MODEL)
  add_subdirectory(lean-model)
endif()
if(WSFUZZ_BUILD_FUZZERS OR WSFUZZ_BUILD_COMMAND)
  add_subdirectory(fuzz)
endif()
if(WSFUZZ_BUILD_COMMAND)
  add_subdirectory(tools/command)
endif()
