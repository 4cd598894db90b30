// Our half of the opening handshake (RFC 6455, 4), as the user's flags shape
// it.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_UPGRADE_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_UPGRADE_H_

#include <string>
#include <string_view>

#include "fuzz/scenario/handshake.h"
#include "tools/command/sockets/options.h"
#include "tools/command/sockets/url.h"

namespace wsfuzz::sockets {

// Fails unless --header and --protocol can stand in a head as they are.
absl::Status CheckHeaders(const SocketOptions& options);

Bindings BindingsOfRequest(const Url& url, const SocketOptions& options);
Bindings BindingsOfResponse(const http::Head& request,
                            const SocketOptions& options);
// The lines of --header, each with its CRLF, but for the one that binds the
// host.
std::string UsersLines(const SocketOptions& options);

// The default head with the user's lines. It neither offers nor takes an
// extension.
std::string PlainHead(Role receiver, const Bindings& bindings,
                      const SocketOptions& options);

// Why the judge would find fault with that head itself. Empty if it would not.
std::string WhyHandshakeIsNotJudged(const Url& url,
                                    const SocketOptions& options);

// The head that `received` begins with. Empty while more of it may come.
std::string_view HeadOf(std::string_view received);

// Fails unless `head` is a 101. Any fault in that is for the judge to name.
absl::Status CheckResponse(std::string_view head);

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_UPGRADE_H_
