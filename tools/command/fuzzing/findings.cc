#include "tools/command/fuzzing/findings.h"

#include <set>

#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kFlaky = "flaky";

// The original goes first, so that being killed while minimizing loses nothing.
absl::Status Store(Player& player, const Subject& subject, const Path& folder,
                   const Find& find, Finding& finding) {
  finding.reproducer_path = folder / "reproducer.ws";
  finding.original_path = folder / Cat(Name(find.target), "_fuzzer-original");
  if (finding.status != kFlaky &&
      std::filesystem::exists(finding.reproducer_path)) {
    finding.status = "known";
  }
  ASSIGN_OR_RETURN(const std::string original, ReadFile(find.input));
  // Two faults can share a signature, so no earlier input is written over.
  finding.original_path += Cat("-", Digest(original));
  RETURN_IF_ERROR(WriteFile(finding.original_path, original));
  if (finding.status == kFlaky) {
    ASSIGN_OR_RETURN(const std::string log, ReadFile(find.log));
    RETURN_IF_ERROR(WriteFile(folder / "engine.log", log));
    if (std::filesystem::exists(finding.reproducer_path)) {
      return absl::OkStatus();
    }
  } else {
    ShowProgress(Cat("Minimizing ", finding.reproducer.symptom.signature));
    ASSIGN_OR_RETURN(finding.reproducer,
                     MinimizeReproducer(player, finding.reproducer));
  }
  return WriteReproducer(finding.reproducer_path, finding.reproducer, subject);
}

}  // namespace

absl::StatusOr<Finding> Confirm(Player& player, const Find& find,
                                std::optional<KernelPath> forced_kernels) {
  ASSIGN_OR_RETURN(
      const ScenarioFile file,
      ScenarioFile::Read(find.input, {Form::kEngine, find.target}));
  Scenario scenario = file.scenario();
  if (forced_kernels) scenario.settings.kernels = *forced_kernels;
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(scenario, RequestKind::kVerdict));
  if (examination.symptom) {
    return Finding{{scenario, *examination.symptom}, "new"};
  }
  ASSIGN_OR_RETURN(const std::string log, ReadFile(find.log));
  const Symptom unknown =
      BareSymptom("crash", "the fuzzer stopped on this input");
  return Finding{{scenario, ReadReport(log).value_or(unknown)}, kFlaky};
}

absl::StatusOr<std::vector<Finding>> RecordFindings(
    Player& player, const Subject& subject, const CampaignFolder& folder,
    const std::vector<Find>& finds, std::optional<KernelPath> forced_kernels) {
  std::vector<Finding> findings;
  std::set<std::string> signatures;
  for (const Find& find : finds) {
    ASSIGN_OR_RETURN(Finding finding, Confirm(player, find, forced_kernels));
    const std::string signature = finding.reproducer.symptom.signature;
    if (!signatures.insert(signature).second) continue;
    RETURN_IF_ERROR(
        Store(player, subject, folder.finding(signature), find, finding));
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace wsfuzz
