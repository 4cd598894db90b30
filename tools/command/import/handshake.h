// Finds the opening handshake (RFC 6455, 4) in what one side of a connection
// sent. It locates the first frame, and does not judge the handshake.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_HANDSHAKE_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_HANDSHAKE_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace wsfuzz {

struct CapturedHandshake {
  enum Outcome {
    kNotHttp,
    kNoUpgrade,  // Only other requests or responses.
    kCutShort,   // The stream ends within one of those, or within the upgrade.
    kUpgrade,
  };

  Outcome outcome = kNotHttp;
  bool is_request = false;
  std::string status;      // Of the last response, such as "101".
  std::string extensions;  // Those offered or agreed.
  size_t end = 0;          // Where the HTTP ends.
  std::string head;        // Of the last message.
};

// Whether it begins with a whole request line or status line.
bool StartsAsHttp(std::string_view stream);

// Passes over earlier messages, such as a proxy's CONNECT or a 401.
CapturedHandshake FindHandshake(std::string_view stream);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_HANDSHAKE_H_
