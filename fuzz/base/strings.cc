#include "fuzz/base/strings.h"

#include <algorithm>

namespace wsfuzz {
namespace {

bool IsPrintable(uint8_t byte) { return byte >= ' ' && byte <= '~'; }

size_t PrintablePrefix(ByteView bytes) {
  return static_cast<size_t>(
      std::find_if_not(bytes.begin(), bytes.end(), IsPrintable) -
      bytes.begin());
}

std::string Quote(ByteView bytes) {
  std::string quoted = "\"";
  for (const char c : AsText(bytes)) {
    if (c == '"' || c == '\\') quoted += '\\';
    quoted += c;
  }
  return quoted + '"';
}

}  // namespace

void Piece::AppendTo(std::string& out) const {
  if (is_number_) {
    out += std::to_string(number_);
  } else {
    out += text_;
  }
}

std::string Join(std::initializer_list<Piece> pieces) {
  std::string joined;
  for (const Piece& piece : pieces) piece.AppendTo(joined);
  return joined;
}

std::string Hex(ByteView bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex(2 * bytes.size(), '0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    hex[2 * i] = kDigits[bytes[i] >> 4];
    hex[2 * i + 1] = kDigits[bytes[i] & 0xf];
  }
  return hex;
}

bool IsHex(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789abcdefABCDEF") ==
                              std::string_view::npos;
}

std::string Spell(ByteView bytes) {
  if (PrintablePrefix(bytes) == bytes.size()) return Quote(bytes);
  // Binary data holds short printable stretches by chance.
  constexpr size_t kShortestWord = 5;
  std::string spelled;
  const auto add = [&](const std::string& part) {
    if (!spelled.empty()) spelled += ' ';
    spelled += part;
  };
  size_t hex_start = 0;
  for (size_t at = 0; at < bytes.size();) {
    const size_t word = PrintablePrefix(bytes.subspan(at));
    if (word >= kShortestWord) {
      if (at > hex_start) add(Hex(bytes.subspan(hex_start, at - hex_start)));
      add(Quote(bytes.subspan(at, word)));
      hex_start = at + word;
    }
    at += std::max<size_t>(word, 1);
  }
  if (hex_start < bytes.size()) add(Hex(bytes.subspan(hex_start)));
  return spelled;
}

std::string Excerpt(ByteView bytes, size_t most) {
  if (bytes.size() <= most) return Spell(bytes);
  return Cat(Spell(bytes.first(most)), "... (", bytes.size(), " bytes)");
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line(
      text.begin(), std::find_if(text.begin(), text.end(), [](char c) {
        return c == '\n' || c == '\r';
      }));
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

std::string_view WithoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\ufeff";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

std::string Count(uint64_t count, std::string_view noun) {
  return Cat(count, " ", noun, count == 1 ? "" : "s");
}

std::string Indent(std::string_view lines, std::string_view prefix) {
  std::string indented;
  while (!lines.empty()) {
    const size_t end = std::min(lines.find('\n'), lines.size());
    indented += Cat(prefix, lines.substr(0, end), "\n");
    lines.remove_prefix(std::min(end + 1, lines.size()));
  }
  return indented;
}

}  // namespace wsfuzz
