#include "tools/command/fuzzing/background_minimizer.h"

#include <utility>

namespace wsfuzz {

BackgroundMinimizer::BackgroundMinimizer(Player player, FindingRecord record,
                                         Scenario scenario)
    : record_(std::move(record)),
      outcome_(std::async(std::launch::async, &BackgroundMinimizer::Run, this,
                          std::move(player), std::move(scenario))) {}

bool BackgroundMinimizer::IsDoneWithin(absl::Duration time) const {
  return outcome_.wait_for(absl::ToChronoMilliseconds(time)) ==
         std::future_status::ready;
}

absl::StatusOr<BackgroundMinimizer::Outcome> BackgroundMinimizer::Run(
    Player player, Scenario scenario) const {
  MinimizedReproducer smallest{{std::move(scenario), record_.symptom},
                               /*is_minimal=*/false};
  if (record_.status != FindingStatus::kFlaky) {
    ASSIGN_OR_RETURN(smallest,
                     MinimizeReproducer(
                         player, smallest,
                         {.is_cancelled = [&] { return is_cancelled_.load(); },
                          .shows_progress = false}));
  }
  player.Restart();
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(smallest.scenario, RequestKind::kEverything,
                                  kKnownHangTime));
  const std::string& comparison = examination.result.comparison;
  return Outcome{smallest,
                 Cat(examination.result.timeline, examination.report,
                     comparison.empty() ? "" : "\nBeside the model:\n",
                     Indent(comparison, "  "))};
}

}  // namespace wsfuzz
