// Agreeing on permessage-deflate (RFC 7692, 5 and 7.1), for a caller that reads
// and writes HTTP itself. handshake.h does it all from bytes.

#ifndef WSFUZZ_CORE_DEFLATE_NEGOTIATION_H_
#define WSFUZZ_CORE_DEFLATE_NEGOTIATION_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "wsfuzz/core/fields.h"
#include "wsfuzz/core/rule.h"

namespace wsfuzz::core {

inline constexpr uint8_t kMinWindowBits = 8;
inline constexpr uint8_t kMaxWindowBits = 15;

// What an application wishes for, or what two endpoints have agreed. Each
// parameter binds what the side in its name sends.
struct DeflateParameters {
  bool server_no_context_takeover = false;
  bool client_no_context_takeover = false;
  // From 8 to 15, or zero for no such parameter.
  uint8_t server_max_window_bits = 0;
  uint8_t client_max_window_bits = 0;

  bool operator==(const DeflateParameters&) const = default;
};

// Whether both window sizes are in range.
bool IsValid(const DeflateParameters& parameters);

// A value of Sec-WebSocket-Extensions.
struct DeflateElement {
  std::string_view view() const { return {text.data(), size}; }

  std::array<char, 128> text = {};
  size_t size = 0;
};

// What a client writes to offer `wishes`, and a server to answer with `agreed`.
// The parameters must be valid.
DeflateElement DeflateOffer(const DeflateParameters& wishes);
DeflateElement DeflateAnswer(const DeflateParameters& agreed);

// Takes the first valid offer among a request's `extensions`, and adds to it
// the server's valid `wishes`, where it may. Empty if there is no such offer.
std::optional<DeflateParameters> NegotiateDeflate(
    FieldList extensions, const DeflateParameters& wishes);

// Returns the first rule that is broken by the `extensions` of a response that
// has that field. With Rule::kNone it has set `agreed`. CheckResponse() calls
// this.
[[nodiscard]] Rule CheckDeflateAnswer(FieldList extensions,
                                      const DeflateParameters& offer,
                                      std::optional<DeflateParameters>& agreed);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_DEFLATE_NEGOTIATION_H_
