# These tests call the command as a user does. It builds the fuzz targets and
# the mutants that they name.
add_executable(command_test command_line_test.cc model_setup_test.cc support.cc)
target_link_libraries(command_test PRIVATE
  wsfuzz_command GTest::gmock GTest::gtest_main wsfuzz_warnings)
target_compile_definitions(command_test PRIVATE
  WSFUZZ_COMMAND="$<TARGET_FILE:wsfuzz>")
target_compile_options(command_test PRIVATE -O0)
add_dependencies(command_test wsfuzz)
wsfuzz_compile_together(command_test)

# Most of them wait on one child process, so several shards run side by side.
foreach(shard 0 1 2)
  add_test(NAME command_test_${shard} COMMAND command_test --gtest_brief=1)
  set_tests_properties(command_test_${shard} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=3;GTEST_SHARD_INDEX=${shard}")
endforeach()

add_subdirectory(compatibility)
add_subdirectory(fuzzing)
add_subdirectory(libraries)
add_subdirectory(measuring)
add_subdirectory(scenarios)
add_subdirectory(sockets)
