// From a scenario's data and steps to the bytes, reads and calls of a script.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

std::string ReadsOf(std::string_view text) {
  std::string sizes;
  for (const Reads& reads : Expand(ScenarioOf(text)).reads) {
    for (size_t i = 0; i < reads.count; ++i) sizes += Cat(reads.size, " ");
  }
  return sizes;
}

TEST(Data, ExpandsItsRunsInOrder) {
  const Data data = DataFrom(R"("a" "b" "cde"*3 ""*5 "x"*0 "f")");
  EXPECT_EQ(AsText(data.Expand()), "abcdecdecdef");
  EXPECT_EQ(data.size(), 12U);
  EXPECT_EQ(data.runs().size(), 3U);
}

TEST(Data, EverySliceEqualsThatOfTheExpansion) {
  const Data data = DataFrom("0102 030405*3 06*2 0708090a*2 0b");
  const Bytes whole = data.Expand();
  for (size_t start = 0; start <= whole.size() + 1; ++start) {
    for (size_t size = 0; size <= whole.size() + 1; ++size) {
      ByteCursor cursor(whole);
      cursor.Take(start);
      const ByteView expected = cursor.Take(size);
      const Data slice = data.Slice(start, size);
      ASSERT_EQ(Hex(slice.Expand()), Hex(expected)) << start << " " << size;
      ASSERT_EQ(slice.size(), expected.size());
    }
  }
}

TEST(Data, SlicesWhatCouldNeverBeExpanded) {
  const Data data = DataFrom("010203*18446744073709551615");
  EXPECT_EQ(data.size(), UINT64_MAX);
  EXPECT_EQ(Hex(data.Slice(uint64_t{1} << 62, 4).Expand()), "02030102");
}

TEST(Expand, WritesFramesAsTheRoleDemandsUnlessToldOtherwise) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {R"(wire text "Hello")", "81 85 37fa213d 7f9f4d5158"},
      {R"(role client; wire text "Hello")", "81 05 48656c6c6f"},
      {"wire ping 01 unmasked", "89 01 01"},
      {"role client; wire cont more 00*5 key 01020304",
       "00 85 01020304 0102030401"},
      {"role client; wire opcode 3 rsv1 rsv3", "d3 00"},
      {"role client; wire binary 00*126 form 7", "82 7e 007e 00*126"},
      {"role client; wire binary 01 form 64", "82 7f 0000000000000001 01"},
      {"role client; wire binary 01 length 300; wire 02", "82 7e 012c 01 02"}};
  for (const auto& [text, wire] : kCases) {
    EXPECT_EQ(Hex(Expand(ScenarioOf(text)).wire), Hex(BytesOf(wire))) << text;
  }
}

TEST(Expand, ReadsTakeWhatIsOnTheWire) {
  EXPECT_EQ(ReadsOf(""), "");
  EXPECT_EQ(ReadsOf("wire 00; recv 0000; recv 00"), "3 1 ");
  EXPECT_EQ(ReadsOf("wire 00*7; read 2*2"), "2 2 3 ");
  EXPECT_EQ(ReadsOf("wire 00*7; read 3*18446744073709551615"), "3 3 1 ");
  EXPECT_EQ(ReadsOf("wire 00*2; read 18446744073709551615; wire 00"), "2 1 ");
  EXPECT_EQ(ReadsOf("read; read 5*5; wire 00; read 0*5"), "0 0 0 1 ");
}

TEST(Expand, CallsFallAfterWhatWasReadNotWhatWasWired) {
  const Script script = Expand(
      ScenarioOf(R"(wire 00*5; read 2; send close 1000 "a"; read; eof)"));
  ASSERT_EQ(script.calls.size(), 2U);
  EXPECT_EQ(script.calls[0].offset, 2U);
  EXPECT_EQ(Hex(std::get<SendCall>(script.calls[0].action).Payload()),
            "03e861");
  EXPECT_EQ(script.calls[1].offset, 5U);
  EXPECT_TRUE(std::holds_alternative<EndOfTransport>(script.calls[1].action));
}

TEST(Expand, ReadsCoverTheWire) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const Script script = Expand(ArbitraryScenario(random));
    size_t covered = 0;
    for (const Reads& reads : script.reads) covered += reads.size * reads.count;
    ASSERT_EQ(covered, script.wire.size()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace wsfuzz
