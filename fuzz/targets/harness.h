// What every fuzz target does, whichever engine drives it.

#ifndef WSFUZZ_FUZZ_TARGETS_HARNESS_H_
#define WSFUZZ_FUZZ_TARGETS_HARNESS_H_

#include <array>
#include <optional>
#include <string>

#include "fuzz/scenario/bytes.h"
#include "fuzz/scenario/settings.h"
#include "fuzz/targets/leak_watch.h"
#include "fuzz/targets/lineup.h"
#include "fuzz/targets/protocol_coverage.h"
#include "fuzz/targets/tally.h"

namespace wsfuzz {

class Harness {
 public:
  // Sets itself up from the environment, or exits with status 2.
  Harness(Target target, FeatureSink hit_feature);

  bool mutates_structure() const { return baseline_.empty(); }

  // Aborts on a finding that is neither known nor waived.
  void Fuzz(ByteView input);

 private:
  void FuzzScenario(ByteView input);
  void FuzzRaw(ByteView input);
  void CountWaived(const Objection& waived);
  // Takes out what breaks no MUST, and shows each signature once.
  void PassOverStrict(const Scenario& scenario, Verdict& verdict);

  Target target_;
  FeatureSink hit_feature_;
  std::string_view baseline_;
  Lineup lineup_;
  LeakWatch leak_watch_;
  std::optional<KernelPath> forced_kernels_;
  std::array<bool, kKernelPathNames.size()> has_path_{};
  Tally unwatched_tally_;
  Tally* tally_ = &unwatched_tally_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_HARNESS_H_
