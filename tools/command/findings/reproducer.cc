#include "tools/command/findings/reproducer.h"

#include "absl/strings/ascii.h"
#include "fuzz/minimizer/minimize.h"
#include "fuzz/scenario/script.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

// Each try that still hangs costs this much. The result is then confirmed with
// the full time.
constexpr absl::Duration kHangTimeWhileShrinking = absl::Milliseconds(100);

}  // namespace

absl::StatusOr<std::optional<Reproducer>> Reproduce(Player& player,
                                                    const ScenarioFile& file) {
  for (const Target target : file.targets()) {
    Scenario scenario = file.For(target);
    ASSIGN_OR_RETURN(const Examination examination,
                     player.Examine(scenario, RequestKind::kVerdict));
    if (examination.symptom) {
      return Reproducer{std::move(scenario), *examination.symptom};
    }
  }
  return std::nullopt;
}

absl::StatusOr<Reproducer> MinimizeReproducer(Player& player,
                                              const Reproducer& original) {
  const auto shows_it = [&](const Examination& examination) {
    return examination.symptom &&
           examination.symptom->signature == original.symptom.signature;
  };
  absl::Status failure;
  const Scenario smallest =
      Minimize(original.scenario, [&](const Scenario& scenario) {
        if (!failure.ok() || Interrupted()) return false;
        const absl::StatusOr<Examination> examination = player.Examine(
            scenario, RequestKind::kVerdict, kHangTimeWhileShrinking);
        failure = examination.status();
        return examination.ok() && shows_it(*examination);
      });
  RETURN_IF_ERROR(failure);
  ASSIGN_OR_RETURN(const Examination last,
                   player.Examine(smallest, RequestKind::kVerdict));
  if (!shows_it(last)) return original;
  return Reproducer{smallest, *last.symptom};
}

absl::Status WriteReproducer(const Path& path, const Reproducer& reproducer,
                             const Subject& subject, Form form) {
  return WriteScenarioFile(
      path, form, reproducer.scenario,
      Cat(reproducer.symptom.explanation,
          "Signature: ", reproducer.symptom.signature, "\nFound in:  target ",
          Name(reproducer.scenario.settings.target), ", ", subject.Describe(),
          "\nReplay:    ", ReplayLine(path, subject),
          form == FormByEnding(path) ? "" : " --form text", "\n"));
}

std::string ReplayLine(const Path& path, const Subject& subject) {
  return Cat(CommandName(), " replay", subject.Flags(), " ",
             ShellWord(path.string()));
}

uint64_t WireBytesOf(const Scenario& scenario) {
  if (scenario.settings.target == Target::kPair) return ExpandedSize(scenario);
  uint64_t size = 0;
  for (const Step& step : scenario.steps) {
    size += WireSize(step, scenario.settings.role);
  }
  return size;
}

size_t CountSteps(const Scenario& scenario) {
  const Target target = scenario.settings.target;
  if (!Plays(target, Read{})) return scenario.steps.size();
  const Script script = Expand(scenario);
  size_t count = script.calls.size();
  for (const Reads& reads : script.reads) count += reads.count;
  return count;
}

std::string SlugOf(std::string_view signature) {
  constexpr size_t kLongest = 80;
  std::string slug;
  bool is_faithful = signature.size() <= kLongest;
  for (const char c : signature.substr(0, kLongest)) {
    const bool is_kept =
        absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_';
    slug += is_kept ? c : '-';
    is_faithful &= is_kept || c == ' ' || c == '-' || c == '\'';
  }
  return is_faithful ? slug : Cat(slug, "-", Digest(signature));
}

}  // namespace wsfuzz
