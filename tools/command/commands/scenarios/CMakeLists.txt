target_sources(wsfuzz PRIVATE flags.cc)
target_sources(wsfuzz_command PRIVATE
  convert.cc
  import.cc
  minimize.cc
  regress.cc
  replay.cc
  triage.cc)
