target_sources(wsfuzz_command PRIVATE
  reproducer.cc
  scenario_file.cc
  trace_json.cc)
