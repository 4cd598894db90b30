target_sources(wsfuzz PRIVATE flags.cc)
target_sources(wsfuzz_command PRIVATE
  check.cc
  conformance.cc
  init.cc)
