add_library(wsfuzz_library_mutants STATIC library_mutants.cc)
target_link_libraries(wsfuzz_library_mutants
  PUBLIC wsfuzz_harness_fast wsfuzz_mutator_fast
  PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
target_compile_options(wsfuzz_library_mutants PRIVATE -O0)
target_compile_definitions(wsfuzz_library_mutants PUBLIC
  WSFUZZ_MUTANT_SOURCES="${PROJECT_SOURCE_DIR}/fuzz/mutants"
  WSFUZZ_MUTANT_LIBRARIES="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

foreach(test mutants_test mutants_as_libraries_test agreement_test)
  wsfuzz_add_test(${test} SOURCES ${test}.cc LIBRARIES wsfuzz_library_mutants)
  target_link_libraries(${test} PRIVATE GTest::gmock)
  target_compile_options(${test} PRIVATE -O0)
  set_tests_properties(${test} PROPERTIES LABELS slow)
endforeach()

target_sources(mutants_test PRIVATE scale_test.cc)
add_dependencies(mutants_test starter)
target_compile_definitions(mutants_test PRIVATE
  WSFUZZ_STARTER="$<TARGET_FILE:starter_${WSFUZZ_ENGINE}>")

# It needs the peers, and the oracle: Lake's, or that of $WSFUZZ_ORACLE.
target_sources(agreement_test PRIVATE
  handshake_agreement_test.cc oracle.cc turn_log.cc)
target_link_libraries(agreement_test PRIVATE wsfuzz_free_endpoint)
target_compile_definitions(agreement_test PRIVATE
  WSFUZZ_ADAPTERS="${CMAKE_BINARY_DIR}/adapters"
  WSFUZZ_LAKES_ORACLE="${PROJECT_SOURCE_DIR}/lean-model/.lake/build/bin/oracle")
set_tests_properties(agreement_test PROPERTIES LABELS oracle)

# For by_url_test.
add_executable(mutant_echo EXCLUDE_FROM_ALL echo.cc)
target_link_libraries(mutant_echo PRIVATE
  wsfuzz_harness_fast wsfuzz_warnings wsfuzz_sanitizers)
