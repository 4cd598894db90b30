#include "tools/command/subject/unmatched_waivers.h"

#include <algorithm>

namespace wsfuzz {

UnmatchedWaivers::UnmatchedWaivers(const Waivers& waivers,
                                   const std::vector<Symptom>& shown,
                                   const Tally& tally) {
  for (size_t i = 0; i < waivers.entries.size(); ++i) {
    const Waiver& waiver = waivers.entries[i];
    const auto is_matched = [&](const Symptom& symptom) {
      return waiver.Matches(symptom.signature, symptom.ground);
    };
    // That waiver turns the search for leaks off, so none can show.
    if (waiver.Matches("memory-leak", Ground::kExact) ||
        tally.has_matched[i % tally.has_matched.size()] != 0 ||
        std::any_of(shown.begin(), shown.end(), is_matched)) {
      continue;
    }
    // A file that is built in may be read as well, and its name says more.
    std::erase_if(waivers_, [&](const Waiver& earlier) {
      return earlier.subject == waiver.subject;
    });
    waivers_.push_back(waiver);
  }
}

std::string UnmatchedWaivers::AsText() const {
  if (waivers_.empty()) return "";
  std::string text = "These waivers matched nothing:\n";
  for (const Waiver& waiver : waivers_) {
    text += Cat("  ", waiver.place, ": ", waiver.subject, "\n");
  }
  return text + "\n";
}

Json UnmatchedWaivers::AsJson() const {
  Json list = Json::array();
  for (const Waiver& waiver : waivers_) {
    list.push_back({{"waiver", waiver.subject}, {"place", waiver.place}});
  }
  return list;
}

}  // namespace wsfuzz
