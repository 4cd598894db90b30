// Protocol coverage: which combinations of state, kind of frame, rule and cut
// an input holds. Edge coverage cannot see a combination that the code under
// test forgot to tell apart, and those are where its faults are.

#ifndef WSFUZZ_FUZZ_TARGETS_PROTOCOL_COVERAGE_H_
#define WSFUZZ_FUZZ_TARGETS_PROTOCOL_COVERAGE_H_

#include <cstddef>

#include "fuzz/monitors/reading.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {

inline constexpr size_t kProtocolFeatures = 4096;

// Tells the engine of a feature below kProtocolFeatures.
using FeatureSink = void (*)(size_t feature);

void CoverProtocol(const Script& script, const Reading& reading,
                   FeatureSink hit);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_PROTOCOL_COVERAGE_H_
