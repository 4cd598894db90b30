target_sources(command_test PRIVATE
  check_test.cc example_adapters_test.cc false_green_test.cc init_test.cc
  instrument_test.cc)
