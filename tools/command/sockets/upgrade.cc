#include "tools/command/sockets/upgrade.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "tools/command/import/handshake.h"
#include "tools/command/support/console.h"

namespace wsfuzz::sockets {
namespace {

constexpr std::string_view kStartOfHost = "Host:";

}  // namespace

absl::Status CheckHeaders(const SocketOptions& options) {
  for (const std::string& header : options.headers) {
    const size_t colon = header.find(':');
    if (colon == std::string::npos || !http::IsToken(header.substr(0, colon)) ||
        std::any_of(header.begin(), header.end(), [](char c) {
          return absl::ascii_iscntrl(static_cast<unsigned char>(c));
        })) {
      return Error("--header takes one line, such as 'Origin: null'");
    }
  }
  if (options.protocol.empty() || http::IsToken(options.protocol)) {
    return absl::OkStatus();
  }
  return Error("--protocol takes one name, with no space or comma");
}

Bindings BindingsOfRequest(const Url& url, const SocketOptions& options) {
  Bindings bindings{.path = url.resource,
                    .host = url.Authority(),
                    .protocol = options.protocol};
  for (const std::string_view header : options.headers) {
    if (http::StartsWithName(header, kStartOfHost)) {
      bindings.host = http::Trimmed(header.substr(kStartOfHost.size()));
    }
  }
  return bindings;
}

Bindings BindingsOfResponse(const http::Head& request,
                            const SocketOptions& options) {
  // A browser that offers any subprotocol fails the connection unless one is
  // chosen.
  Bindings bindings = Bindings::ForClient(request);
  if (!http::IsToken(bindings.protocol)) bindings.protocol.clear();
  if (!options.protocol.empty()) bindings.protocol = options.protocol;
  return bindings;
}

std::string UsersLines(const SocketOptions& options) {
  std::string lines;
  for (const std::string& header : options.headers) {
    if (!http::StartsWithName(header, kStartOfHost)) lines += header + "\r\n";
  }
  return lines;
}

std::string PlainHead(Role receiver, const Bindings& bindings,
                      const SocketOptions& options) {
  std::string head = wsfuzz::Bind({}, receiver, bindings).bytes;
  return head.insert(head.size() - 2, UsersLines(options));
}

std::string WhyHandshakeIsNotJudged(const Url& url,
                                    const SocketOptions& options) {
  const Bindings bindings = BindingsOfRequest(url, options);
  if (url.role == Role::kServer && !http::IsPath(bindings.path)) {
    return "the URL's path has a character that must be percent-encoded";
  }
  if (url.role == Role::kServer && !http::IsHost(bindings.host)) {
    return "the Host is not valid";
  }
  const std::string head = Cat("-\r\n", UsersLines(options), "\r\n");
  for (const http::Field& field : http::Head(head).fields) {
    if (!http::SameName(field.name, "Origin") &&
        !Application{.fields = {field}}.IsValid(Role::kServer)) {
      return Cat("--header sets ", field.name);
    }
  }
  return "";
}

std::string_view HeadOf(std::string_view received) {
  constexpr size_t kLongestHead = 1 << 16;
  received = received.substr(0, kLongestHead);
  const size_t end = std::min(received.find("\n\r\n"), received.find("\n\n"));
  if (end != std::string_view::npos) {
    return received.substr(0, received.find('\n', end + 1) + 1);
  }
  const bool is_hopeless = received.size() == kLongestHead ||
                           (received.find('\n') != std::string_view::npos &&
                            !StartsAsHttp(received));
  return is_hopeless ? received : "";
}

absl::Status CheckResponse(std::string_view head) {
  const std::optional<int> status = http::Head(head).Status();
  if (status == http::kSwitchingProtocols) return absl::OkStatus();
  const std::string line = Printable(TakeLine(head).substr(0, 80));
  if (!status) return Error("does not speak HTTP: it sent `", line, "`");
  return Error("refused the upgrade with `", line,
               "`. It may want another path, a --header or a --protocol");
}

}  // namespace wsfuzz::sockets
