// What an implementation can do, which decides what is asked of it and judged.

#ifndef WSFUZZ_FUZZ_TRACE_PROFILE_H_
#define WSFUZZ_FUZZ_TRACE_PROFILE_H_

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "fuzz/protocol/capability.h"
#include "fuzz/scenario/settings.h"

namespace wsfuzz {

struct Profile {
  std::string_view name;
  // It follows docs/behaviour.md to the byte, and so must equal the model.
  bool is_exact = false;
  Capabilities capabilities;
  // The range in which its limit on a message's size can be set.
  uint64_t least_limit = 0;
  uint64_t most_limit = UINT64_MAX;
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
