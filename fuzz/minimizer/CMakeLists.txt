wsfuzz_add_harness_library(wsfuzz_minimizer LIBRARIES wsfuzz_scenario SOURCES
  contents.cc
  draft.cc
  minimize.cc
  search.cc
  structure.cc)

if(WSFUZZ_BUILD_FUZZERS AND WSFUZZ_BUILD_TESTS)
  wsfuzz_add_test(minimizer_test
    SOURCES tests/minimizer_test.cc
    LIBRARIES wsfuzz_minimizer wsfuzz_test_support)
endif()
