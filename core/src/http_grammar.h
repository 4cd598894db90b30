// The parts of a head that have a grammar of their own. docs/behaviour.md
// defines each.

#ifndef WSFUZZ_CORE_SRC_HTTP_GRAMMAR_H_
#define WSFUZZ_CORE_SRC_HTTP_GRAMMAR_H_

#include <optional>
#include <string_view>

namespace wsfuzz::core {

// "HTTP/1.1" to "HTTP/1.9".
bool IsHttpVersion(std::string_view text);
// With or without a port.
bool IsHost(std::string_view text);
// With or without a query.
bool IsPath(std::string_view text);
// An element of Upgrade (RFC 9110, 7.8).
bool IsProtocol(std::string_view text);
// An element of Sec-WebSocket-Extensions (RFC 6455, 9.1).
bool IsExtension(std::string_view text);

struct Target {
  std::string_view host;  // Empty unless the target is absolute.
  std::string_view path;
  std::string_view query;
};

std::optional<Target> ParseTarget(std::string_view text);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_HTTP_GRAMMAR_H_
