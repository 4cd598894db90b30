add_executable(findings_benchmark EXCLUDE_FROM_ALL padded_cases.cc)
target_link_libraries(findings_benchmark PRIVATE
  wsfuzz_command wsfuzz_mutator wsfuzz_warnings)
wsfuzz_compile_together(findings_benchmark)
if(WSFUZZ_BUILD_TESTS)
  set_target_properties(findings_benchmark PROPERTIES EXCLUDE_FROM_ALL OFF)
  add_test(NAME findings_benchmark COMMAND findings_benchmark rsv3-unchecked)
endif()
