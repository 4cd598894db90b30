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
  LIBRARIES wsfuzz_library_monitors wsfuzz_test_support SOURCES
  monitors/tests/library_monitors_test.cc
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
  targets/tests/free_endpoint.cc
  targets/tests/library_test.cc
  targets/tests/mutants_as_libraries_test.cc
  targets/tests/seeds_test.cc
  targets/tests/violation_test.cc)
target_compile_definitions(harness_test PRIVATE
  WSFUZZ_SEEDS="${PROJECT_SOURCE_DIR}/seeds"
  WSFUZZ_DICTIONARIES="${PROJECT_SOURCE_DIR}/dictionaries"
  WSFUZZ_MUTANT_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/mutants"
  WSFUZZ_MUTANT_LIBRARIES="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
set_tests_properties(harness_test PROPERTIES
  ENVIRONMENT GTEST_FILTER=-MutantsAsLibraries.*)
add_test(NAME mutants_as_libraries_test
  COMMAND harness_test --gtest_filter=MutantsAsLibraries.*)
set_tests_properties(mutants_as_libraries_test PROPERTIES LABELS slow)

# For fuzzing the judge itself.
wsfuzz_add_adapter(free_endpoint EXCLUDE_FROM_ALL
  SOURCES targets/tests/free_adapter.cc targets/tests/free_endpoint.cc
          endpoints/abilities.cc
  LIBRARIES wsfuzz_scenario wsfuzz_warnings
  ENGINES ${WSFUZZ_ENGINE} SANITIZERS "${WSFUZZ_SANITIZERS}")

# So that the starter's files are linted.
set(starter ${PROJECT_SOURCE_DIR}/tools/starter/files)
add_library(starter OBJECT EXCLUDE_FROM_ALL
  ${starter}/adapter.cc ${starter}/example/example_socket.cc)
target_include_directories(starter PRIVATE ${starter}/example)
target_link_libraries(starter PRIVATE wsfuzz::endpoint wsfuzz_warnings)
