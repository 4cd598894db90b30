target_sources(command_test PRIVATE
  bug_report_test.cc
  convert_test.cc
  import_test.cc
  minimize_test.cc
  regress_test.cc
  replay_test.cc
  crash_signature_test.cc
  triage_test.cc)

# What it takes to build the cases that `regress --gtest` prints.
add_dependencies(command_test wsfuzz_core)
target_compile_definitions(command_test PRIVATE
  WSFUZZ_COMPILER="${CMAKE_CXX_COMPILER}"
  WSFUZZ_CORE_LIBRARY="$<TARGET_FILE:wsfuzz_core>"
  WSFUZZ_GTEST_LIBRARY="$<TARGET_FILE:GTest::gtest>"
  WSFUZZ_GTEST_MAIN_LIBRARY="$<TARGET_FILE:GTest::gtest_main>")
