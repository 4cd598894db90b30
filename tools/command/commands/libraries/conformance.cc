#include "tools/command/commands/libraries/conformance.h"

#include <algorithm>

#include "tools/command/findings/scenario_file.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/implementation/checkout.h"

namespace wsfuzz {
namespace {

absl::Status PlaySeed(Player& player, const Path& seed, Target target,
                      Conformance& conformance) {
  ASSIGN_OR_RETURN(const ScenarioFile file, ScenarioFile::Read(seed));
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(file.For(target), RequestKind::kVerdict));
  ++conformance.scenarios;
  for (size_t i = 0; i < kPropertyCount; ++i) {
    conformance.exercised[i] += examination.result.exercised[i];
  }
  for (const CrashSignature& fault : examination.Faults()) {
    const Deviation first{fault, seed, target};
    ++conformance.deviations.try_emplace(fault.signature, first)
          .first->second.scenarios;
    conformance.stopped_at_hang |= fault.id == kTimeoutId && !fault.is_waived;
  }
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
                                      const std::vector<Target>& named) {
  Conformance conformance;
  ASSIGN_OR_RETURN(conformance.abilities, player.Abilities());
  ASSIGN_OR_RETURN(const std::vector<Target> targets,
                   ServedTargets(named, conformance.abilities));
  for (const Target target : targets) {
    const std::vector<Path> seeds = SeedFiles(target);
    if (seeds.empty()) {
      return Error(Shown(InCheckout("seeds")), " holds no seed for target ",
                   Name(target));
    }
    for (const Path& seed : seeds) {
      RETURN_IF_ERROR(PlaySeed(player, seed, target, conformance));
      if (conformance.stopped_at_hang) return conformance;
    }
  }
  return conformance;
}

}  // namespace wsfuzz
