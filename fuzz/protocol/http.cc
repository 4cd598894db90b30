#include "fuzz/protocol/http.h"

#include <algorithm>

#include "fuzz/base/strings.h"

namespace wsfuzz::http {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::string_view kCrOrNul("\r\0", 2);

bool IsDigit(char c) { return c >= '0' && c <= '9'; }
bool IsBlank(char c) { return c == ' ' || c == '\t'; }
char Lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool IsAlnumOr(std::string_view others, char c) {
  return IsDigit(c) || (Lower(c) >= 'a' && Lower(c) <= 'z') ||
         others.find(c) != kNowhere;
}

bool IsDigits(std::string_view text) {
  return std::all_of(text.begin(), text.end(), IsDigit);
}

bool IsUriText(std::string_view text, std::string_view delimiters) {
  for (size_t i = 0; i < text.size(); ++i) {
    const bool is_escape =
        text[i] == '%' && i + 2 < text.size() && IsHex(text.substr(i + 1, 2));
    if (!is_escape && !IsAlnumOr("-._~!$&'()*+,;=", text[i]) &&
        delimiters.find(text[i]) == kNowhere) {
      return false;
    }
  }
  return true;
}

bool IsParameterValue(std::string_view text) {
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') {
    return IsToken(text);
  }
  std::string unquoted;
  for (size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '\\' && ++i + 1 == text.size()) return false;
    unquoted += text[i];
  }
  return IsToken(unquoted);
}

bool HasStrayBytes(std::string_view bytes) {
  for (size_t i = 0; i < bytes.size(); ++i) {
    const bool follows_cr = i > 0 && bytes[i - 1] == '\r';
    if (bytes[i] == '\0' || follows_cr != (bytes[i] == '\n')) return true;
  }
  return false;
}

void AddLine(const std::string& line, Head& head) {
  ++head.line_count;
  const size_t colon = line.find(':');
  const std::string_view name = std::string_view{line}.substr(0, colon);
  if (colon != kNowhere && IsToken(name) &&
      IsText(std::string_view{line}.substr(colon))) {
    return head.fields.push_back({Cat(name), line.substr(colon + 1)});
  }
  head.is_malformed = true;
  head.has_blank_before_colon |= colon != kNowhere && !name.empty() &&
                                 IsBlank(name.back()) && IsToken(Trimmed(name));
}

}  // namespace

bool SameName(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return Lower(x) == Lower(y); });
}

bool StartsWithName(std::string_view text, std::string_view start) {
  return SameName(text.substr(0, start.size()), start);
}

std::string_view Trimmed(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view LeadingToken(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), [](char c) {
            return IsAlnumOr("!#$%&'*+-.^_`|~", c);
          })};
}

std::vector<std::string_view> SplitAt(char separator, std::string_view text) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; end != kNowhere; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    pieces.push_back(text.substr(0, end));
  }
  return pieces;
}

bool IsToken(std::string_view text) {
  return !text.empty() && LeadingToken(text).size() == text.size();
}

bool IsText(std::string_view text) {
  const ByteView bytes = AsBytes(text);
  return std::all_of(bytes.begin(), bytes.end(), [](uint8_t byte) {
    return byte == '\t' || (byte >= ' ' && byte != 0x7f);
  });
}

bool IsHost(std::string_view text) {
  const bool is_literal = text.starts_with('[');
  const size_t end = text.find(is_literal ? ']' : ':');
  const std::string_view name = text.substr(0, end);
  if (is_literal ? end == kNowhere || end == 1 ||
                       name.find_first_not_of("0123456789abcdefABCDEF:.", 1) !=
                           kNowhere
                 : name.empty() || !IsUriText(name, "")) {
    return false;
  }
  const std::string_view port = text.substr(name.size() + (is_literal ? 1 : 0));
  return port.empty() || (port[0] == ':' && IsDigits(port.substr(1)));
}

bool IsPath(std::string_view text) {
  return text.starts_with('/') && IsUriText(text, ":@/?");
}

bool IsTarget(std::string_view text) {
  if (!StartsWithName(text, "http://") && !StartsWithName(text, "https://")) {
    return IsPath(text);
  }
  text.remove_prefix(text.find('/') + 2);
  const std::string_view host = text.substr(0, text.find_first_of("/?"));
  return IsHost(host) && IsUriText(text.substr(host.size()), ":@/?");
}

// No value that is a token once unquoted holds a separator, so splitting first
// is right.
bool IsExtension(std::string_view text) {
  const std::vector<std::string_view> parts = SplitAt(';', text);
  return IsToken(Trimmed(parts[0])) &&
         std::all_of(parts.begin() + 1, parts.end(), [](std::string_view part) {
           const size_t sign = part.find('=');
           return IsToken(Trimmed(part.substr(0, sign))) &&
                  (sign == kNowhere ||
                   IsParameterValue(Trimmed(part.substr(sign + 1))));
         });
}

std::optional<int> VersionOf(std::string_view word) {
  if (word.size() != 8 || !word.starts_with("HTTP/") || !IsDigit(word[5]) ||
      word[6] != '.' || !IsDigit(word[7])) {
    return std::nullopt;
  }
  return 10 * (word[5] - '0') + (word[7] - '0');
}

Head::Head(std::string_view bytes) {
  std::vector<std::string> lines;
  size_t offset = 0;
  for (size_t end = 0;
       !is_complete && (end = bytes.find('\n', offset)) != kNowhere;
       offset = end + 1) {
    std::string line(bytes.substr(offset, end - offset));
    if (line.ends_with('\r')) line.pop_back();
    if (line.empty()) {
      is_complete = !lines.empty();
      is_lax |= lines.empty();
      continue;
    }
    const bool is_fold = !lines.empty() && IsBlank(line[0]);
    is_lax |= is_fold;
    std::replace_if(
        line.begin(), line.end(),
        [](char c) { return kCrOrNul.find(c) != kNowhere; }, ' ');
    if (is_fold && lines.size() > 1) {
      lines.back() += line;
    } else {
      lines.push_back(std::move(line));
    }
  }
  if (!lines.empty()) start = lines[0];
  size = is_complete ? offset : bytes.size();
  rest = bytes.substr(size);
  is_lax = (is_lax && is_complete) || HasStrayBytes(bytes.substr(0, size));
  for (size_t i = 1; is_complete && i < lines.size(); ++i) {
    AddLine(lines[i], *this);
  }
}

std::vector<std::string_view> Head::Values(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const Field& field : fields) {
    if (SameName(field.name, name)) values.push_back(field.value());
  }
  return values;
}

std::vector<std::string_view> Head::List(std::string_view name) const {
  std::vector<std::string_view> elements;
  for (const std::string_view value : Values(name)) {
    for (const std::string_view element : SplitAt(',', value)) {
      if (!Trimmed(element).empty()) elements.push_back(Trimmed(element));
    }
  }
  return elements;
}

std::optional<int> Head::Status() const {
  const std::string_view line = start;
  if (line.size() < 12 || !VersionOf(line.substr(0, 8)) || line[8] != ' ' ||
      !IsDigits(line.substr(9, 3)) || (line.size() > 12 && line[12] != ' ')) {
    return std::nullopt;
  }
  return 100 * (line[9] - '0') + 10 * (line[10] - '0') + (line[11] - '0');
}

Head FinalResponse(std::string_view bytes) {
  for (;;) {
    Head head(bytes);
    const int status = head.Status().value_or(0);
    if (!head.is_complete || status / 100 != 1 ||
        status == kSwitchingProtocols) {
      return head;
    }
    bytes = head.rest;
  }
}

}  // namespace wsfuzz::http
