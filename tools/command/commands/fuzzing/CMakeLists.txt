target_sources(wsfuzz PRIVATE flags.cc)
target_sources(wsfuzz_command PRIVATE
  prune.cc
  report.cc
  run.cc)
