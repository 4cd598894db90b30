// The form of a scenario that fuzzers mutate (docs/scenarios.md).
//
// It is a row of tokens, each a marker byte, a tag and a body that lasts until
// the next marker. With no length to fall out of step, a byte changed, added or
// dropped affects its own token alone. Bytes before the first marker go on the
// wire as they are.

#ifndef WSFUZZ_FUZZ_SCENARIO_ENGINE_FORM_H_
#define WSFUZZ_FUZZ_SCENARIO_ENGINE_FORM_H_

#include <cstdint>
#include <optional>

#include "fuzz/base/bytes.h"
#include "fuzz/scenario/scenario.h"

namespace wsfuzz {

inline constexpr uint64_t kEngineFormBound = 256 << 10;
// For an input that begins with a valid seal: 16 MiB, and room for other steps.
inline constexpr uint64_t kLargeInputBound = 17 << 20;

// Every input is a scenario. It is aimed at `target`, or else at the one that
// it names, and truncated to `bound`, or to kLargeInputBound if it is sealed
// and that is more.
Scenario DecodeEngineForm(ByteView input,
                          std::optional<Target> target = std::nullopt,
                          uint64_t bound = kEngineFormBound);

// Decoding the result gives an aimed scenario within kLargeInputBound back. It
// is sealed if it is beyond kEngineFormBound.
Bytes EncodeEngineForm(const Scenario& scenario);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_ENGINE_FORM_H_
