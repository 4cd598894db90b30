# samples/echo.pcap and echo.pcapng are of one client and ws-echo on loopback,
# by tcpdump and by dumpcap.
wsfuzz_add_test(capture_test SOURCES capture_test.cc
                LIBRARIES wsfuzz_import GTest::gmock)

wsfuzz_add_readers(wsfuzz_import_sanitized)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(wsfuzz_import_sanitized PUBLIC ${sanitizers})
target_link_options(wsfuzz_import_sanitized PUBLIC ${sanitizers})
add_executable(import_fuzzer import_fuzzer.cc)
target_link_libraries(import_fuzzer PRIVATE
  wsfuzz_import_sanitized wsfuzz_warnings)
file(GLOB samples ${CMAKE_CURRENT_SOURCE_DIR}/samples/*)
list(JOIN samples , samples)
add_test(NAME import_fuzzer COMMAND import_fuzzer
  -seed=1 -runs=30000 -verbosity=0 -print_funcs=0 -seed_inputs=${samples})
