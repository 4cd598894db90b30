// What every fuzz target does, whichever engine drives it.

#ifndef WSFUZZ_FUZZ_HARNESS_HARNESS_H_
#define WSFUZZ_FUZZ_HARNESS_HARNESS_H_

#include <array>
#include <optional>
#include <string>

#include "fuzz/base/bytes.h"
#include "fuzz/harness/configuration.h"
#include "fuzz/harness/leak_watch.h"
#include "fuzz/harness/learnt_sizes.h"
#include "fuzz/harness/protocol_coverage.h"
#include "fuzz/ipc/tally.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

class Harness {
 public:
  // Sets itself up from the environment, or exits with status 2.
  Harness(Target target, FeatureSink hit_feature);

  bool Has(Capability capability) const {
    return config_.impl->profile().Has(capability);
  }
  bool mutates_structure() const { return baseline_.empty(); }
  bool affords_large_inputs() const {
    return config_.impl->profile().Has(Capability::kInProcess);
  }
  bool is_exact() const { return config_.impl->profile().is_exact; }
  std::span<const uint64_t> learnt_sizes() const { return learnt_.sizes(); }

  // Aborts on a finding that is neither known nor waived.
  void Fuzz(ByteView input);

 private:
  void FuzzScenario(ByteView input);
  void FuzzRaw(ByteView input);
  void CountWaived(const Violation& waived);
  // Takes out what breaks no MUST, and shows each signature once.
  void PassOverStrict(const Scenario& scenario, Verdict& verdict);

  Target target_;
  FeatureSink hit_feature_;
  std::string_view baseline_;
  Configuration config_;
  LeakWatch leak_watch_;
  LearntSizes learnt_;
  std::optional<KernelPath> forced_kernels_;
  Tally unwatched_tally_;
  Tally* tally_ = &unwatched_tally_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_HARNESS_H_
