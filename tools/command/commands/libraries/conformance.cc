#include "tools/command/commands/libraries/conformance.h"

#include <algorithm>

#include "fuzz/scenario/text_form.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

struct Seed {
  Path path;
  Scenario scenario;
  bool is_generated = false;  // Then `path` is where to write it.
};

absl::StatusOr<std::vector<Seed>> CommittedSeeds(
    const std::vector<Target>& targets) {
  std::vector<Seed> seeds;
  for (const Target target : targets) {
    const std::vector<Path> paths = SeedFiles(target);
    if (paths.empty()) {
      return Error(Shown(InCheckout("seeds")), " holds no seed for target ",
                   Name(target));
    }
    for (const Path& path : paths) {
      ASSIGN_OR_RETURN(const ScenarioFile file, ScenarioFile::Read(path));
      seeds.push_back({path, file.For(target)});
    }
  }
  return seeds;
}

void AddSuite(const std::vector<Target>& targets, const SuitePlan& plan,
              std::vector<Seed>& seeds) {
  // A scenario holds no more, so a larger limit is not reached.
  const uint64_t limit =
      plan.limit <= kTextFormBound / 2 ? plan.limit : kSuiteLimit;
  for (const Target target : targets) {
    if (RowOf(target).examiner != Examiner::kConnection) continue;
    for (SuiteCase& each : SystematicSuite(RowOf(target).role, limit)) {
      seeds.push_back({plan.output / Name(target) / Cat(each.name, ".ws"),
                       std::move(each.scenario), /*is_generated=*/true});
    }
  }
}

// A folder that cannot be written is no reason to withhold the verdicts.
void WriteIfGenerated(const Seed& seed) {
  if (!seed.is_generated) return;
  const absl::Status status =
      WriteScenarioFile(seed.path, Form::kText, seed.scenario,
                        "A case of the systematic suite.\n");
  if (!status.ok()) Note(status);
}

// A file that cannot be played is an error, or its test would pass unseen.
absl::StatusOr<std::vector<Seed>> SeedsBelow(const Path& folder,
                                             const std::vector<Target>& targets,
                                             bool are_targets_named) {
  if (!is_directory(folder)) {
    return InputError(Shown(folder),
                      exists(folder)
                          ? ": this is no folder; `replay` plays a file"
                          : ": there is no such folder");
  }
  std::vector<Seed> seeds;
  for (const Path& path : InputsBelow(folder)) {
    if (is_empty(path)) return InputError(Shown(path), ": the file is empty");
    ASSIGN_OR_RETURN(const ScenarioFile file, ScenarioFile::Read(path));
    const size_t before = seeds.size();
    for (const Target target : file.targets()) {
      if (std::count(targets.begin(), targets.end(), target) > 0) {
        seeds.push_back({path, file.For(target)});
      }
    }
    if (seeds.size() == before && !are_targets_named) {
      return InputError(Shown(path), ": this is for target ",
                        Name(file.targets()[0]), ", which the adapter lacks");
    }
  }
  if (seeds.empty()) {
    // wsfuzz_adapter.cmake knows these words, and skips its test.
    return InputError(Shown(folder),
                      are_targets_named
                          ? ": it holds no scenario for that --target"
                          : ": it holds no scenario yet; `regress` stores one");
  }
  return seeds;
}

absl::Status PlaySeed(Player& player, const Seed& seed,
                      Conformance& conformance) {
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(seed.scenario, RequestKind::kVerdict));
  ++conformance.scenarios;
  for (size_t i = 0; i < kPropertyCount; ++i) {
    conformance.exercised[i] += examination.result.exercised[i];
  }
  Verdict::Counts obscured{};
  for (const CrashSignature& fault : examination.Faults()) {
    CountObscured(fault.aliases, obscured);
    const Deviation first{fault, seed.path, seed.scenario.settings.target};
    const auto [entry, is_new] =
        conformance.deviations.try_emplace(fault.signature, first);
    Deviation& deviation = entry->second;
    // A waiver of a former signature may cover only some of its scenarios.
    if (is_new || (deviation.crash.is_waived && !fault.is_waived)) {
      deviation = first;
      WriteIfGenerated(seed);
    }
    if (deviation.crash.is_waived == fault.is_waived) ++deviation.scenarios;
    conformance.unmatched_waivers.Notice(fault);
    conformance.stopped_at_hang |= fault.id == kTimeoutId && !fault.is_waived;
  }
  NoteObscured(obscured, conformance.abilities);
  return absl::OkStatus();
}

}  // namespace

PropertyVerdict Conformance::VerdictOn(size_t property) const {
  const std::string_view id = kProperties[property].id;
  PropertyVerdict verdict =
      JudgeProperty(id,
                    {.exercised = exercised[property],
                     .is_checked = abilities.property_lacks[property].empty()},
                    {});
  for (const auto& [signature, deviation] : deviations) {
    if (deviation.crash.id == id) {
      verdict = std::max(verdict, VerdictFrom(deviation.crash));
    }
  }
  return verdict;
}

absl::StatusOr<Conformance> PlaySeeds(Player& player,
                                      const std::vector<Target>& named,
                                      const std::optional<Path>& folder,
                                      const SuitePlan& suite) {
  Conformance conformance;
  ASSIGN_OR_RETURN(conformance.abilities, player.Abilities());
  ASSIGN_OR_RETURN(const std::vector<Target> targets,
                   ServedTargets(named, conformance.abilities));
  ASSIGN_OR_RETURN(std::vector<Seed> seeds,
                   folder ? SeedsBelow(*folder, targets, !named.empty())
                          : CommittedSeeds(targets));
  if (!folder) {
    AddSuite(targets, suite, seeds);
    // A few files of the user's say nothing of which waivers are needed.
    conformance.unmatched_waivers =
        UnmatchedWaivers(conformance.abilities.waivers);
  }
  for (const Seed& seed : seeds) {
    ShowProgress(Cat("Played ", conformance.scenarios, " of ", seeds.size()));
    const absl::Status played = PlaySeed(player, seed, conformance);
    const auto exit = conformance.deviations.find(Cat(kExitId));
    conformance.stopped_at_exit =
        player.is_relayed() && absl::IsFailedPrecondition(played) &&
        exit != conformance.deviations.end() && !exit->second.crash.is_waived;
    if (conformance.stopped_at_exit || conformance.stopped_at_hang) break;
    RETURN_IF_ERROR(played);
  }
  ClearProgress();
  return conformance;
}

}  // namespace wsfuzz
