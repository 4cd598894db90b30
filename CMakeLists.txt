cmake_minimum_required(VERSION 3.22)
project(wsfuzz VERSION 0.1.0 LANGUAGES CXX)

add_library(wsfuzz_endpoint_interface INTERFACE)
add_library(wsfuzz::endpoint ALIAS wsfuzz_endpoint_interface)
target_include_directories(wsfuzz_endpoint_interface INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/fuzz/endpoints/include>)

# Another project gets the library and nothing else, unless it asks.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT WSFUZZ_BUILD_FUZZERS)
  add_subdirectory(core)
  if(WSFUZZ_INSTALL)
    include(tools/package/library.cmake)
  endif()
  return()
endif()

# With every option off this builds the core alone, with any C++20 compiler.
option(WSFUZZ_BUILD_FUZZERS "Build the fuzz targets and the player (clang)" OFF)
option(WSFUZZ_BUILD_COMMAND "Build the wsfuzz command" OFF)
option(WSFUZZ_BUILD_BENCHMARKS "Build the benchmark against the peers" OFF)
option(WSFUZZ_BUILD_PACKAGE "Install and package the whole suite" OFF)
option(WSFUZZ_BUILD_TESTS "Build the tests of whatever else is built" OFF)
option(WSFUZZ_MODEL "Link the Lean model into the fuzz targets" ON)
option(WSFUZZ_SOURCE_COVERAGE "Record the core's coverage for llvm-cov" OFF)
option(WSFUZZ_WERROR "Treat warnings as errors" OFF)
set(WSFUZZ_ENGINE libfuzzer CACHE STRING "libfuzzer or afl")
set(WSFUZZ_LIB_FUZZING_ENGINE "" CACHE STRING
    "Link this engine, and take all instrumentation from the compiler's flags")
set(WSFUZZ_SANITIZERS "" CACHE STRING "The value of -fsanitize=, if any")
set(WSFUZZ_GOOGLETEST_SOURCE "" CACHE PATH
    "Build GoogleTest from this source, where no library fits the target")

if(WSFUZZ_BUILD_FUZZERS OR WSFUZZ_BUILD_COMMAND OR WSFUZZ_BUILD_BENCHMARKS)
  enable_language(C)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(tools/cmake/flags.cmake)
if(WSFUZZ_BUILD_TESTS)
  enable_testing()
  include(tools/cmake/testing.cmake)
endif()

add_subdirectory(core)
if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_MODEL)
  add_subdirectory(lean-model)
endif()
if(WSFUZZ_BUILD_FUZZERS OR WSFUZZ_BUILD_COMMAND)
  add_subdirectory(fuzz)
  add_subdirectory(tools/oss-fuzz)
endif()
if(WSFUZZ_BUILD_COMMAND)
  add_subdirectory(tools/command)
  add_subdirectory(tools/starter)
endif()

if(NOT WSFUZZ_BUILD_FUZZERS)
  # A core that is instrumented for fuzzing would link into nobody's program.
  include(tools/package/library.cmake)
endif()
if(WSFUZZ_BUILD_PACKAGE)
  include(tools/package/suite.cmake)
  include(tools/package/archives.cmake)
endif()
