// The vocabulary that the engine form's decoder and encoder share. Stored
// corpora depend on every value here.

#ifndef WSFUZZ_FUZZ_SCENARIO_ENGINE_TOKENS_H_
#define WSFUZZ_FUZZ_SCENARIO_ENGINE_TOKENS_H_

#include <cstdint>

namespace wsfuzz::engine_form {

// UTF-8 never holds this byte. Doubled, it stands for itself.
inline constexpr uint8_t kMarker = 0xf5;

// A tag is its byte modulo this. The values not listed are reserved, and their
// tokens are skipped.
inline constexpr int kTags = 32;

enum class Tag : uint8_t {
  // Steps.
  kBytes = 0,
  kFrame = 1,
  kRead = 2,
  kSend = 3,
  kEndOfTransport = 4,
  kPass = 5,
  // These change the latest step, where its kind allows.
  kRun = 6,
  kTimes = 7,
  kKey = 8,
  kLength = 9,
  kForm = 10,
  // Settings. The last of each counts, but keys add up.
  kTarget = 11,
  kRole = 12,
  kLimit = 13,
  kKeys = 14,
  kRoom = 15,
  kAlignment = 16,
  kKernels = 17,
};

// The first byte of a send: the opcode's index among the defined ones in its
// low bits, and these.
inline constexpr uint8_t kSendOpcodeBits = 0x0f;
inline constexpr uint8_t kSendByClient = 0x40;
inline constexpr uint8_t kSendMore = 0x80;

// A number is one byte, or one of these and that many bytes, big-endian. So
// most mutations give a small one.
inline constexpr uint8_t kTwoByteNumber = 0xfd;
inline constexpr uint8_t kFourByteNumber = 0xfe;
inline constexpr uint8_t kEightByteNumber = 0xff;

}  // namespace wsfuzz::engine_form

#endif  // WSFUZZ_FUZZ_SCENARIO_ENGINE_TOKENS_H_
