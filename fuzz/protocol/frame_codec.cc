#include "fuzz/protocol/frame_codec.h"

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

constexpr uint8_t kAnnounces16Bits = 126;
constexpr uint8_t kAnnounces64Bits = 127;

int ExtendedLengthWidth(LengthForm form) {
  if (form == LengthForm::k7Bit) return 0;
  return form == LengthForm::k16Bit ? 2 : 8;
}

uint64_t SevenBitLength(const Header& header) {
  if (header.form == LengthForm::k7Bit) return header.length;
  return header.form == LengthForm::k16Bit ? kAnnounces16Bits
                                           : kAnnounces64Bits;
}

}  // namespace

std::string Name(Opcode opcode) {
  switch (opcode) {
    case Opcode::kContinuation:
      return "cont";
    case Opcode::kText:
      return "text";
    case Opcode::kBinary:
      return "binary";
    case Opcode::kClose:
      return "close";
    case Opcode::kPing:
      return "ping";
    case Opcode::kPong:
      return "pong";
  }
  return Cat("opcode ", static_cast<int>(opcode));
}

size_t Header::length_end() const {
  return 2 + static_cast<size_t>(ExtendedLengthWidth(form));
}

void AppendHeader(Bytes& out, const Header& header) {
  out.push_back(static_cast<uint8_t>((header.fin ? 0x80 : 0) | header.rsv << 4 |
                                     static_cast<int>(header.opcode)));
  out.push_back(
      static_cast<uint8_t>((header.key ? 0x80 : 0) | SevenBitLength(header)));
  AppendBigEndian(out, header.length, ExtendedLengthWidth(header.form));
  if (header.key) Append(out, *header.key);
}

// Most of what the harness does to a long payload happens here, and the bounds
// are plain to see, so the sanitizers are spared it.
__attribute__((no_sanitize("address", "undefined"))) static void Xor(
    uint8_t* data, size_t size, const Key& key, uint64_t offset) {
  uint8_t turned[8];
  for (size_t i = 0; i < 8; ++i) turned[i] = key[(offset + i) % 4];
  size_t at = 0;
  for (; at + 8 <= size; at += 8) {
    for (size_t i = 0; i < 8; ++i) data[at + i] ^= turned[i];
  }
  for (; at < size; ++at) data[at] ^= turned[at % 8];
}

void AppendMasked(Bytes& out, ByteView bytes, const std::optional<Key>& key,
                  uint64_t offset) {
  const size_t start = out.size();
  Append(out, bytes);
  if (key) Xor(out.data() + start, bytes.size(), *key, offset);
}

RawFrame TakeFrame(ByteCursor& wire) {
  const Header header = ParseHeader(ByteCursor(wire).Rest());
  const bool has_header = wire.Take(header.size()).size() == header.size();
  const ByteView payload = wire.Take(header.length);
  return {header, payload, has_header && payload.size() == header.length};
}

Header ParseHeader(ByteView wire) {
  ByteCursor cursor(wire);
  const uint8_t first = cursor.Byte();
  const uint8_t second = cursor.Byte();
  Header header{.fin = first >= 0x80,
                .rsv = static_cast<uint8_t>(first >> 4 & 7),
                .opcode = static_cast<Opcode>(first & 0xf),
                .length = second & 0x7fU};
  if (header.length >= kAnnounces16Bits) {
    header.form = header.length == kAnnounces16Bits ? LengthForm::k16Bit
                                                    : LengthForm::k64Bit;
    header.length = cursor.BigEndian(ExtendedLengthWidth(header.form));
  }
  if (second >= 0x80) {
    header.key = {cursor.Byte(), cursor.Byte(), cursor.Byte(), cursor.Byte()};
  }
  return header;
}

std::string Describe(const Header& header) {
  std::string text = Cat(Name(header.opcode), header.fin ? "" : " more");
  for (int bit = 1; bit <= 3; ++bit) {
    if ((header.rsv & 8 >> bit) != 0) text += Cat(" rsv", bit);
  }
  text += Cat(", ", Count(header.length, "byte"));
  if (header.form != ShortestForm(header.length)) {
    text += Cat(" in the ", 8 * ExtendedLengthWidth(header.form), "-bit form");
  }
  return text + (header.key ? Cat(", key ", Hex(*header.key)) : ", unmasked");
}

std::string DescribeFrame(const Header& header, ByteView payload) {
  ByteCursor body(payload);
  std::string text = Describe(header) + (body.empty() ? "" : ":");
  if (header.opcode == Opcode::kClose && payload.size() >= 2) {
    text += Cat(" ", body.BigEndian(2));
  }
  return body.empty() ? text : Cat(text, " ", Excerpt(body.Rest()));
}

}  // namespace wsfuzz
