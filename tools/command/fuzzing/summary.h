// What `run` says while it works, and when it ends.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_SUMMARY_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_SUMMARY_H_

#include <string>
#include <vector>

#include "tools/command/fuzzing/fleet.h"
#include "tools/command/fuzzing/judgement.h"

namespace wsfuzz {

std::string ProgressLine(const FleetReport& report, absl::Duration planned,
                         const std::vector<FindingRecord>& findings);

struct Summary {
  const Subject& subject;
  const FleetPlan& plan;
  const CampaignFolder& folder;
  const FleetReport& report;
  const std::vector<FindingRecord>& findings;
  const Result& abilities;
  FailOn fail_on;

  PropertyVerdict VerdictOn(size_t property) const;
  bool Fails(const FindingRecord& finding) const;
};

std::string SummaryAsText(const Summary& summary);
std::string SummaryAsJson(const Summary& summary);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_SUMMARY_H_
