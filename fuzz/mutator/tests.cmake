wsfuzz_add_test(mutator_test
  SOURCES mutator/tests/mutator_test.cc
  LIBRARIES wsfuzz_mutator wsfuzz_harness wsfuzz_test_support)
