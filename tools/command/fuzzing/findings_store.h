// One implementation's findings in a campaign folder, and how a run changes
// them.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_STORE_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_STORE_H_

#include <atomic>
#include <future>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/fuzzing/finding_record.h"
#include "tools/command/fuzzing/findings.h"

namespace wsfuzz {

class FindingsStore {
 public:
  enum class Entry {
    kNew,
    kKnown,
    kExcused,   // It is waived, or breaks only the strict reading.
    kRepeat,    // It has shown in this run, and is to be passed.
    kOnlySlow,  // It was taken for a hang, and is none.
  };

  FindingsStore(const CampaignFolder& folder, const Implementation& impl,
                Player& player, std::optional<KernelPath> forced_kernels,
                bool passes_known);
  ~FindingsStore() { is_ending_ = true; }

  // Replays the stored findings of these targets, and enters the finds that a
  // killed run left.
  absl::Status Resume(const std::vector<Target>& targets);

  // Stores the find, unless it repeats a finding, and then removes its file.
  absl::StatusOr<Entry> Enter(const Find& find);
  // Stores what the background minimizer has finished, and starts it on the
  // next.
  absl::Status KeepMinimizing();
  // Waits until it has been through them all.
  absl::Status FinishMinimizing();
  absl::Status MarkReported();

  // Whether this finding has shown in this run.
  bool HasOpen(std::string_view signature);
  // Whether the input would end a fuzzer with a finding that is to be passed.
  absl::StatusOr<bool> EndsFuzzer(Target target, const Path& input);
  // How many of the findings can do so: a fuzzer passes over the others.
  size_t CountFatal() const;
  // The signatures of those others, for environment::kKnown.
  std::string PassableSignatures() const;

  // Those of the targets resumed, and any that showed.
  std::vector<FindingRecord> Findings() const;
  // What to claim work/ with.
  Path owner() const { return OwnerWith(forced_kernels_); }

 private:
  struct Minimized : MinimizedReproducer {
    std::string timeline;  // As FindingRecord has it.
  };

  absl::StatusOr<Minimized> MinimizeStored(Player player,
                                           const FindingRecord& record,
                                           const Scenario& scenario) const;
  Path OwnerWith(std::optional<KernelPath> kernels) const;
  FindingRecord* Lookup(std::string_view signature);
  bool IsToBePassed(const FindingRecord& record) const;

  Path FolderFor(std::string_view signature) const;
  absl::Status Replay(size_t index);
  absl::Status Recover(const Path& damaged);
  absl::Status EnterUnconfirmed(std::optional<KernelPath> kernels);
  absl::StatusOr<Entry> EnterWith(std::optional<KernelPath> kernels,
                                  const Find& find);
  absl::StatusOr<Entry> Record(const Finding& finding,
                               std::string_view original, const Path& log);
  absl::Status Store(FindingRecord& record, const Reproducer& reproducer);

  const CampaignFolder& folder_;
  const Implementation& impl_;
  const ImplementationLabel label_;
  Player& player_;
  const std::optional<KernelPath> forced_kernels_;
  const bool passes_known_;
  std::vector<Target> targets_;
  std::vector<FindingRecord> records_;
  // The finding that another thread is minimizing, while the fuzzers go on.
  std::string being_minimized_;
  std::atomic<bool> is_ending_ = false;
  std::future<absl::StatusOr<Minimized>> minimized_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FINDINGS_STORE_H_
