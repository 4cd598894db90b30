set(free_sources free_deflate.cc free_endpoint.cc free_handshake.cc)
# Each test brings the layers that this uses, with the sanitizers or without.
add_library(wsfuzz_free_endpoint OBJECT ${free_sources})
target_include_directories(wsfuzz_free_endpoint PRIVATE
  $<TARGET_PROPERTY:wsfuzz_protocol,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(wsfuzz_free_endpoint
  PUBLIC wsfuzz_endpoint_interface
  PRIVATE ZLIB::ZLIB wsfuzz_warnings wsfuzz_sanitizers)
wsfuzz_compile_together(wsfuzz_free_endpoint)

target_sources(harness_test PRIVATE faulty_library.cc)
target_link_libraries(harness_test PRIVATE wsfuzz_free_endpoint)
target_compile_definitions(harness_test PRIVATE
  WSFUZZ_SEEDS="${PROJECT_SOURCE_DIR}/seeds"
  WSFUZZ_DICTIONARIES="${PROJECT_SOURCE_DIR}/dictionaries")

# For fuzzing the judge itself.
wsfuzz_add_adapter(free_endpoint EXCLUDE_FROM_ALL
  SOURCES free_adapter.cc ${free_sources}
  LIBRARIES wsfuzz_protocol ZLIB::ZLIB wsfuzz_warnings
  ENGINES ${WSFUZZ_ENGINE} SANITIZERS "${WSFUZZ_SANITIZERS}")
