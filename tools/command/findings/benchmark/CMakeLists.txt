add_executable(findings_benchmark EXCLUDE_FROM_ALL
  burial.cc
  cost.cc
  main.cc
  minimizers.cc
  triage.cc)
target_link_libraries(findings_benchmark PRIVATE
  wsfuzz_command wsfuzz_mutator wsfuzz_warnings)
target_compile_definitions(findings_benchmark PRIVATE
  WSFUZZ_COMMAND="$<TARGET_FILE:wsfuzz>")
add_dependencies(findings_benchmark wsfuzz)
wsfuzz_compile_together(findings_benchmark)
