// Reads the WebSocket connections in a pcap or pcapng file.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_CAPTURE_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_CAPTURE_H_

#include <string_view>

#include "tools/command/import/traffic.h"
#include "tools/command/support/status.h"

namespace wsfuzz {

absl::StatusOr<Traffic> ReadCapture(std::string_view contents);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_CAPTURE_H_
