target_sources(wsfuzz PRIVATE flags.cc)
target_sources(wsfuzz_command PRIVATE
  bench.cc
  coverage.cc
  hunt.cc
  mutants.cc
  properties.cc)
