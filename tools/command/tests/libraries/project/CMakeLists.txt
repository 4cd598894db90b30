# A user's project, for instrument_test.cc.
cmake_minimum_required(VERSION 3.22)
project(fuzzing LANGUAGES C)
include(../../../../../fuzz/endpoints/wsfuzz_adapter.cmake)

foreach(kind SHARED STATIC)
  add_subdirectory(library ${kind}_library EXCLUDE_FROM_ALL)
  wsfuzz_add_adapter(${kind} SOURCES adapter.c ENGINES libfuzzer
                     INSTRUMENT Socket::${kind} second_${kind})
  target_compile_definitions(${kind}_libfuzzer PRIVATE ADDED_LATER)
endforeach()
