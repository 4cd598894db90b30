#ifndef WSFUZZ_FUZZ_IPC_TALLY_H_
#define WSFUZZ_FUZZ_IPC_TALLY_H_

#include <array>
#include <cstdint>

#include "fuzz/protocol/catalogue.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

// What one fuzzing process has done. It lives in a mapped file, so the command
// can watch it and a crash loses none of it. Its layout is the same in 32-bit
// and 64-bit programs.
struct Tally {
  uint64_t executions = 0;
  uint64_t expanded_bytes = 0;
  std::array<uint64_t, kPropertyCount> exercised{};
  std::array<uint64_t, kPropertyCount> waived{};    // Violations.
  std::array<uint64_t, kPropertyCount> obscured{};  // See CountObscured().
  // Whether each waiver has matched. Past this many, waivers share entries.
  std::array<uint8_t, 1024> has_matched{};
  // Executions that asked for each path by name and got it.
  std::array<uint64_t, kKernelPathNames.size()> on_path{};

  Tally& operator+=(const Tally& other) {
    executions += other.executions;
    expanded_bytes += other.expanded_bytes;
    for (size_t i = 0; i < exercised.size(); ++i) {
      exercised[i] += other.exercised[i];
      waived[i] += other.waived[i];
      obscured[i] += other.obscured[i];
    }
    for (size_t i = 0; i < has_matched.size(); ++i) {
      has_matched[i] |= other.has_matched[i];
    }
    for (size_t i = 0; i < on_path.size(); ++i) on_path[i] += other.on_path[i];
    return *this;
  }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_IPC_TALLY_H_
