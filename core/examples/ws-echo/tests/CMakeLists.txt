wsfuzz_add_test(ws_echo_test
  SOURCES client.cc compression_test.cc echo_test.cc handshake_test.cc
          process.cc server_test.cc)
target_compile_definitions(ws_echo_test PRIVATE
  WS_ECHO_PROGRAM="$<TARGET_FILE:ws-echo>")
if(WSFUZZ_SANITIZERS)
  target_compile_definitions(ws_echo_test PRIVATE WS_ECHO_SANITIZED)
endif()
target_compile_options(ws_echo_test PRIVATE -O0)
wsfuzz_compile_together(ws_echo_test)
add_dependencies(ws_echo_test ws-echo)
