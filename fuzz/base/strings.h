// The few string helpers of the harness. It cannot use Abseil's, which would
// not link under libc++ or MemorySanitizer.

#ifndef WSFUZZ_FUZZ_BASE_STRINGS_H_
#define WSFUZZ_FUZZ_BASE_STRINGS_H_

#include <concepts>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// One argument of Cat(): text, or a number to write in decimal.
class Piece {
 public:
  // NOLINTBEGIN(google-explicit-constructor): conversion is the purpose.
  Piece(std::string_view text) : text_(text) {}
  Piece(const std::string& text) : text_(text) {}
  Piece(const char* text) : text_(text) {}
  template <std::integral Number>
  Piece(Number number)
      : number_(static_cast<uint64_t>(number)), is_number_(true) {}
  // NOLINTEND(google-explicit-constructor)

  void AppendTo(std::string& out) const;

 private:
  std::string_view text_;
  uint64_t number_ = 0;
  bool is_number_ = false;
};

std::string Join(std::initializer_list<Piece> pieces);

template <typename... Pieces>
std::string Cat(const Pieces&... pieces) {
  return Join({Piece(pieces)...});
}

// Lower-case hex.
std::string Hex(ByteView bytes);

// Whether it is one or more hex digits, of either case.
bool IsHex(std::string_view word);

// Bytes as data of the text form: printable ASCII in quotes and all else in
// hex, so that nothing in them can act on a terminal.
std::string Spell(ByteView bytes);

// As Spell(), cut short where it would not fit a line.
std::string Excerpt(ByteView bytes, size_t most = 20);
// For a line of a head, which has a line to itself.
inline constexpr size_t kShownOfLine = 72;

// Removes the first line from `text`, and returns it without its end, which is
// LF, CRLF or CR.
std::string_view TakeLine(std::string_view& text);

std::string_view WithoutByteOrderMark(std::string_view text);

template <typename Enum>
constexpr std::optional<Enum> FindByName(
    std::span<const std::string_view> names, std::string_view name) {
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

// "1 byte", "2 bytes".
std::string Count(uint64_t count, std::string_view noun);

// Puts `prefix` before each line.
std::string Indent(std::string_view lines, std::string_view prefix);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_BASE_STRINGS_H_
