#include "fuzz/harness/learnt_sizes.h"

#include <algorithm>

namespace wsfuzz {
namespace {

constexpr size_t kWatchedOneIn = 16;
// What is seen only once or twice more likely came from the input.
constexpr int kSightingsToLearn = 3;
constexpr size_t kMostSightings = 4096;
constexpr size_t kMostLearntSizes = 256;

// A limit or a declared length would look like a size of the code's own.
bool NamesNoOtherSize(const Scenario& scenario) {
  return scenario.settings.limit == kDefaultLimit && !scenario.settings.room &&
         std::none_of(scenario.steps.begin(), scenario.steps.end(),
                      [](const Step& step) {
                        const auto* frame = std::get_if<WireFrame>(&step);
                        return frame ? frame->length.has_value()
                                     : KindOf(step) == StepKind::kBytes;
                      });
}

}  // namespace

void LearntSizes::MaybeWatch(const Scenario& scenario,
                             std::optional<Meter>& meter) {
  if (RowOf(scenario.settings.target).has_connection() &&
      NamesNoOtherSize(scenario) && ++candidates_ % kWatchedOneIn == 0) {
    meter.emplace(ExpandedSize(scenario) + kLongestHeader);
  }
}

void LearntSizes::Learn(std::span<const uint64_t> seen) {
  if (sightings_.size() > kMostSightings) sightings_.clear();
  for (const uint64_t size : seen) {
    // What is left of the limit is no size of the code's own either.
    if (size < kDefaultLimit - (1 << 20) &&
        ++sightings_[size] == kSightingsToLearn &&
        sizes_.size() < kMostLearntSizes &&
        std::find(sizes_.begin(), sizes_.end(), size) == sizes_.end()) {
      sizes_.push_back(size);
    }
  }
}

}  // namespace wsfuzz
