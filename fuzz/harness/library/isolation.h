// An invalid frame, varied so that it breaks one of its rules alone, or none.
// It is the last of its list.

#ifndef WSFUZZ_FUZZ_HARNESS_LIBRARY_ISOLATION_H_
#define WSFUZZ_FUZZ_HARNESS_LIBRARY_ISOLATION_H_

#include <optional>
#include <vector>

#include "fuzz/harness/library/trial.h"

namespace wsfuzz::library {

std::vector<Id> RulesBroken(const Profile& profile, const FrameList& list);

// `list` with the frame mended but for `kept`. Unset if that cannot be done.
std::optional<FrameList> Mended(const Profile& profile, FrameList list,
                                std::optional<Id> kept = std::nullopt);

// An empty binary message with just the faults of the frame's header. A library
// that misreads such a frame has no payload to stumble over.
FrameList Plain(FrameList list);

// What the library does wrong with such a frame that breaks `rule` alone.
std::optional<Finding> Isolate(const Executor& executor, const FrameList& list,
                               Id rule);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_HARNESS_LIBRARY_ISOLATION_H_
