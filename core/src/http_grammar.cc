#include "http_grammar.h"

#include <optional>
#include <string_view>

#include "http_text.h"

namespace wsfuzz::core {
namespace {

constexpr ByteSet kHexDigits = kDigits.With("ABCDEFabcdef");
constexpr ByteSet kAddressBytes = kHexDigits.With(":.");
constexpr ByteSet kUriBytes = kAlphanumerics.With("-._~!$&'()*+,;=");
constexpr ByteSet kPathBytes = kUriBytes.With(":@/?");

// Whether `text` has only bytes of `plain`, and "%" with two hex digits.
bool IsPercentEncoded(std::string_view text, const ByteSet& plain) {
  while (true) {
    text.remove_prefix(plain.Span(text));
    if (!Skip(text, "%")) return text.empty();
    if (kHexDigits.Span(TakeFront(text, 2)) != 2) return false;
  }
}

// A parameter's value must be a token even if it is quoted.
bool SkipParameterValue(std::string_view& text) {
  if (!Skip(text, "\"")) return SkipToken(text);
  do {
    Skip(text, "\\");
    if (!IsToken(TakeFront(text, 1))) return false;
  } while (!Skip(text, "\""));
  return true;
}

}  // namespace

bool IsHttpVersion(std::string_view text) {
  return Skip(text, "HTTP/1.") && text.size() == 1 && text[0] >= '1' &&
         text[0] <= '9';
}

bool IsHost(std::string_view text) {
  if (Skip(text, "[")) {
    const std::string_view address = TakeFront(text, kAddressBytes.Span(text));
    if (address.empty() || !Skip(text, "]")) return false;
  } else {
    const std::string_view name = TakeFront(text, text.find(':'));
    if (name.empty() || !IsPercentEncoded(name, kUriBytes)) return false;
  }
  return text.empty() || (Skip(text, ":") && kDigits.HasAll(text));
}

bool IsPath(std::string_view text) {
  return text.starts_with('/') && IsPercentEncoded(text, kPathBytes);
}

bool IsProtocol(std::string_view text) {
  if (!SkipToken(text)) return false;
  return text.empty() || (Skip(text, "/") && IsToken(text));
}

bool IsExtension(std::string_view text) {
  if (!SkipToken(text)) return false;
  while (!text.empty()) {
    SkipBlanks(text);
    if (!Skip(text, ";")) return false;
    SkipBlanks(text);
    if (!SkipToken(text)) return false;
    SkipBlanks(text);
    if (!Skip(text, "=")) continue;
    SkipBlanks(text);
    if (!SkipParameterValue(text)) return false;
  }
  return true;
}

std::optional<Target> ParseTarget(std::string_view text) {
  Target target;
  if (!text.starts_with('/')) {
    if (!SkipInAnyCase(text, "http://") && !SkipInAnyCase(text, "https://")) {
      return std::nullopt;
    }
    target.host = TakeFront(text, text.find_first_of("/?"));
    if (!IsHost(target.host)) return std::nullopt;
  }
  if (!IsPercentEncoded(text, kPathBytes)) return std::nullopt;
  target.path = TakeUntil(text, '?');
  if (target.path.empty()) target.path = "/";
  target.query = text;
  return target;
}

}  // namespace wsfuzz::core
