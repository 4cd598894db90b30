#include "tools/command/import/handshake.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>

#include "absl/strings/ascii.h"
#include "tools/command/support/status.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kHttpVersion = "HTTP/1.";

struct HttpHead {
  bool is_request = false;
  std::string status;
  std::string extensions;
  std::string_view text;
  bool names_websocket = false;
  bool is_chunked = false;
  uint64_t body_size = 0;
};

// Less its end, which may be a bare LF. Unset if it has no end.
std::optional<std::string_view> TakeHttpLine(std::string_view& stream) {
  const size_t end = stream.find('\n');
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view line = stream.substr(0, end);
  stream.remove_prefix(end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

uint64_t LeadingNumber(std::string_view text, int base) {
  uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, base);
  return number;
}

std::string Normalized(std::string_view text) {
  return absl::AsciiStrToLower(absl::StripAsciiWhitespace(std::string(text)));
}

std::optional<HttpHead> TakeHead(std::string_view& stream) {
  HttpHead head{.is_request = !stream.starts_with(kHttpVersion),
                .text = stream};
  std::string_view start = TakeHttpLine(stream).value_or("");
  start.remove_prefix(start.find(' ') + 1);
  if (!head.is_request) head.status = start.substr(0, 3);
  while (const std::optional<std::string_view> line = TakeHttpLine(stream)) {
    if (line->empty()) {
      head.text.remove_suffix(stream.size());
      return head;
    }
    const size_t colon = line->find(':');
    const std::string name = Normalized(line->substr(0, colon));
    const std::string value = Normalized(line->substr(colon + 1));
    if (name == "upgrade") {
      head.names_websocket |= value.find("websocket") != std::string::npos;
    } else if (name == "sec-websocket-extensions") {
      head.extensions += Cat(head.extensions.empty() ? "" : ", ", value);
    } else if (name == "content-length") {
      head.body_size = LeadingNumber(value, 10);
    } else if (name == "transfer-encoding") {
      head.is_chunked = value.ends_with("chunked");
    }
  }
  return std::nullopt;
}

bool SkipBytes(std::string_view& stream, uint64_t size) {
  if (size > stream.size()) return false;
  stream.remove_prefix(static_cast<size_t>(size));
  return true;
}

// False if the stream ends first.
bool SkipBody(std::string_view& stream, const HttpHead& head) {
  // A 304, or the answer to HEAD, declares a body and has none.
  if (!head.is_request && StartsAsHttp(stream)) return true;
  if (!head.is_chunked) return SkipBytes(stream, head.body_size);
  for (;;) {
    const uint64_t size = LeadingNumber(TakeHttpLine(stream).value_or(""), 16);
    if (size == 0) break;
    if (!SkipBytes(stream, size) || !TakeHttpLine(stream)) return false;
  }
  while (const std::optional<std::string_view> trailer = TakeHttpLine(stream)) {
    if (trailer->empty()) return true;
  }
  return false;
}

// A load balancer's line (the PROXY protocol), and what editors put first.
void SkipPreamble(std::string_view& stream) {
  if (stream.starts_with("\ufeff")) stream.remove_prefix(3);
  if (stream.starts_with("PROXY TCP")) TakeHttpLine(stream);
  SkipBytes(stream, stream.find_first_not_of("\r\n"));
}

}  // namespace

bool StartsAsHttp(std::string_view stream) {
  constexpr size_t kLongestStartLine = 1 << 16;
  stream = stream.substr(0, kLongestStartLine);
  SkipPreamble(stream);
  const std::string_view line = TakeHttpLine(stream).value_or("");
  if (line.starts_with(kHttpVersion)) return true;
  const size_t method = line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ");
  return method >= 3 && method == line.find(' ') &&
         line.substr(line.rfind(' ') + 1).starts_with(kHttpVersion);
}

CapturedHandshake FindHandshake(std::string_view stream) {
  CapturedHandshake handshake;
  for (std::string_view rest = stream; StartsAsHttp(rest);) {
    SkipPreamble(rest);
    const bool is_request = !rest.starts_with(kHttpVersion);
    if (handshake.end > 0 && is_request != handshake.is_request) break;
    const std::optional<HttpHead> head = TakeHead(rest);
    const bool upgrades =
        head && head->names_websocket && (is_request || head->status == "101");
    if (!head || !(upgrades || SkipBody(rest, *head))) {
      return {CapturedHandshake::kCutShort, is_request,
              head ? head->status : ""};
    }
    handshake = {
        upgrades ? CapturedHandshake::kUpgrade : CapturedHandshake::kNoUpgrade,
        is_request,
        head->status,
        head->extensions,
        stream.size() - rest.size(),
        Cat(head->text)};
    // A client whose upgrade is refused may ask again.
    if (upgrades && !is_request) break;
  }
  return handshake;
}

}  // namespace wsfuzz
