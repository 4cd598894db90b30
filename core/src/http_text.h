// The bytes, tokens and lists of HTTP (RFC 9110, 5.5 and 5.6).

#ifndef WSFUZZ_CORE_SRC_HTTP_TEXT_H_
#define WSFUZZ_CORE_SRC_HTTP_TEXT_H_

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace wsfuzz::core {

inline constexpr std::string_view kCrlf = "\r\n";

class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view members) {
    for (const char c : members) has_[static_cast<uint8_t>(c)] = true;
  }

  constexpr ByteSet With(std::string_view members) const {
    ByteSet set = *this;
    for (const char c : members) set.has_[static_cast<uint8_t>(c)] = true;
    return set;
  }

  bool Has(char c) const { return has_[static_cast<uint8_t>(c)]; }

  // How many members `text` starts with.
  size_t Span(std::string_view text) const {
    size_t size = 0;
    while (size < text.size() && Has(text[size])) ++size;
    return size;
  }

  bool HasAll(std::string_view text) const { return Span(text) == text.size(); }

 private:
  std::array<bool, 256> has_ = {};
};

inline constexpr ByteSet kDigits("0123456789");
inline constexpr ByteSet kAlphanumerics =
    kDigits.With("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
inline constexpr ByteSet kTokenBytes = kAlphanumerics.With("!#$%&'*+-.^_`|~");

inline bool IsBlank(char c) { return c == ' ' || c == '\t'; }

inline bool IsToken(std::string_view text) {
  return !text.empty() && kTokenBytes.HasAll(text);
}

// How many bytes `text` starts with that a field's value may hold: all but DEL
// and the control bytes other than a tab.
inline size_t TextSpan(std::string_view text) {
  constexpr uint64_t kOnes = 0x0101010101010101;
  size_t size = 0;
  // Eight at a time, until one is below a space or is DEL.
  for (uint64_t word; text.size() - size >= 8; size += 8) {
    std::memcpy(&word, text.data() + size, 8);
    const uint64_t low = word & 0x7f * kOnes;
    const uint64_t special = ~(low + 0x60 * kOnes) | (low + kOnes);
    const uint64_t marks = special & ~word & 0x80 * kOnes;
    if (marks == 0) continue;
    if constexpr (std::endian::native == std::endian::little) {
      size += static_cast<size_t>(std::countr_zero(marks)) / 8;
    }
    break;
  }
  for (; size < text.size(); ++size) {
    const auto byte = static_cast<uint8_t>(text[size]);
    if ((byte < ' ' && byte != '\t') || byte == 0x7f) break;
  }
  return size;
}

inline bool IsText(std::string_view text) {
  return TextSpan(text) == text.size();
}

inline char ToLower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

inline bool EqualsInAnyCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a == b) return true;  // Most peers spell a word as the RFC does.
  for (size_t i = 0; i < a.size(); ++i) {
    if (ToLower(a[i]) != ToLower(b[i])) return false;
  }
  return true;
}

// These remove something from the front of `text`.

// At most `size` bytes, which it returns. Unlike substr(), it cannot throw.
inline std::string_view TakeFront(std::string_view& text, size_t size) {
  const std::string_view front(text.data(),
                               size < text.size() ? size : text.size());
  text.remove_prefix(front.size());
  return front;
}

// `prefix`, if it is there.
inline bool Skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline bool SkipInAnyCase(std::string_view& text, std::string_view prefix) {
  std::string_view rest = text;
  if (!EqualsInAnyCase(TakeFront(rest, prefix.size()), prefix)) return false;
  text = rest;
  return true;
}

// The longest token, if there is one.
inline bool SkipToken(std::string_view& text) {
  return !TakeFront(text, kTokenBytes.Span(text)).empty();
}

inline void SkipBlanks(std::string_view& text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
}

// All up to and with the first `separator`. Returns what stood before that.
inline std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view front = TakeFront(text, text.find(separator));
  TakeFront(text, 1);
  return front;
}

inline std::string_view TrimBlanks(std::string_view text) {
  SkipBlanks(text);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

// H-09: the next element of a list that is not empty, if there is one.
inline bool TakeElement(std::string_view& list, std::string_view& element) {
  while (!list.empty()) {
    element = TrimBlanks(TakeUntil(list, ','));
    if (!element.empty()) return true;
  }
  return false;
}

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_HTTP_TEXT_H_
