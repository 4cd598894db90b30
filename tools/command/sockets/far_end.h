// The program's end of a connection, as the kernel shows it through
// sock_diag(7).

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_FAR_END_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_FAR_END_H_

#include <cstdint>
#include <optional>

#include "tools/command/sockets/connection.h"

namespace wsfuzz::sockets {

struct FarEnd {
  bool has_all_bytes = false;  // All that we sent has reached its queue.
  uint32_t unread = 0;
  uint32_t unacknowledged = 0;  // Of the bytes that the program wrote.
  uint32_t inode = 0;
};

// Unset if it is on another machine or in another network namespace, or gone.
std::optional<FarEnd> FarEndOf(const Connection& connection);

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_FAR_END_H_
