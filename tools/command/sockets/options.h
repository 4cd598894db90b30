// What the user said of a running program, besides its URL.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_OPTIONS_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_OPTIONS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace wsfuzz {

inline constexpr double kDefaultPatience = 1;

struct SocketOptions {
  std::vector<std::string> command;  // To spawn. None: it runs already.
  std::vector<std::string> headers;
  std::string protocol;
  std::optional<uint64_t> limit;
  // Seconds for which it may sleep before an answer counts as missing.
  double patience = kDefaultPatience;
  bool no_echo = false;
  bool no_watch = false;
  bool no_handshake = false;
  bool allow_remote = false;
  bool instrument = false;

  bool operator==(const SocketOptions&) const = default;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_OPTIONS_H_
