// The engine form can take new steps and targets, and no stored input changes
// its meaning for that.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

// Half of its tokens have one of the tags 18 to 31, in any of their spellings.
Bytes InputRichInReservedTags(Random& random) {
  Bytes input;
  for (size_t tokens = random.Below(12); tokens > 0; --tokens) {
    const size_t tag =
        random.OneIn(2) ? random.Between(18, 31) : random.Below(18);
    input.push_back(0xf5);
    input.push_back(static_cast<uint8_t>(tag + 32 * random.Below(8)));
    for (size_t size = random.Below(10); size > 0; --size) {
      input.push_back(random.OneIn(2) ? random.Byte()
                                      : static_cast<uint8_t>(random.Below(8)));
    }
  }
  return input;
}

// The digest is the first release's. Never change it.
TEST(EngineForm, DecodesAsTheFirstReleaseDid) {
  Random random(1);
  uint64_t digest = 0;
  for (int i = 0; i < 100'000; ++i) {
    const Scenario scenario = DecodeEngineForm(InputRichInReservedTags(random));
    digest = StableHash(AsBytes(Cat(digest, WriteTextForm(scenario))));
  }
  EXPECT_EQ(digest, 0x4fd92000817d75d5U);
}

TEST(EngineForm, AnExtensionNeedsItsMagicWordAndAKnownIndex) {
  const auto decoded = [](std::string_view row) {
    return DecodeEngineForm(BytesOf(row));
  };
  EXPECT_EQ(decoded(R"(f51f "wsfuzz" 00 01 89 "a")"),
            ScenarioOf("wire ping 61"));
  EXPECT_EQ(decoded(R"(f51f "wsfuzz" 01 05)"), ScenarioOf("target utf8"));
  for (const char* skipped :
       {R"(f51f "wsfuzZ" 00 04)", R"(f51e "wsfuzz" 00 04)",
        R"(f51f "wsfuzz" 00 c8)", R"(f51f "wsfuzz" 01 c8)",
        R"(f51f "wsfuzz" c8 04)"}) {
    EXPECT_EQ(decoded(skipped), Scenario{}) << skipped;
  }
}

TEST(EngineForm, ALargeInputIsWholeOnlyWhileItsSealHolds) {
  const Scenario large = ScenarioOf("recv binary 61*16777216; send text 62");
  const Bytes input = EncodeEngineForm(large);
  EXPECT_EQ(Hex(ByteView(input).first(13)), "f51f777366757a7a0214176f2e");
  EXPECT_EQ(DecodeEngineForm(input), large);
  for (size_t i = 0; i < input.size(); ++i) {
    Bytes changed = input;
    changed[i] ^= 1;
    EXPECT_LE(ExpandedSize(DecodeEngineForm(changed)), kEngineFormBound) << i;
  }
  const Bytes larger = EncodeEngineForm(ScenarioOf("wire 00*20000000"));
  EXPECT_EQ(ExpandedSize(DecodeEngineForm(larger)), kLargeInputBound);
}

TEST(EngineForm, HoldsOnlyWhatAFuzzerCanAfford) {
  EXPECT_TRUE(FitsEngineForm(ScenarioOf("recv 8200*500000")));
  EXPECT_FALSE(FitsEngineForm(ScenarioOf("recv 8200*700000")));
  EXPECT_FALSE(
      FitsEngineForm(ScenarioOf("wire binary 00*700000; read 1*700000")));
  EXPECT_FALSE(FitsEngineForm(ScenarioOf("send binary 00*18000000")));
}

}  // namespace
}  // namespace wsfuzz
