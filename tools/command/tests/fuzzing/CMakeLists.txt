target_sources(command_test PRIVATE
  peer_test.cc
  prune_test.cc
  report_test.cc
  run_test.cc
  survival_test.cc)
