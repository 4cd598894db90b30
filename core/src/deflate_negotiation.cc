#include "wsfuzz/core/deflate_negotiation.h"

#include <cstdint>
#include <optional>
#include <string_view>

#include "http_grammar.h"
#include "http_text.h"

namespace wsfuzz::core {
namespace {

constexpr std::string_view kDeflateName = "permessage-deflate";
constexpr std::string_view kServerContext = "server_no_context_takeover";
constexpr std::string_view kClientContext = "client_no_context_takeover";
constexpr std::string_view kServerWindow = "server_max_window_bits";
constexpr std::string_view kClientWindow = "client_max_window_bits";

struct ParsedElement : DeflateParameters {
  // client_max_window_bits is there, with or without a value.
  bool names_client_window = false;
};

// Takes a token, quoted or not. Zero unless it is 8 to 15.
uint8_t ParseWindowBits(std::string_view value) {
  int bits = 0;
  for (const char c : value) {
    if (c == '"' || c == '\\') continue;
    if (!kDigits.Has(c)) return 0;
    bits = bits * 10 + (c - '0');
    if (bits == 0) return 0;  // A leading zero.
    if (bits > kMaxWindowBits) return 0;
  }
  return bits < kMinWindowBits ? 0 : static_cast<uint8_t>(bits);
}

bool SetOnce(bool& flag) {
  if (flag) return false;
  flag = true;
  return true;
}

// Returns false if the parameter is unknown, repeated or ill-valued.
bool AddParameter(std::string_view text, ParsedElement& element) {
  const std::string_view name = TrimBlanks(TakeUntil(text, '='));
  const std::string_view value = TrimBlanks(text);
  if (name == kServerContext) {
    return value.empty() && SetOnce(element.server_no_context_takeover);
  }
  if (name == kClientContext) {
    return value.empty() && SetOnce(element.client_no_context_takeover);
  }
  if (name == kServerWindow) {
    if (element.server_max_window_bits != 0) return false;
    element.server_max_window_bits = ParseWindowBits(value);
    return element.server_max_window_bits != 0;
  }
  if (name == kClientWindow) {
    if (!SetOnce(element.names_client_window)) return false;
    element.client_max_window_bits = ParseWindowBits(value);
    return value.empty() || element.client_max_window_bits != 0;
  }
  return false;
}

std::string_view TakeExtensionName(std::string_view& element) {
  return TrimBlanks(TakeUntil(element, ';'));
}

// Empty unless `text` is a valid offer. Even a quoted value is a token, so each
// ";" and "=" of an extension is a separator.
std::optional<ParsedElement> ParseElement(std::string_view text) {
  if (!IsExtension(text)) return std::nullopt;
  if (TakeExtensionName(text) != kDeflateName) return std::nullopt;
  ParsedElement element;
  while (!text.empty()) {
    if (!AddParameter(TakeUntil(text, ';'), element)) return std::nullopt;
  }
  return element;
}

// Zero stands for no bound.
uint8_t SmallerWindow(uint8_t a, uint8_t b) {
  if (a == 0 || b == 0) return a == 0 ? b : a;
  return a < b ? a : b;
}

// D-02
DeflateParameters AnswerTo(const ParsedElement& offer,
                           const DeflateParameters& wishes) {
  DeflateParameters answer = wishes;
  answer.server_no_context_takeover |= offer.server_no_context_takeover;
  answer.client_no_context_takeover |= offer.client_no_context_takeover;
  answer.server_max_window_bits = SmallerWindow(offer.server_max_window_bits,
                                                wishes.server_max_window_bits);
  answer.client_max_window_bits = SmallerWindow(offer.client_max_window_bits,
                                                wishes.client_max_window_bits);
  if (!offer.names_client_window) answer.client_max_window_bits = 0;
  return answer;
}

// D-03
bool FitsOffer(const ParsedElement& answer, const DeflateParameters& offer) {
  if (offer.server_no_context_takeover && !answer.server_no_context_takeover) {
    return false;
  }
  if (offer.server_max_window_bits != 0) {
    const uint8_t granted = answer.server_max_window_bits;
    if (granted == 0 || granted > offer.server_max_window_bits) return false;
  }
  if (!answer.names_client_window) return true;
  if (answer.client_max_window_bits == 0) return false;
  return offer.client_max_window_bits != 0;
}

DeflateElement WriteElement(const DeflateParameters& parameters,
                            bool has_client_value) {
  DeflateElement element;
  const auto put = [&](std::string_view piece) {
    for (const char c : piece) element.text[element.size++] = c;
  };
  const auto put_parameter = [&](std::string_view name, int bits = 0) {
    put("; ");
    put(name);
    if (bits == 0) return;
    put(bits < 10 ? "=" : "=1");
    element.text[element.size++] = static_cast<char>('0' + bits % 10);
  };
  put(kDeflateName);
  if (parameters.server_no_context_takeover) put_parameter(kServerContext);
  if (parameters.client_no_context_takeover) put_parameter(kClientContext);
  if (const int bits = parameters.server_max_window_bits; bits != 0) {
    put_parameter(kServerWindow, bits);
  }
  if (const int bits = parameters.client_max_window_bits; bits != 0) {
    put_parameter(kClientWindow, has_client_value ? bits : 0);
  }
  return element;
}

}  // namespace

bool IsValid(const DeflateParameters& parameters) {
  const auto is_valid = [](uint8_t bits) {
    return bits == 0 || (bits >= kMinWindowBits && bits <= kMaxWindowBits);
  };
  return is_valid(parameters.server_max_window_bits) &&
         is_valid(parameters.client_max_window_bits);
}

DeflateElement DeflateOffer(const DeflateParameters& wishes) {
  return WriteElement(wishes, wishes.client_max_window_bits != kMaxWindowBits);
}

DeflateElement DeflateAnswer(const DeflateParameters& agreed) {
  return WriteElement(agreed, /*has_client_value=*/true);
}

std::optional<DeflateParameters> NegotiateDeflate(
    FieldList extensions, const DeflateParameters& wishes) {
  for (const std::string_view text : extensions) {
    const std::optional<ParsedElement> offer = ParseElement(text);
    if (offer) return AnswerTo(*offer, wishes);  // D-01
  }
  return std::nullopt;
}

Rule CheckDeflateAnswer(FieldList extensions, const DeflateParameters& offer,
                        std::optional<DeflateParameters>& agreed) {
  size_t count = 0;
  std::optional<ParsedElement> answer;
  for (std::string_view text : extensions) {
    if (count++ == 0) answer = ParseElement(text);
    if (!IsExtension(text) ||
        !EqualsInAnyCase(TakeExtensionName(text), kDeflateName)) {
      return Rule::kInvalidExtension;  // H-08
    }
  }
  if (count == 0) return Rule::kInvalidExtension;     // H-08
  if (count > 1) return Rule::kInvalidDeflateAnswer;  // D-03
  if (!answer || !FitsOffer(*answer, offer)) {
    return Rule::kInvalidDeflateAnswer;  // D-03
  }
  agreed = *answer;
  return Rule::kNone;
}

}  // namespace wsfuzz::core
