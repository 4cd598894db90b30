// The entry points that libFuzzer and AFL++ call. This file is compiled once
// for each target, with WSFUZZ_TARGET set to its name.

#include <cstddef>
#include <cstdint>
#include <optional>

#include "fuzz/targets/harness.h"

namespace {

constexpr wsfuzz::Target kTarget =
    *wsfuzz::FindByName<wsfuzz::Target>(wsfuzz::kTargetNames, WSFUZZ_TARGET);

std::optional<wsfuzz::Harness> harness;

}  // namespace

// An adapter loaded any later than this would give no coverage.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  harness.emplace(kTarget);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  harness->Fuzz({data, size});
  return 0;
}
