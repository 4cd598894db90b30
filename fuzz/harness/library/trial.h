// A variant of a script, played on a library and judged.

#ifndef WSFUZZ_FUZZ_HARNESS_LIBRARY_TRIAL_H_
#define WSFUZZ_FUZZ_HARNESS_LIBRARY_TRIAL_H_

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "fuzz/executors/executor.h"
#include "fuzz/harness/library/frame_list.h"
#include "fuzz/monitors/library/finding.h"
#include "fuzz/monitors/library/reduction.h"

namespace wsfuzz::library {

// What the judge finds in a run, less what the library may do all the same.
std::vector<Finding> SymptomsOf(const Profile& profile, const Side& side,
                                Verdict& evidence);
std::vector<Finding> SymptomsOf(const Profile& profile, const PlainRun& run,
                                Verdict& evidence);

struct Trial {
  Trial(const Executor& executor, Script script);
  Trial(const Executor& executor, const FrameList& list);

  // The first finding that `matches`, or null.
  template <typename Predicate>
  const Finding* Find(Predicate matches) const {
    const auto found = std::find_if(findings.begin(), findings.end(), matches);
    return found == findings.end() ? nullptr : &*found;
  }
  const Finding* Divergence() const {
    return Find(std::mem_fn(&Finding::diverges));
  }
  // It reported an end or sent a Close, whether or not it had cause to.
  bool HasEnded() const;

  std::shared_ptr<const Side> run;
  std::vector<Finding> findings;
};

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_HARNESS_LIBRARY_TRIAL_H_
