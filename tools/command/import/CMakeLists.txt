# The readers of captures and archives. They work on bytes in memory, and know
# nothing of the rest of the command.
find_package(LibArchive REQUIRED)
find_path(PCAP_INCLUDE_DIR pcap/pcap.h REQUIRED)
find_library(PCAP_LIBRARY pcap REQUIRED)

function(wsfuzz_add_readers name)
  set(sources archive.cc capture.cc file_kind.cc handshake.cc har.cc
              kept_head.cc packet.cc tcp.cc traffic.cc upgrade.cc)
  list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} SYSTEM PRIVATE ${PCAP_INCLUDE_DIR})
  target_link_libraries(${name}
    PUBLIC wsfuzz_scenario absl::statusor
    PRIVATE absl::strings LibArchive::LibArchive nlohmann_json::nlohmann_json
            ${PCAP_LIBRARY} wsfuzz_warnings)
  # Unlike the rest of the command, they touch each byte of a large file.
  target_compile_options(${name} PRIVATE -O1)
  wsfuzz_compile_together(${name})
endfunction()

wsfuzz_add_readers(wsfuzz_import)
if(WSFUZZ_BUILD_TESTS)
  add_subdirectory(tests)
endif()
