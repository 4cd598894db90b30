// The player: examines the scenarios that the command sends it (result.h), so
// that a crash or a hang of the code under test ends only this process.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/harness/leak_watch.h"
#include "fuzz/harness/surroundings.h"
#include "fuzz/harness/timeline.h"
#include "fuzz/ipc/result.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/strands.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/trace/opening.h"

namespace wsfuzz {
namespace {

std::optional<Bytes> ReadPacket(std::FILE* file) {
  uint8_t size[kPacketSizeWidth];
  if (std::fread(size, sizeof size, 1, file) != 1) return std::nullopt;
  Bytes body(static_cast<size_t>(ByteCursor(size).BigEndian(sizeof size)));
  if (std::fread(body.data(), body.size(), 1, file) != 1) return std::nullopt;
  return body;
}

void WritePacket(std::FILE* file, ByteView body) {
  Bytes size;
  AppendBigEndian(size, body.size(), kPacketSizeWidth);
  std::fwrite(size.data(), 1, size.size(), file);
  std::fwrite(body.data(), 1, body.size(), file);
  std::fflush(file);
}

Result Abilities(const Configuration& config) {
  const Profile& profile = config.impl->profile();
  Result result{.name = Cat(profile.name), .waivers = config.waivers};
  for (size_t i = 0; i < result.target_lacks.size(); ++i) {
    result.target_lacks[i] = profile.Lack(kTargets[i].needs);
  }
  for (size_t i = 0; i < result.property_lacks.size(); ++i) {
    result.property_lacks[i] = profile.Lack(kProperties[i].needs);
  }
  return result;
}

// The finding comes first that a fuzzer in the same environment would stop at.
Result Sorted(const Configuration& config, Verdict& verdict) {
  Result result{.exercised = verdict.exercised()};
  result.waived = verdict.SetAside(
      [&](const Violation& violation) { return config.Waives(violation); });
  const std::vector<Violation> known = verdict.SetAside(
      [&](const Violation& violation) { return config.Knows(violation); });
  result.violations = verdict.violations();
  result.violations.insert(result.violations.end(), known.begin(), known.end());
  return result;
}

std::string StepText(const Scenario& scenario, size_t step) {
  if (step == kLaterBytes) return "the bytes after eof";
  if (step == kLaterCuts) return "the later cuts";
  if (step == kWholeHandshake) return "the handshake";
  if (step == kCompression) return "compression";
  if (step == kAllSteps) return "the frames";
  constexpr size_t kLongest = 60;
  const std::string line =
      WriteStep(scenario.steps[step], scenario.settings.target);
  return line.size() > kLongest ? line.substr(0, kLongest) + "..." : line;
}

std::vector<NotPlayed> StepsNotPlayed(const Scenario& scenario,
                                      const std::vector<Side>& sides) {
  std::map<size_t, std::string_view> reasons;
  for (const auto& [script, trace] : sides) {
    for (const auto& [step, reason] : script.unplayed) reasons[step] = reason;
    for (const size_t step : trace.steps_after_end) {
      reasons[step] = "the library has ended the connection";
    }
  }
  std::vector<NotPlayed> steps;
  steps.reserve(reasons.size());
  for (const auto& [step, reason] : reasons) {
    steps.push_back({StepText(scenario, step), Cat(reason)});
  }
  for (const auto& [script, trace] : sides) {
    if (const std::optional<Caveat>& cut = trace.unforced_cut) {
      steps.push_back({Cat("the cut after byte ", cut->offset), cut->reason});
    }
    if (const std::optional<Caveat>& doubt = trace.inconclusive) {
      steps.push_back({Cat("all after byte ", doubt->offset), doubt->reason});
    }
    if (trace.opening && trace.opening->trace.inconclusive) {
      steps.push_back(
          {"the handshake", trace.opening->trace.inconclusive->reason});
    }
  }
  return steps;
}

std::vector<std::string> TitlesOfSides(const Scenario& scenario) {
  if (Plays(scenario.settings.target, Pass{})) {
    return {"The server", "The client"};
  }
  std::vector<std::string> titles;
  std::set<uint8_t> seen;
  const Braid braid(scenario.steps);
  titles.reserve(braid.strands.size());
  for (const Strand& strand : braid.strands) {
    titles.push_back(
        Cat("Connection ", strand.connection + 1,
            seen.insert(strand.connection).second ? "" : ", opened again"));
  }
  return titles;
}

// The runs that show the violations: the scenario's own, or variants of it.
void ShowRuns(const Scenario& scenario, const Outcome& outcome,
              Result& result) {
  const std::vector<Side>& own = outcome.sides;
  const bool is_pair = Plays(scenario.settings.target, Pass{});
  std::vector<Violation> all = result.violations;
  all.insert(all.end(), result.waived.begin(), result.waived.end());
  std::set<const Side*> shown;
  const auto show_own = [&](std::optional<Moment> focus) {
    if (shown.size() > 1) result.timeline += "  The scenario itself:\n";
    const std::vector<std::string> titles = TitlesOfSides(scenario);
    for (size_t i = 0; i < own.size(); ++i) {
      if (own.size() > 1) result.timeline += Cat("  ", titles[i], ":\n");
      result.timeline +=
          Timeline(own[i], i == outcome.accused ? focus : std::nullopt);
    }
  };
  if (all.empty()) show_own(std::nullopt);
  for (const Violation& violation : all) {
    if (!shown.insert(violation.variant.get()).second) continue;
    if (!violation.variant) {
      show_own(result.violations.empty() ? std::nullopt
                                         : std::optional(violation.at));
      continue;
    }
    result.timeline +=
        Cat("  ", violation.Signature(),
            " shows in this variant of the scenario:\n",
            Indent(WriteTextForm(Lift(violation.variant->script)), "    "));
    result.timeline += Timeline(*violation.variant, violation.at);
  }
  if (!result.violations.empty() && all[0].variant) {
    return result.traces.push_back(all[0].variant->trace);
  }
  if (!is_pair) return result.traces.push_back(own[outcome.accused].trace);
  for (const Side& side : own) result.traces.push_back(side.trace);
}

Result Answer(const Configuration& config, ByteCursor request) {
  const auto kind = static_cast<RequestKind>(request.Byte());
  if (kind == RequestKind::kAbilities) return Abilities(config);
  const Scenario scenario =
      DecodeEngineForm(request.Rest(), std::nullopt, kTextFormBound);
  const Target target = scenario.settings.target;
  RequireTarget(config, target);
  const Profile& profile = config.impl->profile();
  if (kind == RequestKind::kOwnRun && !profile.is_exact &&
      RowOf(target).has_connection()) {
    if (PlaysSurroundings(*config.impl, scenario)) {
      config.impl->PlaySurrounded(scenario);
    } else {
      PlayUnjudged(*config.impl, scenario,
                   FitToLibrary(profile, Expand(scenario)));
    }
    return {};
  }
  Outcome outcome = Examine(config, scenario);
  Result result = Sorted(config, outcome.verdict);
  if (kind != RequestKind::kEverything) return result;

  result.not_played = StepsNotPlayed(scenario, outcome.sides);
  ShowRuns(scenario, outcome, result);
  result.comparison = std::move(outcome.comparison);
  return result;
}

}  // namespace
}  // namespace wsfuzz

// NOLINTNEXTLINE(bugprone-exception-escape): that is a crash like any other.
int main() {
  // What the code under test prints must not mix with the answers.
  std::FILE* answers = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const wsfuzz::Configuration config = wsfuzz::ConfigurationFromEnvironment();
  wsfuzz::LeakWatch leak_watch(config, /*is_rationed=*/false);
  while (const auto request = wsfuzz::ReadPacket(stdin)) {
    leak_watch.BeforeInput();
    const wsfuzz::Bytes answer = wsfuzz::EncodeResult(
        wsfuzz::Answer(config, wsfuzz::ByteCursor(*request)));
    if (leak_watch.HasLeaked(answer.capacity())) std::_Exit(1);
    wsfuzz::WritePacket(answers, answer);
  }
  return std::fclose(answers);
}
