// The checks are in the order of docs/behaviour.md.

#include "wsfuzz/core/handshake_checks.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "http_grammar.h"
#include "http_text.h"
#include "known_fields.h"

namespace wsfuzz::core {
namespace {

constexpr ByteSet kBase64Bytes = kAlphanumerics.With("+/");

bool IsValidList(const KnownList& list) {
  return list.has_wanted && !list.has_malformed;
}

// From 0 to 255, with no leading zero (4.3).
bool IsVersionNumber(std::string_view text) {
  if (text.empty() || text.size() > 3 || !kDigits.HasAll(text)) return false;
  if (text.size() > 1 && text[0] == '0') return false;
  return text.size() < 3 || text <= "255";
}

// Whether it decodes to 16 bytes. The padding bits are not looked at, since
// those of the example in 4.1 are not zero.
bool IsKey(std::string_view text) {
  return text.size() == 24 && kBase64Bytes.Span(text) == 22 &&
         text.ends_with("==");
}

Rule JudgeRequestFields(const KnownFields& known) {
  if (known.host.count > 1) return Rule::kMalformedHead;             // H-10
  if (!IsHost(known.host.value)) return Rule::kInvalidRequest;       // H-01
  if (!IsValidList(known.upgrade)) return Rule::kInvalidRequest;     // H-01
  if (!IsValidList(known.connection)) return Rule::kInvalidRequest;  // H-01
  if (known.has_body) return Rule::kInvalidRequest;                  // H-01
  if (known.version.count != 1 || !IsVersionNumber(known.version.value)) {
    return Rule::kInvalidVersion;  // H-03
  }
  if (known.version.value != "13") return Rule::kUnsupportedVersion;  // H-03
  if (known.key.count != 1 || !IsKey(known.key.value)) {
    return Rule::kInvalidKey;  // H-02
  }
  if (known.subprotocols.count != 0 && !IsValidList(known.subprotocols)) {
    return Rule::kInvalidSubprotocol;  // H-07
  }
  if (known.extensions.count != 0 && !IsValidList(known.extensions)) {
    return Rule::kInvalidExtension;  // H-08
  }
  return Rule::kNone;
}

// H-06
bool ConfirmsUpgrade(const KnownFields& known, std::string_view key) {
  if (known.upgrade.count != 1) return false;
  if (!EqualsInAnyCase(known.upgrade.value, "websocket")) return false;
  if (!IsValidList(known.connection)) return false;
  if (known.accept.count != 1) return false;
  return known.accept.value == AcceptValueFor(key).view();
}

}  // namespace

Rule CheckRequest(const RequestLine& line, Fields fields, Request& request) {
  const std::optional<Target> target = ParseTarget(line.target);
  if (line.method != "GET" || !target || !IsHttpVersion(line.version)) {
    return Rule::kInvalidRequest;  // H-01
  }
  KnownFields known;
  if (!GatherFields(fields, known)) return Rule::kMalformedHead;  // H-10
  const Rule rule = JudgeRequestFields(known);
  if (rule != Rule::kNone) return rule;
  request = {.path = target->path,
             .query = target->query,
             .host = target->host.empty() ? known.host.value : target->host,
             .origin = known.origin.value,
             .key = known.key.value,
             .subprotocols = known.subprotocol_list,
             .extensions = known.extension_list,
             .fields = fields};
  return Rule::kNone;
}

uint16_t StatusFor(Rule rule) {
  if (rule == Rule::kUnsupportedVersion) return 426;
  if (rule == Rule::kHeadTooLong) return 431;
  if (rule == Rule::kInvalidHeadString) return 500;
  return 400;
}

std::string_view ChooseSubprotocol(const Request& request,
                                   std::span<const std::string_view> spoken) {
  for (const std::string_view name : spoken) {
    if (request.subprotocols.Contains(name)) return name;  // H-07
  }
  return {};
}

Rule CheckResponse(Response& response, std::string_view key,
                   std::span<const std::string_view> offered,
                   const std::optional<DeflateParameters>& deflate) {
  if (response.status != 101) return Rule::kInvalidResponse;  // H-06
  KnownFields known;
  if (!GatherFields(response.fields, known)) {
    return Rule::kMalformedHead;  // H-10
  }
  if (!ConfirmsUpgrade(known, key)) return Rule::kInvalidResponse;

  response.deflate.reset();
  if (known.extensions.count != 0) {
    if (!deflate) return Rule::kInvalidExtension;  // H-08
    const Rule rule =
        CheckDeflateAnswer(known.extension_list, *deflate, response.deflate);
    if (rule != Rule::kNone) return rule;
  }

  response.subprotocol = {};
  if (known.subprotocols.count == 0) return Rule::kNone;
  if (known.subprotocols.count > 1) return Rule::kInvalidSubprotocol;  // H-07
  for (const std::string_view name : offered) {
    if (name != known.subprotocols.value) continue;
    response.subprotocol = name;
    return Rule::kNone;
  }
  return Rule::kInvalidSubprotocol;  // H-07
}

}  // namespace wsfuzz::core
