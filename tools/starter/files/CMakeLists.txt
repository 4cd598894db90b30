# Builds adapters/mine/, which `wsfuzz check --impl` and `wsfuzz run --impl`
# take. It needs clang. `ctest` replays what `wsfuzz regress` has kept.
cmake_minimum_required(VERSION 3.22)
project(my_fuzzing LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)
enable_testing()

# With wsfuzz installed, find_package(wsfuzz REQUIRED) does as well.
include(wsfuzz/wsfuzz_adapter.cmake)

# Put your library here, as with add_subdirectory(.. library EXCLUDE_FROM_ALL).
add_library(example STATIC EXCLUDE_FROM_ALL example/example_socket.cc)
target_include_directories(example PUBLIC example)

wsfuzz_add_adapter(mine
  SOURCES adapter.cc INSTRUMENT example WAIVERS wsfuzz.waivers
  REGRESSIONS regressions)
