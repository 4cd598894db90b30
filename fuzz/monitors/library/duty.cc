#include "fuzz/monitors/library/duty.h"

#include <algorithm>

#include "fuzz/monitors/queries.h"
#include "fuzz/scenario/strings.h"

namespace wsfuzz::library {

std::optional<Mismatch> FirstMismatch(std::span<const Duty> duties,
                                      std::span<const Act> acts) {
  const auto is_owed = [](const Duty& duty) { return duty.owed; };
  auto next = duties.begin();
  for (const Act& act : acts) {
    const auto met = std::find_if(next, duties.end(), [&](const Duty& duty) {
      return duty.IsMetBy(act);
    });
    const auto skipped = std::find_if(next, met, is_owed);
    if (met != duties.end()) {
      if (skipped != met) return Mismatch{Mismatch::kMissing, &*skipped};
      next = met + 1;
      continue;
    }
    const bool is_surplus = skipped == met;
    if (next != duties.begin() && next[-1].IsMetBy(act)) {
      return Mismatch{Mismatch::kRepeated, &next[-1], &act, is_surplus};
    }
    if (next == duties.end() || act.at < next->at) {
      return Mismatch{Mismatch::kStray, nullptr, &act, is_surplus};
    }
    return Mismatch{Equal(act.payload, next->payload) ? Mismatch::kWrongKind
                                                      : Mismatch::kWrongBytes,
                    &*next, &act, is_surplus};
  }
  const auto missing = std::find_if(next, duties.end(), is_owed);
  if (missing == duties.end()) return std::nullopt;
  return Mismatch{Mismatch::kMissing, &*missing};
}

std::string Describe(const Act* act, const Act* other) {
  if (!act) return "nothing";
  return Cat(Name(act->kind), " ",
             other ? monitor::Contrast(act->payload, other->payload)
                   : Excerpt(act->payload));
}

}  // namespace wsfuzz::library
