// Minimizes a stored finding on a thread of its own, while the fuzzers go on.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_BACKGROUND_MINIMIZER_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_BACKGROUND_MINIMIZER_H_

#include <atomic>
#include <future>
#include <string>

#include "tools/command/findings/reproducer.h"
#include "tools/command/fuzzing/finding_record.h"

namespace wsfuzz {

class BackgroundMinimizer {
 public:
  struct Outcome {
    MinimizedReproducer reproducer;
    std::string timeline;  // As FindingRecord has it.
  };

  // `player` must not have played yet: its process is the new thread's.
  BackgroundMinimizer(Player player, FindingRecord record, Scenario scenario);
  // Cancels the work, and waits for the thread.
  ~BackgroundMinimizer() { is_cancelled_ = true; }

  // As it was when the work began.
  const FindingRecord& record() const { return record_; }
  bool IsDoneWithin(absl::Duration time) const;
  absl::StatusOr<Outcome> Take() { return outcome_.get(); }

 private:
  absl::StatusOr<Outcome> Run(Player player, Scenario scenario) const;

  const FindingRecord record_;
  std::atomic<bool> is_cancelled_ = false;
  std::future<absl::StatusOr<Outcome>> outcome_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_BACKGROUND_MINIMIZER_H_
