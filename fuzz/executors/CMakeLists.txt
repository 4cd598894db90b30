wsfuzz_add_layer(executors USES wsfuzz_ipc wsfuzz_endpoint_interface
                 TESTS_USE wsfuzz_test_support)
target_compile_definitions(wsfuzz_executors PUBLIC
  WSFUZZ_ENGINE_AFL=$<STREQUAL:${WSFUZZ_ENGINE},afl>)

# See the end of meter.cc. Another project's engine brings its own hooks.
if(NOT WSFUZZ_LIB_FUZZING_ENGINE)
  target_compile_definitions(wsfuzz_executors PRIVATE WSFUZZ_WRAPS_COMPARISONS)
  foreach(hook cmp4 cmp8 const_cmp1 const_cmp8)
    target_link_options(wsfuzz_executors INTERFACE
      LINKER:--wrap=__sanitizer_cov_trace_${hook})
  endforeach()
endif()
# The meter copies on behalf of the code under test, which ASan must check.
set_source_files_properties(meter.cc PROPERTIES
  COMPILE_DEFINITIONS WSFUZZ_KEEPS_INTERCEPTORS SKIP_UNITY_BUILD_INCLUSION ON)
# See harness_heap.cc.
if(WSFUZZ_SANITIZERS MATCHES address)
  target_link_options(wsfuzz_executors_fast INTERFACE
    LINKER:--wrap=_Znwm,--wrap=_ZdlPvm)
  # With no sanitizer on the harness, it must notice the same memory errors.
  if(TARGET executors_test)
    wsfuzz_add_test(executors_fast_test
      SOURCES tests/session_test.cc ../scenario/tests/support.cc
      LIBRARIES wsfuzz_executors_fast)
    target_compile_options(executors_fast_test PRIVATE -O0 -fsized-deallocation)
    set_target_properties(executors_fast_test PROPERTIES
      EXPORT_COMPILE_COMMANDS OFF)
  endif()
endif()
