// Heads for the tests that confirm a peer's deviations without wsfuzz.

#ifndef WSFUZZ_FUZZ_ADAPTERS_TESTS_EDITED_HEAD_H_
#define WSFUZZ_FUZZ_ADAPTERS_TESTS_EDITED_HEAD_H_

#include <string>
#include <string_view>

// The first `from` in a head becomes `to`.
struct HeadEdit {
  std::string ApplyTo(std::string head) const {
    return head.replace(head.find(from), from.size(), to);
  }

  std::string from;
  std::string to;
};

inline HeadEdit AddedLine(const std::string& line) {
  return {"\r\n\r\n", "\r\n" + line + "\r\n\r\n"};
}

inline HeadEdit AddedDeflate(const std::string& parameters = "") {
  return AddedLine("Sec-WebSocket-Extensions: permessage-deflate" + parameters);
}

inline constexpr char kValidRequest[] =
    "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

inline bool IsUpgrade(std::string_view response) {
  return response.starts_with("HTTP/1.1 101");
}

#endif  // WSFUZZ_FUZZ_ADAPTERS_TESTS_EDITED_HEAD_H_
