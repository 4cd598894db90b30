foreach(test mutants_test mutants_as_libraries_test)
  wsfuzz_add_test(${test} SOURCES ${test}.cc
                  LIBRARIES wsfuzz_harness wsfuzz_mutator)
  target_compile_options(${test} PRIVATE -O0)
  target_compile_definitions(${test} PRIVATE
    WSFUZZ_MUTANT_SOURCES="${PROJECT_SOURCE_DIR}/fuzz/mutants"
    WSFUZZ_MUTANT_LIBRARIES="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(${test} PROPERTIES LABELS slow)
endforeach()
