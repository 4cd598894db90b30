if(WSFUZZ_GOOGLETEST_SOURCE)
  set(BUILD_GMOCK ON CACHE BOOL "")
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${WSFUZZ_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
  target_compile_options(gtest PRIVATE -O0)
  target_compile_options(gtest_main PRIVATE -O0)
else()
  find_package(GTest REQUIRED)
endif()

# One GoogleTest program, run by CTest as one test.
function(wsfuzz_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE
    ${arg_LIBRARIES} GTest::gtest_main wsfuzz_warnings wsfuzz_sanitizers)
  wsfuzz_compile_together(${name})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()
