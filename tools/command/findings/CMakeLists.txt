target_sources(wsfuzz_command PRIVATE
  gtest_case.cc
  input_file.cc
  reproducer.cc
  scenario_file.cc
  trace_json.cc)
add_subdirectory(benchmark)
