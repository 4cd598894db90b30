wsfuzz_add_layer(monitors USES wsfuzz_trace TESTS_USE wsfuzz_test_support)
if(TARGET monitors_test)
  target_sources(monitors_test PRIVATE tests/made_trace.cc)
endif()
