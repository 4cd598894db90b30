# The target `peer_tests` builds these, and only `ctest -C peers` runs them.
function(wsfuzz_add_peer_test name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE
    ${ARGN} GTest::gtest_main wsfuzz_warnings)
  target_compile_options(${name} PRIVATE -O0)
  target_include_directories(${name} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  add_dependencies(peer_tests ${name})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1 CONFIGURATIONS peers)
  set_tests_properties(${name} PROPERTIES LABELS peers)
endfunction()

add_custom_target(peer_tests COMMENT "Built the peers' tests")
add_dependencies(peer_tests
  peer_wslay peer_beast peer_websocketpp peer_libwebsockets)
wsfuzz_add_peer_test(peers_test peers_test.cc
  wsfuzz_harness_fast wsfuzz_suite_fast wsfuzz_sanitizers)
target_compile_definitions(peers_test PRIVATE
  WSFUZZ_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  WSFUZZ_ADAPTERS="${CMAKE_BINARY_DIR}/adapters")
wsfuzz_add_peer_test(confirm_wslay_test ../wslay/confirm_test.cc -lwslay)
wsfuzz_add_peer_test(confirm_beast_test ../beast/confirm_test.cc)
wsfuzz_add_peer_test(confirm_websocketpp_test ../websocketpp/confirm_test.cc
  ZLIB::ZLIB)
wsfuzz_add_peer_test(confirm_libwebsockets_test
  ../libwebsockets/confirm_test.cc -lwebsockets)
