// The frames that follow an HTTP upgrade.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_UPGRADE_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_UPGRADE_H_

#include <string>
#include <string_view>

#include "tools/command/import/handshake.h"
#include "tools/command/import/traffic.h"
#include "tools/command/support/status.h"

namespace wsfuzz {

// What follows the upgrade in `stream`. It stops before the first frame that
// uses one of `extensions`, which an endpoint without them would refuse.
Direction AfterUpgrade(std::string name, Stream stream,
                       const Handshake& handshake, std::string_view extensions);

// Reads a file that holds what one side sent, from its HTTP on.
absl::StatusOr<Traffic> ReadHttpStream(std::string_view contents);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_UPGRADE_H_
