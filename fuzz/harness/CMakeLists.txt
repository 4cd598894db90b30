set(model)
if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_MODEL)
  set(model wsfuzz_model)
endif()
wsfuzz_add_layer(harness PROGRAMS engine_features.cc entry.cc player.cc
  USES wsfuzz_executors wsfuzz_ipc wsfuzz_core_adapter ${CMAKE_DL_LIBS} ${model}
  TESTS_USE wsfuzz_minimizer wsfuzz_mutator wsfuzz_test_support GTest::gmock)
if(model)
  target_compile_definitions(wsfuzz_harness PUBLIC WSFUZZ_WITH_MODEL=1)
endif()

set(program_libraries wsfuzz_harness_fast wsfuzz_warnings wsfuzz_sanitizers)
add_executable(wsfuzz_player player.cc)
target_link_libraries(wsfuzz_player PRIVATE ${program_libraries})
if(NOT WSFUZZ_BUILD_FUZZERS)
  # This player waits for a socket, so it had better be quick to build.
  foreach(target wsfuzz_executors wsfuzz_harness wsfuzz_player)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
  return()
endif()

add_library(wsfuzz_engine STATIC engine_features.cc)
target_link_libraries(wsfuzz_engine PUBLIC
  ${program_libraries} wsfuzz_mutator_fast ${WSFUZZ_ENGINE_LIBRARIES})

# Each target has a dictionary. entry.cc compiles only for a name in the table.
set(dictionaries ${PROJECT_SOURCE_DIR}/dictionaries)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${dictionaries})
file(GLOB files ${dictionaries}/*.dict)
foreach(file IN LISTS files)
  cmake_path(GET file STEM target)
  add_executable(${target}_fuzzer entry.cc)
  target_compile_definitions(${target}_fuzzer PRIVATE WSFUZZ_TARGET="${target}")
  target_link_libraries(${target}_fuzzer PRIVATE wsfuzz_engine)
endforeach()

include(../endpoints/wsfuzz_adapter.cmake)
if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
