// The ways in which a library can break a property, as the catalogue lists
// them.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_CLAUSE_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_CLAUSE_H_

#include <algorithm>
#include <optional>
#include <string_view>

#include "fuzz/protocol/catalogue.h"

namespace wsfuzz::library {

// One of the catalogue's `violations`.
struct Clause {
  Id id;
  std::string_view text;
  Grade grade;
};

constexpr std::optional<Clause> FindClause(Id id, std::string_view text) {
  for (const auto& [listed, grade] : PropertyOf(id).violations) {
    if (listed == text) return Clause{id, listed, grade};
  }
  return std::nullopt;
}

template <size_t kSize>
struct Literal {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr Literal(const char (&given)[kSize]) {
    std::copy_n(given, kSize, text);
  }
  char text[kSize]{};
};

// A compile error unless the catalogue lists it.
template <Id kId, Literal kText>
inline constexpr Clause kClause = FindClause(kId, kText.text).value();

// Each receiving rule has these two.
inline constexpr std::string_view kWronglyAccepted = "wrongly accepted";
inline constexpr std::string_view kWrongCode = "wrong code";

constexpr bool IsGradedIfRule(Id id) {
  return !PropertyOf(id).rule ||
         (FindClause(id, kWronglyAccepted) && FindClause(id, kWrongCode));
}
static_assert(Forgotten<FirstPropertyWithout(IsGradedIfRule)>::kNone);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_CLAUSE_H_
