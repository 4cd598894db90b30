// How much a scenario costs to play, and how much a fuzzer can afford.

#ifndef WSFUZZ_FUZZ_SCENARIO_BULK_H_
#define WSFUZZ_FUZZ_SCENARIO_BULK_H_

#include <cstdint>

#include "fuzz/scenario/script.h"

namespace wsfuzz {

// The most frames and reads, together, of an input beyond kEngineFormBound.
inline constexpr uint64_t kMostLargeInputPieces = 600'000;

// The harness spends as long on a frame or a read as on this many bytes.
inline constexpr uint64_t kBytesPerPiece = 32;

// Whether it is too costly for a fuzzer to play more than once.
bool IsHeavy(const Script& script);

// Ends the wire before the compressed message with which a library would have
// more than `most` bytes to inflate. Past the limit, a byte counts for little,
// as only a faulty library goes on.
void BoundInflation(Script& script, uint64_t most);

// Whether a fuzzer can take the whole of it.
bool FitsEngineForm(const Scenario& scenario);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_BULK_H_
