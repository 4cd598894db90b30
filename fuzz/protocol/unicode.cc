#include "fuzz/protocol/unicode.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace wsfuzz {
namespace {

constexpr uint32_t kLeastOfWidth[] = {0, 0, 0x80, 0x800, 0x10000};
constexpr uint32_t kFirstSurrogate = 0xd800;
constexpr uint32_t kLastSurrogate = 0xdfff;
constexpr uint32_t kLastCodePoint = 0x10ffff;

bool StartsWithEightAscii(ByteView bytes) {
  uint64_t word = 0;
  if (bytes.size() < sizeof word) return false;
  std::memcpy(&word, bytes.data(), sizeof word);
  return (word & 0x8080808080808080) == 0;
}

}  // namespace

bool Utf8Reader::Take(uint8_t byte) {
  const int leading_ones = std::countl_one(byte);
  if (missing_ > 0) {
    if (leading_ones != 1) return false;
    bits_ = bits_ << 6 | (byte & 0x3fU);
    --missing_;
  } else {
    if (leading_ones == 0) return true;
    if (leading_ones == 1 || leading_ones > 4) return false;
    width_ = leading_ones;
    missing_ = width_ - 1;
    bits_ = byte & 0x7fU >> width_;
  }
  // Is any scalar value of this width among the code points still possible?
  const int open_bits = 6 * missing_;
  const uint32_t least = std::max(bits_ << open_bits, kLeastOfWidth[width_]);
  const uint32_t most =
      std::min(((bits_ + 1) << open_bits) - 1, kLastCodePoint);
  return least <= most && (least < kFirstSurrogate || most > kLastSurrogate);
}

size_t Utf8Reader::Read(ByteView piece) {
  size_t at = 0;
  while (at < piece.size()) {
    if (piece[at] < 0x80 && missing_ == 0 &&
        StartsWithEightAscii(piece.subspan(at))) {
      at += 8;
    } else if (Take(piece[at])) {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

bool IsUtf8(ByteView text) {
  Utf8Reader reader;
  return reader.Read(text) == text.size() && !reader.inside_character();
}

void AppendUtf8(Bytes& out, uint32_t code_point, int width) {
  const uint32_t lead_marks = width == 1 ? 0 : 0xff00U >> width;
  out.push_back(
      static_cast<uint8_t>(lead_marks | code_point >> (6 * (width - 1))));
  for (int i = width - 2; i >= 0; --i) {
    out.push_back(static_cast<uint8_t>(0x80 | (code_point >> (6 * i) & 0x3f)));
  }
}

int ShortestUtf8Width(uint32_t code_point) {
  int width = 4;
  while (code_point < kLeastOfWidth[width]) --width;
  return width;
}

}  // namespace wsfuzz
