wsfuzz_add_layer(executors USES wsfuzz_monitors wsfuzz_endpoint_interface
                 TESTS_USE wsfuzz_test_support)
target_compile_definitions(wsfuzz_executors PUBLIC
  WSFUZZ_ENGINE_AFL=$<STREQUAL:${WSFUZZ_ENGINE},afl>)
