wsfuzz_add_harness_library(wsfuzz_minimizer LIBRARIES wsfuzz_scenario SOURCES
  contents.cc
  draft.cc
  minimize.cc
  search.cc
  structure.cc)
