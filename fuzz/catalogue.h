// The properties of catalogue.json, as C++ sees them.

#ifndef WSFUZZ_FUZZ_CATALOGUE_H_
#define WSFUZZ_FUZZ_CATALOGUE_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace wsfuzz {

enum class Id : uint8_t {
#define WSFUZZ_PROPERTY(enumerator, ...) enumerator,
#include "catalogue_rows.inc"
#undef WSFUZZ_PROPERTY
  // Not a property: a difference from the model that no monitor names.
  kDiff,
};

inline constexpr size_t kPropertyCount = static_cast<size_t>(Id::kDiff);

struct Property {
  std::string_view id;
  std::string_view name;
  std::string_view section;  // Of RFC 6455. May be empty.
  std::string_view statement;
};

inline constexpr std::array<Property, kPropertyCount + 1> kProperties = {{
#define WSFUZZ_PROPERTY(enumerator, words, ...) {__VA_ARGS__},
#include "catalogue_rows.inc"
#undef WSFUZZ_PROPERTY
    {"DIFF", "Equals the model", "",
     "The implementation and the proved model give the same trace."},
}};

constexpr const Property& PropertyOf(Id id) {
  return kProperties[static_cast<size_t>(id)];
}

constexpr std::string_view Name(Id id) { return PropertyOf(id).id; }

constexpr std::optional<Id> FindId(std::string_view name) {
  for (size_t i = 0; i < kProperties.size(); ++i) {
    if (kProperties[i].id == name) return static_cast<Id>(i);
  }
  return std::nullopt;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_CATALOGUE_H_
