#include "tools/command/implementation/unmatched_waivers.h"

namespace wsfuzz {

UnmatchedWaivers::UnmatchedWaivers(const Waivers& waivers, const Tally& tally) {
  for (size_t i = 0; i < waivers.entries.size(); ++i) {
    const Waiver& waiver = waivers.entries[i];
    // That waiver turns the search for leaks off, so none can show.
    if (waiver.Matches("memory-leak", RequirementLevel::kExact) ||
        tally.has_matched[i % tally.has_matched.size()] != 0) {
      continue;
    }
    // A file that is built in may be read as well, and its name says more.
    std::erase_if(waivers_, [&](const Waiver& earlier) {
      return earlier.pattern == waiver.pattern;
    });
    waivers_.push_back(waiver);
  }
}

void UnmatchedWaivers::Notice(const CrashSignature& shown) {
  std::erase_if(waivers_, [&](const Waiver& waiver) {
    return waiver.Concerns(shown.signature, shown.level, shown.aliases);
  });
}

Json UnmatchedWaivers::AsJson() const {
  Json json = Json::array();
  for (const Waiver& waiver : waivers_) {
    json.push_back({{"waiver", waiver.pattern}, {"place", waiver.place}});
  }
  return json;
}

std::string UnmatchedWaivers::AsText() const {
  if (waivers_.empty()) return "";
  std::string text = "These waivers matched nothing:\n";
  for (const Waiver& waiver : waivers_) {
    text += Cat("  ", waiver.place, ": ", waiver.pattern, "\n");
  }
  return text + "\n";
}

}  // namespace wsfuzz
