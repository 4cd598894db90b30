// One engine's process on one target.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_JOB_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_JOB_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/targets/tally.h"
#include "tools/command/subject/subject.h"

namespace wsfuzz {

struct JobPlan {
  Target target = Target::kServer;
  Engine engine = Engine::kLibFuzzer;
  Programs programs;
  Path afl_mutator;
  Path corpus;
  Path seeds;   // In engine form. It may be empty.
  Path folder;  // The job's own.
  std::optional<uint64_t> runs;
  uint32_t seed = 1;
  bool uses_dictionary = true;
  int niceness = 0;
  std::vector<int> cores;

  Path log() const { return folder / "engine.log"; }
};

// How each engine is started, and where it leaves an input that it found.
Launch LibFuzzerLaunch(const JobPlan& plan);
absl::StatusOr<Launch> AflLaunch(const JobPlan& plan);
std::vector<Path> AflFinds(const JobPlan& plan);
// libFuzzer writes to the corpus itself.
absl::Status AddAflQueueToCorpus(const JobPlan& plan);

inline constexpr std::string_view kArtifactFolder = "artifacts";
// Longer inputs only slow the search: runs let short ones say as much.
inline constexpr int kLongestInput = 4096;
// None turns a check off. The player explains a find, so no stack is needed of
// each allocation, and the quarantine need outlast only the longest input.
inline constexpr std::string_view kSanitizerOptionsForSpeed =
    "symbolize=0:malloc_context_size=0:quarantine_size_mb=8";

class Job {
 public:
  static absl::StatusOr<Job> Start(const JobPlan& plan);

  const JobPlan& plan() const { return plan_; }
  Tally ReadTally() const;

  bool IsRunning() { return !child_.Poll(); }
  // Whether it has found something, or has failed.
  bool HasTripped();

  // Lets it end by itself, once it has played its starting inputs.
  void AskToStop();
  void Kill();

  // Once it has ended: the inputs that it found. An error if it failed with
  // none.
  absl::StatusOr<std::vector<Path>> Collect();

 private:
  Job(JobPlan plan, Descriptor tally, Child child);

  JobPlan plan_;
  Descriptor tally_;
  Child child_;
  bool was_asked_to_stop_ = false;
  bool was_killed_ = false;
  absl::Time next_look_ = absl::InfinitePast();
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_JOB_H_
