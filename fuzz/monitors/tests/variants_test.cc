#include "fuzz/monitors/variants.h"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/monitors/reference_parse.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

using Offsets = std::set<size_t>;

Offsets CutsOf(std::span<const Reads> reads) {
  Offsets cuts;
  size_t offset = 0;
  for (const Reads& run : reads) {
    for (size_t i = 0; i < run.count; ++i) cuts.insert(offset += run.size);
  }
  return cuts;
}

TEST(Recuts, OfAShortStreamAreTheFewestAndEveryByte) {
  const Script script =
      Expand(ScenarioOf("recv 81; recv 81; send ping; recv 0000"));
  const std::vector<Recut> recuts =
      RecutsOf(script, ParseRun(script, {}), /*many=*/false);
  ASSERT_EQ(recuts.size(), 2U);
  EXPECT_EQ(CutsOf(recuts[0].reads), (Offsets{2, 4}));
  EXPECT_EQ(CutsOf(recuts[1].reads), (Offsets{1, 2, 3, 4}));
}

TEST(Recuts, OfALongStreamAreFewCoverItAndStopAtCalls) {
  const Script script =
      Expand(ScenarioOf("wire binary 00*100000; read 777; send ping"));
  const std::vector<Recut> recuts =
      RecutsOf(script, ParseRun(script, {}), /*many=*/true);
  ASSERT_EQ(recuts.size(), 4U);
  for (const Recut& recut : recuts) {
    const Offsets cuts = CutsOf(recut.reads);
    EXPECT_TRUE(cuts.contains(777));
    EXPECT_EQ(*cuts.rbegin(), script.wire.size());
    EXPECT_GT(cuts.size(), 10U);
    EXPECT_LT(cuts.size(), 200U);
  }
}

TEST(WithoutControls, DropsThoseInsideFinishedMessagesAndKeepsCutsAndCalls) {
  const Script script = Expand(ScenarioOf(
      "role client; recv ping; wire text more 61; wire pong 00; read 4;"
      "send ping; recv cont; recv text more; recv ping"));
  const std::optional<Script> variant =
      WithoutControls(script, ParseRun(script, {}));
  ASSERT_TRUE(variant);
  EXPECT_EQ(variant->wire, BytesOf("8900 010161 8000 0100 8900"));
  EXPECT_EQ(CutsOf(variant->reads), (Offsets{2, 5, 7, 9, 11}));
  EXPECT_EQ(variant->calls.at(0).offset, 5U);
}

TEST(WithoutControls, IsUnsetWhereThereAreNone) {
  const Script script =
      Expand(ScenarioOf("recv text more; recv cont; recv ping"));
  EXPECT_FALSE(WithoutControls(script, ParseRun(script, {})));
}

}  // namespace
}  // namespace wsfuzz
