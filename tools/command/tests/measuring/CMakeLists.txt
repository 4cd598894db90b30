target_sources(command_test PRIVATE mutants_test.cc properties_test.cc)
