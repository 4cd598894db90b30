#include "fuzz/executors/adapter_check.h"

#include <gtest/gtest.h>

namespace wsfuzz {
namespace {

wsfuzz_endpoint SmallestTable() {
  return {
      WSFUZZ_ENDPOINT_VERSION,
      sizeof(wsfuzz_endpoint),
      "small",
      0,
      {[](const wsfuzz_config*, wsfuzz_host* host) -> void* { return host; },
       [](void*, uint8_t*, size_t) {}, [](void*) {}},
      [](void*, const wsfuzz_call*) { return false; }};
}

TEST(Adapter, MistakesInItsTableAreNamed) {
  const auto mistake = [](void (*edit)(wsfuzz_endpoint&)) {
    wsfuzz_endpoint endpoint = SmallestTable();
    edit(endpoint);
    wsfuzz_endpoint copy{};
    return CopyTable(&endpoint, copy);
  };
  EXPECT_EQ(
      mistake([](wsfuzz_endpoint& table) { table.version = 7; }),
      "is for version 7 of the endpoint interface, but this is version 1");
  EXPECT_EQ(mistake([](wsfuzz_endpoint& table) { table.send = nullptr; }),
            "lacks the entry `send`");
  EXPECT_EQ(mistake([](wsfuzz_endpoint& table) { table.traits = 1 << 30; }),
            "declares an unknown trait");
  EXPECT_NE(mistake([](wsfuzz_endpoint& table) { table.size = 8; }), "");
  wsfuzz_endpoint copy{};
  EXPECT_NE(CopyTable(nullptr, copy), "");
}

TEST(Adapter, ForAnotherEngineOrSanitizerIsRefused) {
  const std::string own = __has_feature(memory_sanitizer) ? "__msan_init " : "";
  EXPECT_EQ(MistakeInBuild(own), "");
  EXPECT_EQ(MistakeInBuild(own + "__sanitizer_cov_8bit_counters_init").empty(),
            !WSFUZZ_ENGINE_AFL);
  EXPECT_EQ(MistakeInBuild(own + "__afl_area_ptr").empty(),
            !!WSFUZZ_ENGINE_AFL);
  EXPECT_NE(MistakeInBuild(own.empty() ? "__msan_init" : "__asan_init"), "");
}

}  // namespace
}  // namespace wsfuzz
