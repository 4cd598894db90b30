wsfuzz_add_layer(mutator USES wsfuzz_scenario PROGRAMS afl_mutator.cc
                 TESTS_USE wsfuzz_monitors wsfuzz_test_support)

if(WSFUZZ_BUILD_COMMAND)
  # afl-fuzz loads it, so it belongs with the programs that have no sanitizer.
  add_library(wsfuzz_afl_mutator MODULE afl_mutator.cc)
  target_link_libraries(wsfuzz_afl_mutator PRIVATE
    wsfuzz_mutator wsfuzz_warnings)
  set_target_properties(wsfuzz_afl_mutator PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
