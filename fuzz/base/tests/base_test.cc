#include <gtest/gtest.h>

#include "fuzz/base/enum_set.h"
#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

TEST(TakeLine, TakesEveryKindOfLineEnd) {
  std::string lines;
  for (std::string_view text = "a\nb\r\nc\r\rd"; !text.empty();) {
    lines += Cat("[", TakeLine(text), "]");
  }
  EXPECT_EQ(lines, "[a][b][c][][d]");
}

// Folders of findings and ClusterFuzz's bugs are named by it.
TEST(StableHash, IsFnv1a) {
  EXPECT_EQ(StableHash(AsBytes("a")), 0xaf63dc4c8601ec8cU);
}

TEST(EnumSet, HasJustItsMembers) {
  enum class Bit { kFirst, kSecond, kLast = 31 };
  constexpr EnumSet<Bit> kSet = {Bit::kFirst, Bit::kLast};
  EXPECT_TRUE(kSet.Has(Bit::kFirst));
  EXPECT_FALSE(kSet.Has(Bit::kSecond));
  EXPECT_TRUE(kSet.Has(Bit::kLast));
}

}  // namespace
}  // namespace wsfuzz
