#include "fuzz/minimizer/search.h"

#include <algorithm>
#include <string_view>

#include "fuzz/scenario/engine_form.h"

namespace wsfuzz {
namespace {

uint64_t DataSize(const Draft& draft) {
  uint64_t size = 0;
  for (const Step& step : draft.steps) {
    if (const Data* data = DataOf(step)) size += data->size();
  }
  return size;
}

}  // namespace

Search::Search(const Scenario& scenario, const Reproduces& reproduces,
               const ShouldStop& should_stop)
    : reproduces_(reproduces),
      should_stop_(should_stop),
      best_(Draft::Of(scenario)),
      weight_(best_.Weigh()) {}

bool Search::Offer(Draft candidate) {
  if (Accept(candidate)) return true;
  // A fault at the edge of the limit or the room needs both to move together.
  const uint64_t before = DataSize(best_);
  const uint64_t dropped = before - std::min(before, DataSize(candidate));
  if (dropped == 0) return false;
  Settings& settings = candidate.settings;
  if (settings.limit != kDefaultLimit && settings.limit >= dropped) {
    settings.limit -= dropped;
    if (Accept(candidate)) return true;
    settings.limit += dropped;
  }
  if (settings.room < dropped) return false;
  *settings.room -= dropped;
  return Accept(candidate);
}

bool Search::Accept(const Draft& candidate) {
  const Draft::Weight weight = candidate.Weigh();
  if (weight >= weight_) return false;
  const Scenario scenario = candidate.ToScenario();
  const size_t hash =
      std::hash<std::string_view>()(AsText(EncodeEngineForm(scenario)));
  if (refuted_.contains(hash)) return false;
  if (!reproduces_(scenario)) {
    refuted_.insert(hash);
    return false;
  }
  best_ = candidate;
  weight_ = weight;
  ++accepted_;
  return true;
}

}  // namespace wsfuzz
