wsfuzz_add_layer(scenario USES wsfuzz_protocol TESTS_USE wsfuzz_test_support)
if(TARGET scenario_test)
  add_subdirectory(tests)
endif()
