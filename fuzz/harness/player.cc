// The player: examines the scenarios that the command sends it (result.h), so
// that a crash or a hang of the code under test ends only this process.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/leak_watch.h"
#include "fuzz/harness/timeline.h"
#include "fuzz/ipc/result.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"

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
  return steps;
}

Result Answer(const Configuration& config, ByteCursor request) {
  const auto kind = static_cast<RequestKind>(request.Byte());
  if (kind == RequestKind::kAbilities) return Abilities(config);
  const Scenario scenario =
      DecodeEngineForm(request.Rest(), std::nullopt, kTextFormBound);
  const Target target = scenario.settings.target;
  RequireTarget(config, target);
  Outcome outcome = Examine(config, scenario);
  Result result = Sorted(config, outcome.verdict);
  if (kind == RequestKind::kVerdict) return result;

  result.not_played = StepsNotPlayed(scenario, outcome.sides);
  std::optional<Moment> focus;
  if (!result.violations.empty()) focus = result.violations[0].at;
  for (Side& side : outcome.sides) {
    if (outcome.sides.size() > 1) {
      result.timeline += Cat("  The ", Name(side.script.settings.role), ":\n");
    }
    result.timeline += Timeline(side, focus);
    result.traces.push_back(std::move(side.trace));
  }
  result.comparison = std::move(outcome.comparison);
  return result;
}

}  // namespace
}  // namespace wsfuzz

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
