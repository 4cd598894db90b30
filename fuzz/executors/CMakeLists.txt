wsfuzz_add_layer(executors USES wsfuzz_ipc wsfuzz_endpoint_interface
                 TESTS_USE wsfuzz_test_support)
target_compile_definitions(wsfuzz_executors PUBLIC
  WSFUZZ_ENGINE_AFL=$<STREQUAL:${WSFUZZ_ENGINE},afl>)

# See the end of meter.cc. Another project's engine brings its own hooks.
if(NOT WSFUZZ_LIB_FUZZING_ENGINE)
  target_compile_definitions(wsfuzz_executors PRIVATE WSFUZZ_WRAPS_COMPARISONS)
  target_link_options(wsfuzz_executors INTERFACE
    LINKER:--wrap=__sanitizer_cov_trace_cmp4,--wrap=__sanitizer_cov_trace_cmp8)
endif()
