# These tests mostly wait for timers, so they run beside the others. Every
# address in them is a loopback one, but for url_test.cc, which starts nothing.
add_executable(socket_test ../support.cc handshake_test.cc judging_test.cc
               lifetime_test.cc mistakes_test.cc url_test.cc workflow_test.cc)
target_link_libraries(socket_test PRIVATE
  wsfuzz_command GTest::gmock GTest::gtest_main wsfuzz_warnings)
target_compile_definitions(socket_test PRIVATE
  WSFUZZ_COMMAND="$<TARGET_FILE:wsfuzz>")
target_compile_options(socket_test PRIVATE -O0)
add_dependencies(socket_test wsfuzz wsfuzz_player)
wsfuzz_compile_together(socket_test)
add_test(NAME socket_test COMMAND socket_test --gtest_brief=1)
