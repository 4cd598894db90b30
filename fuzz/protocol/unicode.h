// UTF-8 by arithmetic on code points (RFC 3629, 3), so that the harness shares
// no table or automaton with the validators it judges.

#ifndef WSFUZZ_FUZZ_PROTOCOL_UNICODE_H_
#define WSFUZZ_FUZZ_PROTOCOL_UNICODE_H_

#include <cstddef>
#include <cstdint>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// Follows a text through any number of pieces.
class Utf8Reader {
 public:
  // How many bytes of `piece` come before the first that no valid UTF-8
  // continues with. If that is not all of them, the reader is spent.
  size_t Read(ByteView piece);

  bool inside_character() const { return missing_ > 0; }

 private:
  bool Take(uint8_t byte);

  uint32_t bits_ = 0;  // Of the unfinished character.
  int width_ = 0;
  int missing_ = 0;
};

bool IsUtf8(ByteView text);

// Writes `code_point` in `width` bytes, even if that is overlong, a surrogate
// or beyond Unicode.
void AppendUtf8(Bytes& out, uint32_t code_point, int width);

int ShortestUtf8Width(uint32_t code_point);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PROTOCOL_UNICODE_H_
