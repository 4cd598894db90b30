// Reduces a run with back-pressure or with calls from callbacks to a plain one,
// which the judge can take. Spec/Library/Surroundings.lean says the same.
//
// While the transport is blocked or a callback runs, a library may put off both
// reading and writing, so nobody can say in which order it met its input. Such
// a stretch of turns becomes the calls that it took, each with its own frames,
// and then one read with all else. That order demands the least.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_REDUCTION_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_REDUCTION_H_

#include <vector>

#include "fuzz/monitors/library/finding.h"

namespace wsfuzz::library {

struct PlainRun {
  Side side;
  // For each of its calls, the moment of the played run that it stands for.
  std::vector<Moment> origins;
  // Unless this is set, it has the turns of the played run.
  bool has_stretch = false;
};

PlainRun Reduce(const Side& played);

// The findings of `run`, dated as in the played run.
std::vector<Finding> JudgeReduced(Profile profile, const PlainRun& run,
                                  Verdict& verdict);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_REDUCTION_H_
