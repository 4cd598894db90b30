// The application's part in the opening handshake: it accepts every valid
// request, and compression if that is offered. It does no I/O.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_HANDSHAKE_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_HANDSHAKE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "wsfuzz/core/handshake.h"

namespace wsfuzz::echo {

inline constexpr size_t kMaxRequestSize = size_t{16} << 10;
inline constexpr uint64_t kMaxMessageSize = uint64_t{16} << 20;

class Handshake {
 public:
  Handshake() : handshake_(request_) {}
  Handshake(const Handshake&) = delete;
  Handshake& operator=(const Handshake&) = delete;

  // Removes the request's bytes from the front of `input`, and appends the
  // answer to `output` once there is one. Returns the connection with a 101.
  std::optional<core::Connection> Receive(std::span<uint8_t>& input,
                                          std::vector<uint8_t>& output);

  const std::optional<core::DeflateParameters>& deflate() const {
    return handshake_.deflate();
  }
  bool refused() const {
    return handshake_.state() == core::HandshakeState::kClosed;
  }

 private:
  uint8_t request_[kMaxRequestSize];
  core::ServerHandshake handshake_;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_HANDSHAKE_H_
