// Protocol coverage: which combinations of state, kind of frame, rule and cut
// an input holds. Edge coverage cannot see a combination that the code under
// test forgot to tell apart, and those are where its faults are.

#ifndef WSFUZZ_FUZZ_HARNESS_PROTOCOL_COVERAGE_H_
#define WSFUZZ_FUZZ_HARNESS_PROTOCOL_COVERAGE_H_

#include <cstddef>

#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/monitors/reference_parse.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {

inline constexpr size_t kProtocolFeatures = 4096;

// Tells the engine of a feature below kProtocolFeatures.
using FeatureSink = void (*)(size_t feature);

void CoverProtocol(const Script& script, const ReferenceParse& parse,
                   FeatureSink hit);

void CoverHandshake(const Script& script, const OpeningVerdict& verdict,
                    FeatureSink hit);

// Adds a protocol feature to the coverage of the current input, for the engine
// that this program is linked with.
void HitFeature(size_t feature);

void CoverCompression(const library::PlacedFrames& frames, FeatureSink hit);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_PROTOCOL_COVERAGE_H_
