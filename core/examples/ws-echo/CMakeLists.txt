find_package(Boost 1.81 CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

add_executable(ws-echo echo.cc handshake.cc main.cc server.cc session.cc)
target_link_libraries(ws-echo PRIVATE
  wsfuzz::core wsfuzz::zlib wsfuzz_warnings wsfuzz_sanitizers
  Boost::headers CLI11::CLI11 Threads::Threads)
wsfuzz_compile_together(ws-echo)

add_executable(ws-line-client line_client.cc)
target_link_libraries(ws-line-client PRIVATE
  wsfuzz::core wsfuzz_warnings wsfuzz_sanitizers
  Boost::headers Threads::Threads)

if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
