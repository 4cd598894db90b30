// The harness's own reading of HTTP heads, and of the grammar of the opening
// handshake (docs/behaviour.md).

#ifndef WSFUZZ_FUZZ_PROTOCOL_HTTP_H_
#define WSFUZZ_FUZZ_PROTOCOL_HTTP_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace wsfuzz::http {

inline constexpr std::string_view kHost = "Host";
inline constexpr std::string_view kUpgrade = "Upgrade";
inline constexpr std::string_view kConnection = "Connection";
inline constexpr std::string_view kKey = "Sec-WebSocket-Key";
inline constexpr std::string_view kVersion = "Sec-WebSocket-Version";
inline constexpr std::string_view kAccept = "Sec-WebSocket-Accept";
inline constexpr std::string_view kProtocol = "Sec-WebSocket-Protocol";
inline constexpr std::string_view kExtensions = "Sec-WebSocket-Extensions";
inline constexpr std::string_view kContentLength = "Content-Length";
inline constexpr std::string_view kTransferEncoding = "Transfer-Encoding";

inline constexpr int kSwitchingProtocols = 101;

// These two ignore the case of ASCII letters.
bool SameName(std::string_view a, std::string_view b);
bool StartsWithName(std::string_view text, std::string_view start);

std::string_view Trimmed(std::string_view text);
std::string_view LeadingToken(std::string_view text);
// With the empty pieces.
std::vector<std::string_view> SplitAt(char separator, std::string_view text);

bool IsToken(std::string_view text);
bool IsText(std::string_view text);
bool IsHost(std::string_view text);
bool IsPath(std::string_view text);
bool IsTarget(std::string_view text);
bool IsExtension(std::string_view text);
// "HTTP/1.1" gives 11.
std::optional<int> VersionOf(std::string_view word);

struct Field {
  std::string name;
  std::string text;  // All that follows the colon.

  std::string_view value() const { return Trimmed(text); }
};

// A head as the most lenient recipient reads it. A line ends at any LF, a
// folded line is joined to the one before, and a CR or a NUL is a blank.
struct Head {
  explicit Head(std::string_view bytes);

  bool Has(std::string_view name) const { return !Values(name).empty(); }
  std::vector<std::string_view> Values(std::string_view name) const;
  // The elements of all the lines of a list, less the empty ones.
  std::vector<std::string_view> List(std::string_view name) const;
  // Unset unless the start line is a status line.
  std::optional<int> Status() const;
  bool is_odd() const { return is_lax || is_malformed; }

  bool is_complete = false;
  size_t size = 0;
  std::string_view rest;  // The bytes after a complete head.
  std::string start;
  std::vector<Field> fields;
  size_t line_count = 0;  // After the start line.
  // It takes such leniency to read it.
  bool is_lax = false;
  // Even then, some line is no field.
  bool is_malformed = false;
  bool has_blank_before_colon = false;
};

// The first head of `bytes` that is no interim response.
Head FinalResponse(std::string_view bytes);

}  // namespace wsfuzz::http

#endif  // WSFUZZ_FUZZ_PROTOCOL_HTTP_H_
