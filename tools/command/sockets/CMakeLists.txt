# Plays scripts on a running program. It and the rest of the command use each
# other, which CMake allows of static libraries.
add_library(wsfuzz_sockets STATIC
  autobahn.cc connection.cc conversation.cc coverage_map.cc far_end.cc
  handshake_player.cc probe.cc process_watch.cc recorder.cc relay.cc
  running_program.cc socket_executor.cc spawned_program.cc upgrade.cc url.cc)
target_link_libraries(wsfuzz_sockets PRIVATE wsfuzz_command wsfuzz_warnings)
target_compile_options(wsfuzz_sockets PRIVATE -O0)
wsfuzz_compile_together(wsfuzz_sockets)
