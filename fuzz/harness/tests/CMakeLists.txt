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

# clang-tidy spends its time on the standard headers, once for each unit. So
# tools/lint gets all these layers as one unit, and their tests as another.
if(CMAKE_UNITY_BUILD)
  set(layers base protocol scenario trace monitors ipc mutator minimizer
             executors harness)
  list(TRANSFORM layers PREPEND ${PROJECT_SOURCE_DIR}/fuzz/)
  list(TRANSFORM layers APPEND /*.cc OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources ${patterns})
  list(FILTER sources EXCLUDE REGEX "/(afl_mutator|entry|free_adapter).cc$")
  set(tests ${sources})
  list(FILTER sources EXCLUDE REGEX "/tests/[^/]*$")
  list(FILTER tests INCLUDE REGEX "/tests/[^/]*$")
  foreach(part sources tests)
    add_library(lint_${part} OBJECT EXCLUDE_FROM_ALL ${${part}})
    target_link_libraries(lint_${part} PRIVATE wsfuzz_harness wsfuzz_warnings)
  endforeach()
  target_compile_definitions(lint_tests PRIVATE
    WSFUZZ_SEEDS="" WSFUZZ_DICTIONARIES="")
endif()
