// The URLs that --impl takes. Nothing here touches the network.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_URL_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_URL_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "fuzz/scenario/settings.h"
#include "tools/command/support/status.h"

namespace wsfuzz {

struct Url {
  Role role = Role::kServer;  // The program's: listen:// is for a client.
  std::string host;           // In lower case, and with no brackets.
  uint16_t port = 0;          // 0 asks for a free one.
  std::string resource;       // The path and the query.

  std::string Authority() const;
  // As a client would dial it.
  std::string AsWs() const;
};

// Whether it begins with a scheme, known or not.
bool IsUrl(std::string_view name);

absl::StatusOr<Url> ParseUrl(std::string_view text);

// The guard against fuzzing somebody else's machine. It goes by the spelling
// alone, so that a refused name is not even looked up.
absl::Status CheckReach(const Url& url, bool allow_remote);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_URL_H_
