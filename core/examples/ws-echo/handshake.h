// The server's side of the opening handshake (RFC 6455, 4.2). It does no I/O.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_HANDSHAKE_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_HANDSHAKE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "boost/beast/http/empty_body.hpp"
#include "boost/beast/http/parser.hpp"

namespace wsfuzz::echo {

inline constexpr size_t kMaxRequestSize = size_t{16} << 10;

struct Answer {
  bool upgraded = false;
  std::string response;
  // How much of the last read belonged to the request. The rest is frames.
  size_t consumed = 0;
};

class Handshake {
 public:
  Handshake();

  // Takes one read. Returns nothing while the request is incomplete, and must
  // not be called again once it has answered.
  std::optional<Answer> Receive(std::span<const uint8_t> input);

 private:
  boost::beast::http::request_parser<boost::beast::http::empty_body> parser_;
  std::string unparsed_;
  size_t room_ = kMaxRequestSize;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_HANDSHAKE_H_
