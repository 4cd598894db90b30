#include "tools/command/fuzzing/findings.h"

namespace wsfuzz {

absl::StatusOr<Finding> Confirm(Player& player, const Find& find,
                                const Confirmation& how) {
  ASSIGN_OR_RETURN(
      const ScenarioFile file,
      ScenarioFile::Read(find.input, {Form::kEngine, find.target}));
  Scenario scenario = file.scenario();
  if (how.forced_kernels) scenario.settings.kernels = *how.forced_kernels;
  ASSIGN_OR_RETURN(
      const Examination examination,
      player.Examine(scenario, RequestKind::kVerdict, how.hang_time));
  for (const Symptom& fault : examination.Faults()) {
    if (!fault.is_waived && !how.is_known(fault.signature)) {
      return Finding{{scenario, fault}};
    }
  }
  if (examination.symptom) return Finding{{scenario, *examination.symptom}};
  const Symptom symptom =
      ReadReport(ReadFile(find.log).value_or(""))
          .value_or(BareSymptom("crash", "the fuzzer stopped on this input"));
  return Finding{{scenario, symptom}, /*is_flaky=*/true};
}

}  // namespace wsfuzz
