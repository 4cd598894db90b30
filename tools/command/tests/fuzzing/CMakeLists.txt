target_sources(command_test PRIVATE)
