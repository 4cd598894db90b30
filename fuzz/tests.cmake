# The harness's tests. Their sources stand beside what they test.

add_library(wsfuzz_test_support STATIC scenario/tests/support.cc)
target_link_libraries(wsfuzz_test_support
  PUBLIC wsfuzz_scenario GTest::gtest PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
# Optimizing GoogleTest's macros costs more time than it saves.
target_compile_options(wsfuzz_test_support PUBLIC -O0)

wsfuzz_add_test(scenario_test LIBRARIES wsfuzz_test_support SOURCES
  scenario/tests/engine_form_test.cc
  scenario/tests/engine_golden_test.cc
  scenario/tests/expansion_test.cc
  scenario/tests/frame_codec_test.cc
  scenario/tests/text_form_test.cc
  scenario/tests/unicode_test.cc)

wsfuzz_add_test(monitors_test
  LIBRARIES wsfuzz_monitors wsfuzz_test_support SOURCES
  monitors/tests/made_trace.cc
  monitors/tests/monitors_test.cc
  monitors/tests/reading_test.cc
  monitors/tests/variants_test.cc
  monitors/tests/verdict_test.cc)

wsfuzz_add_test(harness_test
  LIBRARIES wsfuzz_harness wsfuzz_mutator wsfuzz_test_support SOURCES
  endpoints/tests/session_test.cc
  player/tests/player_test.cc
  targets/tests/differential_test.cc
  targets/tests/examine_test.cc
  targets/tests/seeds_test.cc)
target_compile_definitions(harness_test PRIVATE
  WSFUZZ_SEEDS="${PROJECT_SOURCE_DIR}/seeds"
  WSFUZZ_DICTIONARIES="${PROJECT_SOURCE_DIR}/dictionaries")
