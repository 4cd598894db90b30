// What `run` says while it works, and when it ends.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_SUMMARY_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_SUMMARY_H_

#include <string>
#include <vector>

#include "tools/command/fuzzing/judgement.h"
#include "tools/command/fuzzing/worker_pool.h"

namespace wsfuzz {

std::string ProgressLine(const PoolReport& report, absl::Duration planned,
                         const std::vector<FindingRecord>& findings);

struct Summary {
  const Implementation& impl;
  const PoolPlan& plan;
  const CampaignFolder& folder;
  const PoolReport& report;
  const std::vector<FindingRecord>& findings;
  const Result& abilities;
  FailOn fail_on;

  PropertyVerdict VerdictOn(size_t property) const;
  bool Fails(const FindingRecord& finding) const;
};

std::string SummaryAsText(const Summary& summary);
std::string SummaryAsJson(const Summary& summary);

// As JUnit XML (report/junit.cc): a test case for each property, one for all
// other findings, and one for the run itself.
std::string SummaryAsJunit(const Summary& summary);

// What a CI system is to find if the run never ends, in place of an old result.
std::string UnfinishedRunAsJunit();

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_SUMMARY_H_
