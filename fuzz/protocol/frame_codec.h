// The harness's own account of the frame layout (RFC 6455, 5.2 and 5.3). It
// writes and reads broken frames as readily as valid ones, and judges nothing.

#ifndef WSFUZZ_FUZZ_PROTOCOL_FRAME_CODEC_H_
#define WSFUZZ_FUZZ_PROTOCOL_FRAME_CODEC_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// Holds any four-bit value, the reserved ones too.
enum class Opcode : uint8_t {
  kContinuation = 0,
  kText = 1,
  kBinary = 2,
  kClose = 8,
  kPing = 9,
  kPong = 10,
};

inline constexpr std::array kDefinedOpcodes = {
    Opcode::kContinuation, Opcode::kText, Opcode::kBinary,
    Opcode::kClose,        Opcode::kPing, Opcode::kPong};

constexpr bool IsControl(Opcode opcode) { return opcode >= Opcode::kClose; }
constexpr bool IsDefined(Opcode opcode) {
  return (static_cast<int>(opcode) & 7) <= 2;
}
constexpr bool StartsMessage(Opcode opcode) {
  return opcode == Opcode::kText || opcode == Opcode::kBinary;
}

// As in the text form: "text", "cont", "opcode 3".
std::string Name(Opcode opcode);

using Key = std::array<uint8_t, 4>;

enum class LengthForm : uint8_t { k7Bit, k16Bit, k64Bit };

inline constexpr size_t kLongestControlPayload = 125;
inline constexpr size_t kLongestHeader = 14;

constexpr LengthForm ShortestForm(uint64_t length) {
  if (length <= 125) return LengthForm::k7Bit;
  return length <= 0xffff ? LengthForm::k16Bit : LengthForm::k64Bit;
}

inline constexpr uint8_t kRsv1 = 4;

struct Header {
  bool fin = true;
  uint8_t rsv = 0;
  Opcode opcode = Opcode::kText;
  std::optional<Key> key;
  LengthForm form = LengthForm::k7Bit;  // Wide enough for `length`.
  uint64_t length = 0;

  // How many bytes hold the header up to the end of its length; all of it.
  size_t length_end() const;
  size_t size() const { return length_end() + (key ? 4 : 0); }

  bool operator==(const Header&) const = default;
};

void AppendHeader(Bytes& out, const Header& header);

// Appends `bytes` XOR `key`, where bytes[0] is at `offset` in its payload.
void AppendMasked(Bytes& out, ByteView bytes, const std::optional<Key>& key,
                  uint64_t offset = 0);

// The header that `wire` begins with. If `wire` is shorter than the result's
// size(), the missing bytes were taken as zeros.
Header ParseHeader(ByteView wire);

struct RawFrame {
  Header header;
  ByteView payload;  // Still masked, and as much as there is of it.
  bool is_whole = false;
};

RawFrame TakeFrame(ByteCursor& wire);

// Such as "text more rsv1, 5 bytes, key 37fa213d".
std::string Describe(const Header& header);
// The same, then an excerpt of the unmasked payload.
std::string DescribeFrame(const Header& header, ByteView payload);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PROTOCOL_FRAME_CODEC_H_
