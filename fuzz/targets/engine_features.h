#ifndef WSFUZZ_FUZZ_TARGETS_ENGINE_FEATURES_H_
#define WSFUZZ_FUZZ_TARGETS_ENGINE_FEATURES_H_

#include <cstddef>

namespace wsfuzz {

// Adds a protocol feature to the coverage of the current input, for the engine
// that this program is linked with.
void HitFeature(size_t feature);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_ENGINE_FEATURES_H_
