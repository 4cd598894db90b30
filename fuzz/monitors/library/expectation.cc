#include "fuzz/monitors/library/expectation.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::library {

std::optional<Mismatch> FirstMismatch(std::span<const Expectation> expectations,
                                      std::span<const Act> acts) {
  const auto is_owed = [](const Expectation& expectation) {
    return expectation.owed;
  };
  auto next = expectations.begin();
  for (const Act& act : acts) {
    const auto met = std::find_if(next, expectations.end(),
                                  [&](const Expectation& expectation) {
                                    return expectation.IsMetBy(act);
                                  });
    const auto skipped = std::find_if(next, met, is_owed);
    if (met != expectations.end()) {
      if (skipped != met) return Mismatch{Mismatch::kMissing, &*skipped};
      next = met + 1;
      continue;
    }
    const bool is_surplus = skipped == met;
    if (next != expectations.begin() && next[-1].IsMetBy(act)) {
      return Mismatch{Mismatch::kRepeated, &next[-1], &act, is_surplus};
    }
    if (next == expectations.end() || act.at < next->at) {
      return Mismatch{Mismatch::kStray, nullptr, &act, is_surplus};
    }
    return Mismatch{Equal(act.payload, next->payload) ? Mismatch::kWrongKind
                                                      : Mismatch::kWrongBytes,
                    &*next, &act, is_surplus};
  }
  const auto missing = std::find_if(next, expectations.end(), is_owed);
  if (missing == expectations.end()) return std::nullopt;
  return Mismatch{Mismatch::kMissing, &*missing};
}

std::string Describe(const Act* act, const Act* other) {
  if (!act) return "nothing";
  return Cat(Name(act->kind), " ",
             other ? monitor::Contrast(act->payload, other->payload)
                   : Excerpt(act->payload));
}

}  // namespace wsfuzz::library
