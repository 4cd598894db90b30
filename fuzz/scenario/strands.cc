#include "fuzz/scenario/strands.h"

#include <array>
#include <optional>
#include <utility>

namespace wsfuzz {

Braid::Braid(const std::vector<Step>& steps) : strands(1), order{0} {
  std::array<std::optional<size_t>, kMostConnections> open = {0};
  for (size_t i = 0; i < steps.size(); ++i) {
    Strand& strand = strands[order.back()];
    strand.steps.push_back(steps[i]);
    strand.places.push_back(i);
    if (!LeavesStrand(steps[i])) continue;
    const auto* to = std::get_if<Switch>(&steps[i]);
    const uint8_t connection = to ? to->connection : strand.connection;
    if (!to || !open[connection]) {
      open[connection] = strands.size();
      strands.push_back({connection});
    }
    order.push_back(*open[connection]);
  }
}

std::vector<Step> Braid::Join() && {
  std::vector<Step> joined;
  std::vector<size_t> taken(strands.size());
  const auto play_on = [&](size_t index) {
    std::vector<Step>& steps = strands[index].steps;
    while (taken[index] < steps.size()) {
      joined.push_back(std::move(steps[taken[index]++]));
      if (std::holds_alternative<Reopen>(joined.back())) {
        taken[index] = steps.size();
      }
      if (LeavesStrand(joined.back())) return;
    }
  };
  for (const size_t index : order) play_on(index);
  for (size_t index = 0; index < strands.size(); ++index) {
    if (taken[index] == strands[index].steps.size()) continue;
    joined.emplace_back(Switch{strands[index].connection});
    play_on(index);
  }
  return joined;
}

bool HasSurroundings(const Scenario& scenario) {
  return std::any_of(scenario.steps.begin(), scenario.steps.end(),
                     [](const Step& step) { return IsSurrounding(step); });
}

}  // namespace wsfuzz
