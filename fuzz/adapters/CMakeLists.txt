add_library(wsfuzz_core_adapter STATIC
  core/adapter.cc core/compression.cc core/handshake_adapter.cc)
target_link_libraries(wsfuzz_core_adapter
  PUBLIC wsfuzz_core wsfuzz_zlib wsfuzz_endpoint_interface
  PRIVATE wsfuzz_warnings wsfuzz_sanitizers)
set_target_properties(wsfuzz_core_adapter PROPERTIES
  POSITION_INDEPENDENT_CODE ON)
if(NOT WSFUZZ_BUILD_FUZZERS)
  return()
endif()
target_compile_options(wsfuzz_core PRIVATE ${WSFUZZ_COVERAGE_FLAGS})
target_compile_options(wsfuzz_zlib PRIVATE ${WSFUZZ_COVERAGE_FLAGS})
target_compile_options(wsfuzz_core_adapter PRIVATE ${WSFUZZ_COVERAGE_FLAGS})
# Its comparisons are with nothing of the input, and so give no hints.
if(WSFUZZ_COVERAGE_FLAGS AND NOT WSFUZZ_SOURCE_COVERAGE)
  target_compile_options(wsfuzz_core_adapter PRIVATE
    -fno-sanitize-coverage=trace-cmp)
endif()

# No peer is built unless it is asked for, so its library need not be installed
# until then.

function(wsfuzz_add_peer name)
  wsfuzz_add_adapter(peer_${name} EXCLUDE_FROM_ALL SOURCES ${name}/adapter.cc
    LIBRARIES wsfuzz_warnings ${ARGN}
    ENGINES ${WSFUZZ_ENGINE} SANITIZERS "${WSFUZZ_SANITIZERS}")
  target_compile_options(peer_${name}_${WSFUZZ_ENGINE} PRIVATE -O1)
  # Clang records no lines in a system header, and some peers are all header.
  target_compile_options(peer_${name}_coverage PRIVATE -w
    --no-system-header-prefix=boost/beast/websocket/
    --no-system-header-prefix=websocketpp/)
endfunction()

wsfuzz_add_peer(wslay -lwslay)
wsfuzz_add_peer(beast)
wsfuzz_add_peer(websocketpp ZLIB::ZLIB)
# It casts any status of a response to an enumeration.
target_compile_options(peer_websocketpp_${WSFUZZ_ENGINE} PRIVATE
  -fno-sanitize=enum)
wsfuzz_add_peer(libwebsockets -lwebsockets)

# These targets are for the linter. The command's tests compile the examples.
foreach(example IN ITEMS one_callback streaming)
  add_library(example_${example} OBJECT EXCLUDE_FROM_ALL examples/${example}.cc)
  target_include_directories(example_${example} PRIVATE
    ${PROJECT_SOURCE_DIR}/tools/starter/files/example)
  target_link_libraries(example_${example} PRIVATE wsfuzz_endpoint_interface)
endforeach()

if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
