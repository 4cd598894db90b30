
#include <cstdint>

#include "fuzz/harness/protocol_coverage.h"

#if WSFUZZ_ENGINE_AFL

// AFL++ gives a place in its map to each guard that is registered before its
// fork server starts, as if the guards belonged to one more module's edges.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" void __sanitizer_cov_trace_pc_guard_init(uint32_t* first,
                                                    uint32_t* end);
extern "C" void __sanitizer_cov_trace_pc_guard(uint32_t* guard);
// NOLINTEND(bugprone-reserved-identifier)

namespace {

uint32_t guards[wsfuzz::kProtocolFeatures];

[[gnu::constructor(101)]] void RegisterGuards() {
  __sanitizer_cov_trace_pc_guard_init(guards,
                                      guards + wsfuzz::kProtocolFeatures);
}

}  // namespace

void wsfuzz::HitFeature(size_t feature) {
  __sanitizer_cov_trace_pc_guard(&guards[feature]);
}

#else

namespace {

[[gnu::section("__libfuzzer_extra_counters"), gnu::aligned(8),
  gnu::used]] uint8_t counters[wsfuzz::kProtocolFeatures];

}  // namespace

void wsfuzz::HitFeature(size_t feature) { counters[feature] = 1; }

#endif
