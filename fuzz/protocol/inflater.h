// The harness's own inflater for the messages of one direction (RFC 7692,
// 7.2.2). It is plain and slow, and tells what zlib hides: each distance, each
// block, and how a message ends.

#ifndef WSFUZZ_FUZZ_PROTOCOL_INFLATER_H_
#define WSFUZZ_FUZZ_PROTOCOL_INFLATER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "fuzz/protocol/deflate_blocks.h"
#include "fuzz/protocol/deflate_parameters.h"

namespace wsfuzz::deflate {

// No message that is played comes near this, so no more is inflated of one.
inline constexpr uint64_t kLargestMessage = 256 << 20;

// What stops the inflating of a message.
enum class Trouble : uint8_t {
  kNone,
  kCorrupt,
  kTooLong,
  kUnfinished,  // With the tail added, it does not end with a whole block.
  // A receiver may take or refuse each of the rest.
  kDisputed,
  kPastWindow,
  kIntoEarlierMessage,
  kCutAtFinalBlock,
  kOddEnding,  // The tail ends a block that is no empty stored one.
};

struct Inflation {
  // Where its bytes are in the inflater's output, up to the trouble.
  size_t start = 0;
  size_t size = 0;
  Trouble trouble = Trouble::kNone;
  std::string_view reason;
  Blocks blocks;

  size_t farthest = 0;
  bool has_final_block = false;
  bool reaches_earlier_message = false;
  bool reaches_behind_final_block = false;
};

class Inflater {
 public:
  explicit Inflater(Window window = {}) : window_(window) {}

  // `payload` is a message's fragments joined. After a trouble, no later
  // message means anything.
  Inflation Take(ByteView payload, bool is_finished, uint64_t limit);

  // It moves with each Take().
  ByteView OutputOf(const Inflation& message) const {
    return ByteView(output_).subspan(message.start, message.size);
  }

 private:
  void Follow(Parse parse, uint64_t limit, Inflation& message);
  bool Follow(const Token& token, uint64_t limit, Inflation& message);

  Window window_;
  Bytes output_;
  size_t final_end_ = 0;  // In the output, of the latest final block.
};

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_PROTOCOL_INFLATER_H_
