// Reads the `_webSocketMessages` that browsers' tools add to an HTTP Archive.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_HAR_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_HAR_H_

#include <string_view>

#include "tools/command/import/traffic.h"
#include "tools/command/support/status.h"

namespace wsfuzz {

// A HAR holds whole messages, so each becomes one frame and one read.
absl::StatusOr<Traffic> ReadHar(std::string_view contents);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_HAR_H_
