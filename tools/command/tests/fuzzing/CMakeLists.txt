target_sources(command_test PRIVATE
  afl_version_test.cc
  peer_test.cc
  prune_test.cc
  report_test.cc
  run_test.cc
  survival_test.cc)
