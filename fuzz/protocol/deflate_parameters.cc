#include "fuzz/protocol/deflate_parameters.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/strings.h"

namespace wsfuzz::deflate {
namespace {

// Zero unless it is 8 to 15.
uint8_t BitsOf(std::string_view value) {
  std::string digits(http::Trimmed(value));
  std::erase_if(digits, [](char c) { return c == '"' || c == '\\'; });
  for (uint8_t bits = kFewestBits; bits <= kMostBits; ++bits) {
    if (digits == Cat(bits)) return bits;
  }
  return 0;
}

std::optional<Parameters> ReadElement(std::string_view element, bool is_offer) {
  if (!http::IsExtension(element)) return std::nullopt;
  const std::vector<std::string_view> parts = http::SplitAt(';', element);
  Parameters read;
  for (const std::string_view part : std::span(parts).subspan(1)) {
    const size_t sign = part.find('=');
    const bool has_value = sign != std::string_view::npos;
    size_t index = 0;
    while (!http::SameName(http::Trimmed(part.substr(0, sign)),
                           kParameterNames[index])) {
      if (++index == kParameterNames.size()) return std::nullopt;
    }
    Window& window = index % 2 == 0 ? read.server : read.client;
    if (index < 2) {
      if (has_value || std::exchange(window.no_context_takeover, true)) {
        return std::nullopt;
      }
      continue;
    }
    const uint8_t bits = has_value ? BitsOf(part.substr(sign + 1))
                         : is_offer && &window == &read.client ? kMostBits
                                                               : 0;
    if (bits == 0 || std::exchange(window.bits, bits) != 0) return std::nullopt;
  }
  return read;
}

}  // namespace

std::vector<std::string_view> ElementsOf(const http::Head& head) {
  std::vector<std::string_view> elements = head.List(http::kExtensions);
  std::erase_if(elements, [](std::string_view element) {
    return !http::SameName(http::LeadingToken(element), kName);
  });
  return elements;
}

std::optional<Parameters> ReadOffer(std::string_view element) {
  return ReadElement(element, /*is_offer=*/true);
}

std::optional<Parameters> ReadAnswer(std::string_view element) {
  return ReadElement(element, /*is_offer=*/false);
}

std::vector<Parameters> ValidOffersOf(const http::Head& request) {
  std::vector<Parameters> offers;
  for (const std::string_view element : ElementsOf(request)) {
    if (const auto offer = ReadOffer(element)) offers.push_back(*offer);
  }
  return offers;
}

std::string WriteOffer(const Parameters& offer) {
  std::string text = WriteAnswer(offer);
  if (offer.client.bits == kMostBits) text.erase(text.rfind('='));
  return text;
}

std::string WriteAnswer(const Parameters& answer) {
  std::string text(kName);
  for (size_t i = 0; i < kParameterNames.size(); ++i) {
    const Window& window = i % 2 == 0 ? answer.server : answer.client;
    if (i < 2 ? window.no_context_takeover : window.bits != 0) {
      text += Cat("; ", kParameterNames[i], i < 2 ? "" : Cat("=", window.bits));
    }
  }
  return text;
}

Parameters AnswerTo(const Parameters& offer, Parameters wishes) {
  const auto narrow = [](uint8_t& bits, uint8_t offered) {
    if (offered != 0 && (bits == 0 || offered < bits)) bits = offered;
  };
  wishes.server.no_context_takeover |= offer.server.no_context_takeover;
  narrow(wishes.server.bits, offer.server.bits);
  if (offer.client.bits == 0) wishes.client.bits = 0;
  if (wishes.client.bits != 0) narrow(wishes.client.bits, offer.client.bits);
  return wishes;
}

}  // namespace wsfuzz::deflate
