// What each run did, and when: one file of bounded size to a run.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_HISTORY_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_HISTORY_H_

#include <map>
#include <string>
#include <vector>

#include "fuzz/ipc/result.h"
#include "tools/command/fuzzing/finding_record.h"
#include "tools/command/fuzzing/worker_pool.h"

namespace wsfuzz {

using CountsByName = std::map<std::string, uint64_t>;

// All since the start of its run.
struct HistorySample {
  double seconds = 0;
  uint64_t executions = 0;
  std::map<std::string, CountsByName> coverage;  // By engine, then by target.
};

// Its members bear the names of the keys in its file.
struct RunRecord {
  std::string flags;  // As ImplementationLabel has these two.
  std::string subject;
  std::string started;
  uint64_t seed = 0;
  uint64_t cores = 0;
  CountsByName exercised;   // By property.
  CountsByName waived;      // By property, less the zeros.
  CountsByName executions;  // By target.
  std::map<std::string, std::string> not_checked;  // Why, by property.
  std::vector<HistorySample> samples;
  std::string name;  // The adapter's own. The first release did not store it.
};

// The earliest first. A damaged file is named and left out.
std::vector<RunRecord> ReadRuns(const CampaignFolder& folder);

class HistoryWriter {
 public:
  HistoryWriter(const CampaignFolder& folder, const Implementation& impl,
                const PoolPlan& plan, const Result& abilities);

  // Takes a sample and writes the file, if either is due.
  absl::Status Observe(const PoolReport& so_far);
  absl::Status Write(const PoolReport& so_far);

 private:
  Path path_;
  RunRecord run_;
  Result abilities_;
  double between_samples_ = 0.5;
  double next_sample_ = 0;
  double next_write_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_HISTORY_H_
