// The application: each message that comes in goes back out. It does no I/O.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_ECHO_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_ECHO_H_

#include <cstdint>
#include <span>
#include <vector>

#include "wsfuzz/core/connection.h"

namespace wsfuzz::echo {

// Each call appends what is to be sent to `output`.
class Echo {
 public:
  explicit Echo(const core::Connection& connection) : connection_(connection) {}

  // Takes all of one read, and unmasks it in place.
  void Receive(std::span<uint8_t> input, std::vector<uint8_t>& output);

  // Starts the closing handshake with 1001, if the connection is open.
  void GoAway(std::vector<uint8_t>& output);

  bool closed() const { return connection_.state() == core::State::kClosed; }

 private:
  void AddPiece(const core::Event& piece, std::vector<uint8_t>& output);

  core::Connection connection_;
  // A MessageAssembler would need the whole limit for each connection. This
  // grows with the bytes that have come, whatever a header announces.
  std::vector<uint8_t> message_;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_ECHO_H_
