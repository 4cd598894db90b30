// The readers of recorded traffic, one for each kind of file.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_READERS_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_READERS_H_

#include <string>
#include <string_view>

#include "tools/command/import/handshake.h"
#include "tools/command/import/traffic.h"
#include "tools/command/support/status.h"

namespace wsfuzz {

// A pcap or pcapng file.
absl::StatusOr<Traffic> ReadCapture(std::string_view contents);

// The `_webSocketMessages` that browsers' tools add to an HTTP Archive.
// A HAR holds whole messages, so each becomes one frame and one read.
absl::StatusOr<Traffic> ReadHar(std::string_view contents);

// The upgrade in `stream`, and what follows it. That stops before the first
// frame that uses an extension other than permessage-deflate.
// `other` is the other side's half.
Direction FromUpgrade(std::string name, CapturedStream stream,
                      const CapturedHandshake& handshake,
                      const CapturedHandshake& other);

// Reads a file that holds what one side sent, from its HTTP on.
absl::StatusOr<Traffic> ReadHttpStream(std::string_view contents);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_READERS_H_
