// The requests with which a client's driver for the Autobahn test suite finds
// its way through the cases. Its /runCase is a connection like any other.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_AUTOBAHN_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_AUTOBAHN_H_

#include <cstddef>
#include <optional>
#include <string_view>

#include "fuzz/base/bytes.h"

namespace wsfuzz::sockets {

// The frames that answer such a request, ending with a Close. Unset if
// `resource` is none of them.
std::optional<Bytes> AutobahnAnswer(std::string_view resource, size_t cases);

// Whether a driver asks for it when it has been through all cases.
bool IsAutobahnsLast(std::string_view resource);

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_AUTOBAHN_H_
