// The application: each message that comes in goes back out. It does no I/O.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_ECHO_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_ECHO_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "wsfuzz/core/deflate_connection.h"
#include "wsfuzz/core/zlib_codec.h"

namespace wsfuzz::echo {

// Each call appends what is to be sent to `output`.
class Echo {
 public:
  Echo(const core::Connection& connection,
       const std::optional<core::DeflateParameters>& deflate);

  // Takes all of one read, and unmasks it in place.
  void Receive(std::span<uint8_t> input, std::vector<uint8_t>& output);

  // Starts the closing handshake with 1001, if the connection is open.
  void GoAway(std::vector<uint8_t>& output);

  bool closed() const { return connection_.state() == core::State::kClosed; }

 private:
  struct Codec {
    uint8_t inflater_memory[core::ZlibInflater::kMemorySize];
    uint8_t deflater_memory[core::ZlibDeflater::MemorySize()];
    core::ZlibInflater inflater{inflater_memory};
    core::ZlibDeflater deflater{deflater_memory};
  };

  void AddPiece(const core::Event& piece, std::vector<uint8_t>& output);

  std::unique_ptr<Codec> codec_;  // Only if compression is agreed.
  core::DeflateConnection connection_;
  // A MessageAssembler would need the whole limit for each connection. This
  // grows with the bytes that have come, whatever a header announces.
  std::vector<uint8_t> message_;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_ECHO_H_
