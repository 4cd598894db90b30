#include "tools/command/implementation/unmatched_waivers.h"

#include <algorithm>

namespace wsfuzz {

Json UnmatchedWaivers(const Waivers& waivers,
                      const std::vector<CrashSignature>& shown,
                      const Tally& tally) {
  Json::array_t unmatched;
  for (size_t i = 0; i < waivers.entries.size(); ++i) {
    const Waiver& waiver = waivers.entries[i];
    const auto is_matched = [&](const CrashSignature& crash) {
      return waiver.Matches(crash.signature, crash.level);
    };
    // That waiver turns the search for leaks off, so none can show.
    if (waiver.Matches("memory-leak", RequirementLevel::kExact) ||
        tally.has_matched[i % tally.has_matched.size()] != 0 ||
        std::any_of(shown.begin(), shown.end(), is_matched)) {
      continue;
    }
    // A file that is built in may be read as well, and its name says more.
    std::erase_if(unmatched, [&](const Json& earlier) {
      return earlier["waiver"] == waiver.pattern;
    });
    unmatched.push_back({{"waiver", waiver.pattern}, {"place", waiver.place}});
  }
  return unmatched;
}

std::string UnmatchedAsText(const Json& unmatched) {
  std::string text;
  for (const std::map<std::string, std::string> entry : unmatched) {
    text += Cat("  ", entry.at("place"), ": ", entry.at("waiver"), "\n");
  }
  return text.empty() ? ""
                      : Cat("These waivers matched nothing:\n", text, "\n");
}

}  // namespace wsfuzz
