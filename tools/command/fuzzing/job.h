// One engine's process on one target.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_JOB_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_JOB_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "fuzz/ipc/tally.h"
#include "tools/command/fuzzing/journal_reader.h"
#include "tools/command/implementation/crash_signature.h"
#include "tools/command/implementation/implementation.h"
#include "tools/command/implementation/sanitizer_options.h"
#include "tools/command/support/hang_clock.h"

namespace wsfuzz {

// What is the same for all the jobs of a pool.
struct FuzzerOptions {
  Path afl_mutator;
  bool uses_dictionary = true;
  bool finds_leaks = false;
  bool tells_coverage = false;
  bool outlasts_crashes = false;  // If its engine can.
  // How long one input may take before the job is ended and the input replayed.
  absl::Duration patience;
  std::vector<int> cores;
};

struct JobPlan : FuzzerOptions {
  Target target = Target::kServer;
  Engine engine = Engine::kLibFuzzer;
  Programs programs;
  Path inputs;  // To start from. It is only read.
  Path fresh;   // Where the target's libFuzzer jobs share what they discover.
  Path folder;  // The job's own.
  std::optional<uint64_t> runs;
  uint32_t seed = 1;
  int niceness = 0;

  Path log() const { return folder / "engine.log"; }
};

// An input on which a fuzzer stopped.
struct Find {
  Target target;
  Path input;
  Path log;
  bool is_hang = false;  // Or only slow, which the player will tell.
  // The rest is from the journal, which a killed run does not leave.
  bool is_violation = false;
  // The inputs that its process played first.
  std::vector<std::string> earlier;
  std::optional<CrashSignature> seen;  // If the log cannot tell.
};

// What an engine's log has told so far.
struct LogNews {
  uint64_t coverage = 0;
  std::string being_played;
  std::vector<Find> finds;
};

// How each engine is started, and where it leaves what it has learnt.
Launch LibFuzzerLaunch(const JobPlan& plan);
std::vector<Find> LibFuzzerFinds(const JobPlan& plan);
void ReadLibFuzzerLine(const std::string& line, LogNews& news);

absl::StatusOr<Launch> AflLaunch(const JobPlan& plan);
std::vector<Find> AflFinds(const JobPlan& plan);
void ReadAflLine(const std::string& line, const JobPlan& plan, LogNews& news);
uint64_t AflCoverage(const JobPlan& plan);
std::vector<Path> AflDiscoveries(const JobPlan& plan);
// CI artifact stores refuse such names. This drops the queue, so harvest first.
void RemoveAflColons(const JobPlan& plan);

inline constexpr std::string_view kArtifactFolder = "artifacts";
// Longer inputs only slow the search: runs let short ones say as much.
inline constexpr size_t kLongestInput = 4096;

// Starts a fuzzer with no input, and with all its output in `log`.
absl::StatusOr<Child> StartFuzzer(Launch launch, const Programs& programs,
                                  const Path& log);
// The end of a log, for an error's message.
std::string LogEnding(const Path& log);

class Job {
 public:
  static absl::StatusOr<Job> Start(const JobPlan& plan);

  const JobPlan& plan() const { return plan_; }
  Tally ReadTally() const;
  // libFuzzer's features, or the places hit in AFL++'s map. 0: not yet known.
  uint64_t ReadCoverage() const;

  // Call it often. It gives each find once, and the last ones as `has_ended`
  // turns true.
  absl::StatusOr<std::vector<Find>> Poll();
  bool has_ended() const { return status_.has_value(); }
  // Whether a find ended it, with work left to do.
  bool was_cut_short() const { return has_failed() && !found_.empty(); }
  // An error if it ended with no find to show for it, or never began.
  absl::Status Failure() const;

  // Lets it end by itself, once it has played its starting inputs.
  void AskToStop();
  void Kill();

 private:
  Job(JobPlan plan, Descriptor tally, JournalReader journal, Descriptor log,
      Child child);

  // Whether it ended before it was told to, or with an error.
  bool has_failed() const;
  void FollowLog();
  bool IsPlayingSmallInput() const;
  void WatchForHang();
  std::vector<Find> NewFindsOfEngine();
  // Adds to the engine's finds what the journal knows of them, and the deaths
  // that the engine did not see.
  absl::Status ConsultJournal(std::vector<Find>& finds);
  void Explain(const std::vector<JournalEntry>& entries, size_t index,
               bool is_unreported, Find& find) const;

  JobPlan plan_;
  Descriptor tally_;
  JournalReader journal_;
  Descriptor log_;
  Child child_;
  std::string unfinished_line_;
  LogNews news_;
  std::set<Path> listed_;
  std::set<std::string> found_;  // By digest.
  std::optional<int> status_;
  bool was_asked_to_stop_ = false;
  bool was_killed_ = false;
  uint32_t silent_deaths_seen_ = 0;
  // These are positions in the journal.
  uint64_t consulted_to_ = 0;
  uint64_t being_timed_ = 0;
  std::optional<uint64_t> first_asked_at_;
  std::map<uint64_t, bool> is_blocked_by_hang_;
  std::optional<HangClock> clock_;
  absl::Time start_ = absl::Now();
  absl::Time next_look_ = absl::InfinitePast();
};

// Adds those options that the afl-fuzz on PATH can use with this fuzz target.
// Its folder tells which AFL++ it was built with (tools/cmake/flags.cmake).
absl::Status AddOptionsOfAflVersion(const Path& fuzzer, Launch& launch);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_JOB_H_
