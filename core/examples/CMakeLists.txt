add_executable(core_echo_example echo.cc)
target_link_libraries(core_echo_example PRIVATE
  wsfuzz::core wsfuzz_warnings wsfuzz_sanitizers)
add_test(NAME core_echo_example COMMAND core_echo_example)
set_tests_properties(core_echo_example PROPERTIES
  PASS_REGULAR_EXPRESSION "^Hello, world \\(closed with 1000\\)\n$")

add_executable(core_compress_example compress.cc)
target_link_libraries(core_compress_example PRIVATE
  wsfuzz::zlib wsfuzz_warnings wsfuzz_sanitizers)
add_test(NAME core_compress_example COMMAND core_compress_example)
set_tests_properties(core_compress_example PROPERTIES PASS_REGULAR_EXPRESSION
  "^10000 bytes arrived in a frame of [0-9][0-9]\n$")
