wsfuzz_add_harness_library(wsfuzz_mutator LIBRARIES wsfuzz_scenario SOURCES
  breaches.cc
  generate.cc
  mutations.cc
  mutator.cc
  ordering.cc
  payloads.cc
  surroundings.cc
  traffic.cc
  values.cc
  workpiece.cc)

if(WSFUZZ_BUILD_COMMAND)
  # afl-fuzz loads it, so it belongs with the programs that have no sanitizer.
  add_library(wsfuzz_afl_mutator MODULE afl_mutator.cc)
  target_link_libraries(wsfuzz_afl_mutator PRIVATE
    wsfuzz_mutator wsfuzz_warnings)
  set_target_properties(wsfuzz_afl_mutator PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_BUILD_TESTS)
  wsfuzz_add_test(mutator_test
    SOURCES tests/mutator_test.cc
    LIBRARIES wsfuzz_mutator wsfuzz_harness wsfuzz_test_support)
endif()
