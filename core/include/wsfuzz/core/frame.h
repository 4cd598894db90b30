// The vocabulary of frames (RFC 6455, 5.2).

#ifndef WSFUZZ_CORE_FRAME_H_
#define WSFUZZ_CORE_FRAME_H_

#include <cstddef>
#include <cstdint>

#include "wsfuzz/core/mask.h"

namespace wsfuzz::core {

// Our own side. A client masks what it sends and a server does not (5.1).
enum class Role : uint8_t { kServer, kClient };

enum class Opcode : uint8_t {
  kContinuation = 0x0,
  kText = 0x1,
  kBinary = 0x2,
  kClose = 0x8,
  kPing = 0x9,
  kPong = 0xA,
};

constexpr bool IsControl(Opcode opcode) { return opcode >= Opcode::kClose; }

constexpr bool IsReserved(Opcode opcode) {
  return opcode > Opcode::kBinary &&
         (opcode < Opcode::kClose || opcode > Opcode::kPong);
}

inline constexpr size_t kMaxHeaderSize = 14;
inline constexpr size_t kMaxControlPayload = 125;
inline constexpr uint64_t kMaxPayload = UINT64_MAX / 2;

// The RSV bits are clear. DeflateConnection reads and writes RSV1 by itself.
struct FrameHeader {
  Opcode opcode = Opcode::kContinuation;
  bool fin = true;
  bool masked = false;
  MaskKey key;  // Zero in a received frame that is not masked.
  uint64_t length = 0;

  bool operator==(const FrameHeader&) const = default;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_FRAME_H_
