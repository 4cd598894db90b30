add_library(wsfuzz_test_support STATIC support.cc)
target_link_libraries(wsfuzz_test_support
  PUBLIC wsfuzz_scenario GTest::gtest PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
target_compile_options(wsfuzz_test_support PUBLIC -O0)
