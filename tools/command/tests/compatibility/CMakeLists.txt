target_sources(command_test PRIVATE release_test.cc)

add_executable(release_1_program release-1/echo.cc)
target_link_libraries(release_1_program PRIVATE wsfuzz::core)
add_test(NAME release_1_program COMMAND release_1_program)
set_tests_properties(release_1_program PROPERTIES
  PASS_REGULAR_EXPRESSION "^Hello, world \\(closed with 1000\\)\n$")
