// The parameters of permessage-deflate (RFC 7692, 7.1). Names are read in any
// case, since the RFC does not say that a library may not.

#ifndef WSFUZZ_FUZZ_PROTOCOL_DEFLATE_PARAMETERS_H_
#define WSFUZZ_FUZZ_PROTOCOL_DEFLATE_PARAMETERS_H_

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/protocol/http.h"

namespace wsfuzz::deflate {

inline constexpr std::string_view kName = "permessage-deflate";
inline constexpr uint8_t kFewestBits = 8;
inline constexpr uint8_t kMostBits = 15;

// What binds one sender.
struct Window {
  bool no_context_takeover = false;
  uint8_t bits = 0;  // Zero: there is no such parameter.

  size_t size() const { return size_t{1} << (bits == 0 ? kMostBits : bits); }
  bool operator==(const Window&) const = default;
};

struct Parameters {
  Window server;
  Window client;

  bool operator==(const Parameters&) const = default;
};

// The two takeovers and then the two sizes, the server's first.
inline constexpr std::array<std::string_view, 4> kParameterNames = {
    "server_no_context_takeover", "client_no_context_takeover",
    "server_max_window_bits", "client_max_window_bits"};

// The elements of Sec-WebSocket-Extensions that have this extension's name.
std::vector<std::string_view> ElementsOf(const http::Head& head);

// Unset if the element is not valid. In an offer, a client_max_window_bits with
// no value is read as 15.
std::optional<Parameters> ReadOffer(std::string_view element);
std::optional<Parameters> ReadAnswer(std::string_view element);
std::vector<Parameters> ValidOffersOf(const http::Head& request);

std::string WriteOffer(const Parameters& offer);
std::string WriteAnswer(const Parameters& answer);

// The answer to `offer` that is nearest to `wishes`.
Parameters AnswerTo(const Parameters& offer, Parameters wishes);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_PROTOCOL_DEFLATE_PARAMETERS_H_
