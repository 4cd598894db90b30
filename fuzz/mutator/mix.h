// How often the mutator makes each of the dearer kinds of input.

#ifndef WSFUZZ_FUZZ_MUTATOR_MIX_H_
#define WSFUZZ_FUZZ_MUTATOR_MIX_H_

#include <cstddef>
#include <cstdint>

namespace wsfuzz {

// The defaults suit another library, where any run costs about as much as one
// with a handshake.
struct Mix {
  // The larger a parent is than these, the fewer of its children stay so.
  uint64_t cheap_size = 512;
  size_t cheap_steps = 24;
  // A child that costs more, in bytes, is taken in proportion less often.
  uint64_t affordable_child = UINT64_MAX;
  uint64_t affordable_at_scale = 192 << 10;
  // One child in so many gets these anew, or keeps its parent's.
  size_t new_handshake = 6;
  size_t kept_handshake = 2;
  size_t new_compression = 16;
  size_t kept_compression = 3;
  size_t new_surroundings = 12;
};

// On the core, a short plain run costs an eighth of one with a handshake. These
// keep the dear kinds from taking most of the time.
inline constexpr Mix kMixForCore = {.cheap_size = 32,
                                    .cheap_steps = 8,
                                    .affordable_child = 1024,
                                    .affordable_at_scale = 8192,
                                    .new_handshake = 20,
                                    .kept_handshake = 6,
                                    .new_compression = 40,
                                    .kept_compression = 12,
                                    .new_surroundings = 24};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTATOR_MIX_H_
