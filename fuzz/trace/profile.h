// What an implementation can do, which decides what is asked of it and judged.

#ifndef WSFUZZ_FUZZ_TRACE_PROFILE_H_
#define WSFUZZ_FUZZ_TRACE_PROFILE_H_

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "fuzz/protocol/capability.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

// The ways in which an implementation may count against its limit.
struct LimitCounting {
  bool per_frame = false;      // It need not add up a message's fragments.
  bool binds_control = false;  // Control frames count too.
  bool exclusive = false;      // It may refuse a size that equals the limit.
};

struct Profile {
  std::string_view name;
  // It follows docs/behaviour.md to the byte, and so must equal the model.
  bool is_exact = false;
  Capabilities capabilities;
  // The range in which its limit on a message's size can be set.
  uint64_t least_limit = 0;
  uint64_t most_limit = UINT64_MAX;
  LimitCounting limit_counting;
  std::optional<uint64_t> head_limit;  // If its adapter states one.
  // It sends each message back, and its echoes stand for its deliveries.
  bool echoes = false;
  // Each read costs an exchange with the implementation, so past this many a
  // script's reads are joined.
  size_t most_reads = SIZE_MAX;
  EnumSet<KernelPath> kernel_paths;  // Those that run on this processor.

  bool Has(Capability capability) const { return capabilities.Has(capability); }

  // Words for the first of `needs` that it lacks. Empty if it has them all.
  std::string_view Lack(Capabilities needs) const {
    for (size_t i = 0; i < std::size(kAbsences); ++i) {
      const auto capability = static_cast<Capability>(i);
      if (needs.Has(capability) && !Has(capability)) return kAbsences[i];
    }
    return "";
  }

  uint64_t NearestLimit(uint64_t wanted) const {
    return std::clamp(wanted, least_limit, most_limit);
  }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TRACE_PROFILE_H_
