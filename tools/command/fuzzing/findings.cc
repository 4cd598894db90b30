#include "tools/command/fuzzing/findings.h"

namespace wsfuzz {

absl::StatusOr<Finding> Confirm(Player& player, const Find& find,
                                std::optional<KernelPath> forced_kernels,
                                absl::Duration hang_time) {
  ASSIGN_OR_RETURN(
      const ScenarioFile file,
      ScenarioFile::Read(find.input, {Form::kEngine, find.target}));
  Scenario scenario = file.scenario();
  if (forced_kernels) scenario.settings.kernels = *forced_kernels;
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(scenario, RequestKind::kVerdict, hang_time));
  if (examination.symptom) return Finding{{scenario, *examination.symptom}};
  const Symptom symptom =
      ReadReport(ReadFile(find.log).value_or(""))
          .value_or(BareSymptom("crash", "the fuzzer stopped on this input"));
  return Finding{{scenario, symptom}, /*is_flaky=*/true};
}

}  // namespace wsfuzz
