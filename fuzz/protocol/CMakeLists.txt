include(catalogue.cmake)
wsfuzz_add_layer(protocol USES wsfuzz_base)
target_include_directories(wsfuzz_protocol PUBLIC
  ${PROJECT_BINARY_DIR}/fuzz/generated)
