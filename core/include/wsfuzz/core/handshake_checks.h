// The checks and the values of the opening handshake (RFC 6455, 4), for a
// caller that reads and writes HTTP itself. handshake.h does it all from bytes.

#ifndef WSFUZZ_CORE_HANDSHAKE_CHECKS_H_
#define WSFUZZ_CORE_HANDSHAKE_CHECKS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "wsfuzz/core/deflate_negotiation.h"
#include "wsfuzz/core/fields.h"
#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

// Sixteen bytes that are chosen at random for each connection (4.1).
using Nonce = std::array<uint8_t, 16>;

// The padded base64 of `kBytes` bytes.
template <size_t kBytes>
struct Base64 {
  std::string_view view() const { return {text.data(), text.size()}; }

  std::array<char, (kBytes + 2) / 3 * 4> text = {};
};

using HandshakeKey = Base64<16>;
using AcceptValue = Base64<20>;

// The Sec-WebSocket-Key that stands for `nonce`.
HandshakeKey KeyFor(const Nonce& nonce);
// The Sec-WebSocket-Accept that answers `key`.
AcceptValue AcceptValueFor(std::string_view key);

struct RequestLine {
  std::string_view method;
  std::string_view target;
  std::string_view version;  // Such as "HTTP/1.1".
};

// A valid request, as views of what was checked. Nothing is percent-decoded.
struct Request {
  std::string_view path;   // Starts with a slash.
  std::string_view query;  // What follows the first "?".
  // The host of an absolute target, or else the Host field (RFC 9112, 3.2.2).
  std::string_view host;
  std::string_view origin;  // The first Origin field, or empty.
  std::string_view key;
  FieldList subprotocols;
  FieldList extensions;  // Each with its parameters, as it was written.
  Fields fields;         // All of them.
};

// Returns the first rule that a request breaks. With Rule::kNone it has filled
// in `request`, and otherwise leaves it alone.
[[nodiscard]] Rule CheckRequest(const RequestLine& line, Fields fields,
                                Request& request);

// The HTTP status that refuses a request for breaking `rule`. A 426 must come
// with "Sec-WebSocket-Version: 13".
uint16_t StatusFor(Rule rule);

// The first of `spoken` that the request offers, or else an empty view.
std::string_view ChooseSubprotocol(const Request& request,
                                   std::span<const std::string_view> spoken);

struct Response {
  uint16_t status = 0;
  Fields fields;
  std::string_view subprotocol;  // One of those offered, or empty.
  std::optional<DeflateParameters> deflate =
      {};  // What is agreed, if anything.
};

// Returns the first rule that is broken by the `status` and the `fields` of a
// response, to a request with that key, those subprotocols and that offer of
// compression. With Rule::kNone it has set `subprotocol` and `deflate`.
[[nodiscard]] Rule CheckResponse(
    Response& response, std::string_view key,
    std::span<const std::string_view> offered,
    const std::optional<DeflateParameters>& deflate = {});

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_HANDSHAKE_CHECKS_H_
