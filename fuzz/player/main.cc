// The player: examines the scenarios that the command sends it (result.h), so
// that a crash or a hang of the code under test ends only this process.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>
#include <utility>

#include "fuzz/player/result.h"
#include "fuzz/player/timeline.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/strings.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/targets/examine.h"
#include "fuzz/targets/leak_watch.h"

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

Result Abilities(const Lineup& lineup) {
  const wsfuzz_endpoint& endpoint = *lineup.subject;
  Result result{.name = endpoint.name, .waivers = lineup.waivers};
  for (size_t i = 0; i < result.target_lacks.size(); ++i) {
    result.target_lacks[i] = Lack(endpoint, static_cast<Target>(i));
  }
  for (size_t i = 0; i < result.property_lacks.size(); ++i) {
    result.property_lacks[i] = Lack(endpoint, static_cast<Id>(i));
  }
  return result;
}

// The finding comes first that a fuzzer in the same environment would stop at.
Result Sorted(const Lineup& lineup, Verdict& verdict) {
  Result result{.exercised = verdict.exercised()};
  result.waived = verdict.SetAside(
      [&](const Objection& objection) { return lineup.Waives(objection); });
  const std::vector<Objection> known = verdict.SetAside(
      [&](const Objection& objection) { return lineup.Knows(objection); });
  result.objections = verdict.objections();
  result.objections.insert(result.objections.end(), known.begin(), known.end());
  return result;
}

std::string StepText(const Scenario& scenario, size_t step) {
  if (step == kLaterBytes) return "the bytes after eof";
  constexpr size_t kLongest = 60;
  const std::string text =
      WriteTextForm({scenario.settings, {scenario.steps[step]}});
  const size_t start = text.rfind('\n', text.size() - 2) + 1;
  const std::string line = text.substr(start, text.size() - 1 - start);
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

Result Answer(const Lineup& lineup, ByteCursor request) {
  const auto kind = static_cast<RequestKind>(request.Byte());
  if (kind == RequestKind::kAbilities) return Abilities(lineup);
  const Scenario scenario =
      DecodeEngineForm(request.Rest(), std::nullopt, kTextFormBound);
  const Target target = scenario.settings.target;
  RequireTarget(lineup, target);
  Outcome outcome = Examine(lineup, scenario);
  Result result = Sorted(lineup, outcome.verdict);
  if (kind == RequestKind::kVerdict) return result;

  result.not_played = StepsNotPlayed(scenario, outcome.sides);
  std::optional<Moment> focus;
  if (!result.objections.empty()) focus = result.objections[0].at;
  for (Side& side : outcome.sides) {
    if (target == Target::kPair) {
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
  const wsfuzz::Lineup lineup = wsfuzz::LineupFromEnvironment();
  wsfuzz::LeakWatch leak_watch(lineup, /*is_rationed=*/false);
  while (const auto request = wsfuzz::ReadPacket(stdin)) {
    leak_watch.BeforeInput();
    const wsfuzz::Bytes answer = wsfuzz::EncodeResult(
        wsfuzz::Answer(lineup, wsfuzz::ByteCursor(*request)));
    if (leak_watch.HasLeaked(answer.capacity())) std::_Exit(1);
    wsfuzz::WritePacket(answers, answer);
  }
  return std::fclose(answers);
}
