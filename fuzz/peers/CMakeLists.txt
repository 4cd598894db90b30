# Nothing here is built unless it is asked for, so the libraries need not be
# installed until then.

# The target `peer_tests` builds these, and only `ctest -C peers` runs them.
function(wsfuzz_add_peer_test name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE
    ${ARGN} GTest::gtest_main wsfuzz_warnings)
  target_compile_options(${name} PRIVATE -O0)
  add_dependencies(peer_tests ${name})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 CONFIGURATIONS peers)
  set_tests_properties(${name} PROPERTIES LABELS peers)
endfunction()

function(wsfuzz_add_peer name)
  wsfuzz_add_adapter(peer_${name} EXCLUDE_FROM_ALL SOURCES ${name}/adapter.cc
    LIBRARIES wsfuzz_warnings ${ARGN}
    ENGINES ${WSFUZZ_ENGINE} SANITIZERS "${WSFUZZ_SANITIZERS}")
  target_compile_options(peer_${name}_${WSFUZZ_ENGINE} PRIVATE -O1)
  if(WSFUZZ_BUILD_TESTS)
    wsfuzz_add_peer_test(confirm_${name}_test ${name}/confirm_test.cc ${ARGN})
    add_dependencies(peer_tests peer_${name})
  endif()
endfunction()

if(WSFUZZ_BUILD_TESTS)
  add_custom_target(peer_tests COMMENT "Built the peers' tests")
  wsfuzz_add_peer_test(peers_test peers_test.cc
                       wsfuzz_harness wsfuzz_sanitizers)
  target_compile_definitions(peers_test PRIVATE
    WSFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
    WSFUZZ_ADAPTERS="${CMAKE_BINARY_DIR}/adapters")
endif()

wsfuzz_add_peer(wslay -lwslay)
wsfuzz_add_peer(beast)
wsfuzz_add_peer(websocketpp)
