// The properties of catalogue.json, as C++ sees them.

#ifndef WSFUZZ_FUZZ_PROTOCOL_CATALOGUE_H_
#define WSFUZZ_FUZZ_PROTOCOL_CATALOGUE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "fuzz/protocol/capability.h"

namespace wsfuzz {

enum class Id : uint8_t {
#define WSFUZZ_PROPERTY(enumerator, ...) enumerator,
#include "catalogue_rows.inc"
#undef WSFUZZ_PROPERTY
  // Not a property: a difference from the model that no monitor names.
  kDiff,
};

inline constexpr size_t kPropertyCount = static_cast<size_t>(Id::kDiff);

// How a violation by a library is graded (docs/verdicts.md).
enum class Grade : uint8_t {
  kStrict,
  kMust,
  // Strict, unless the application needs the report in order to answer.
  kMustIfAppAnswersPings,
  kMustIfAppAnswersClose,
};

// A property that says that a received frame must fail the connection.
struct ReceivingRule {
  uint16_t code = 0;              // To close with.
  bool is_of_one_header = false;  // A frame decoder judges it too.
};

struct Property {
  std::string_view id;
  std::string_view name;
  int rfc = 0;
  std::string_view section;  // May be empty.
  std::string_view statement;
  // What the section asks of any implementation, for a bug report.
  std::string_view asks;
  Capabilities needs;  // Without one of them it is not checked.
  std::optional<ReceivingRule> rule;
  // Each way in which a library can break it. The unused entries are empty.
  std::array<std::pair<std::string_view, Grade>, 20> violations;
};

inline constexpr std::array<Property, kPropertyCount + 1> kProperties = {{
#define WSFUZZ_PROPERTY(enumerator, words, ...) {__VA_ARGS__},
#include "catalogue_rows.inc"
#undef WSFUZZ_PROPERTY
    {"DIFF", "Equals the model", 0, "",
     "The implementation and the proved model give the same trace."},
}};

constexpr const Property& PropertyOf(Id id) {
  return kProperties[static_cast<size_t>(id)];
}

constexpr std::string_view Name(Id id) { return PropertyOf(id).id; }

// For code that must handle every property. With
//   static_assert(Forgotten<FirstPropertyWithout(IsHandled)>::kNone);
// the compiler names the first one that is not.
template <Id>
struct Forgotten;
template <>
struct Forgotten<Id::kDiff> {
  static constexpr bool kNone = true;
};

constexpr Id FirstPropertyWithout(bool (*holds)(Id)) {
  size_t i = 0;
  while (i < kPropertyCount && holds(static_cast<Id>(i))) ++i;
  return static_cast<Id>(i);
}

constexpr std::optional<Id> FindId(std::string_view name) {
  for (size_t i = 0; i < kProperties.size(); ++i) {
    if (kProperties[i].id == name) return static_cast<Id>(i);
  }
  return std::nullopt;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PROTOCOL_CATALOGUE_H_
