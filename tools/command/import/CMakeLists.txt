# The readers of captures and archives. They work on bytes in memory, and know
# nothing of the rest of the command.
find_package(LibArchive REQUIRED)
find_path(PCAP_INCLUDE_DIR pcap/pcap.h REQUIRED)
find_library(PCAP_LIBRARY pcap REQUIRED)

add_library(wsfuzz_import STATIC
  archive.cc
  capture.cc
  file_kind.cc
  handshake.cc
  har.cc
  packet.cc
  tcp.cc
  traffic.cc
  upgrade.cc)
target_include_directories(wsfuzz_import SYSTEM PRIVATE ${PCAP_INCLUDE_DIR})
target_link_libraries(wsfuzz_import
  PUBLIC wsfuzz_scenario absl::statusor
  PRIVATE absl::strings LibArchive::LibArchive nlohmann_json::nlohmann_json
          ${PCAP_LIBRARY} wsfuzz_warnings)
# Unlike the rest of the command, they touch each byte of a large file.
target_compile_options(wsfuzz_import PRIVATE -O1)
wsfuzz_compile_together(wsfuzz_import)
