// Compression in the two forms of a scenario.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

// The bytes are those of RFC 7692, 7.2.3.
TEST(Compressed, BlocksGiveTheBytesOfTheRfc) {
  for (const auto& [blocks, payload] :
       {std::pair(R"("Hello")", "f248cdc9c90700"),
        {R"("H" match 4 5)", "f200110000"},
        {R"(stored "Hello")", "000500faff48656c6c6f00"},
        {R"(final fixed "Hello")", "f348cdc9c9070000"},
        {"", "00"}}) {
    EXPECT_EQ(ScenarioOf(Cat("recv text deflate ", blocks)),
              ScenarioOf(Cat("recv text rsv1 ", payload)));
  }
}

TEST(Compressed, AMessageIsWrittenAsItsBlocks) {
  const std::string text =
      "role server\n"
      "deflate server_no_context_takeover client_max_window_bits 9\n"
      "recv text more take 3 deflate final stored ones \"ab\" dynamic deep "
      "\"c\" match 3 2*2  # inflates to \"abcbcbcbc\"\n"
      "recv ping\n"
      "recv cont take rest\n";
  const Scenario scenario = std::get<Scenario>(ReadTextForm(text));
  EXPECT_EQ(WriteTextForm(scenario), text);
  EXPECT_EQ(DecodeEngineForm(EncodeEngineForm(scenario)), scenario);
}

TEST(Compressed, ACorruptMessageIsExplained) {
  EXPECT_NE(WriteTextForm(ScenarioOf("deflate; recv text rsv1 4a0418"))
                .find(R"(# deflate fixed "a", and then )"),
            std::string::npos);
}

TEST(Compressed, AMistakeIsNamed) {
  for (const auto& [text, cause] :
       {std::pair("deflate server_max_window_bits 7", "at least 8"),
        {"deflate server_max_window_bits=9", "with a blank before its value"},
        {"deflate\ndeflate", "given twice"},
        {"recv text deflate stored match 3 1", "has no match"},
        {"recv text deflate match 2 1", "at least 3"},
        {"recv text deflate match 3 32769", "32768"},
        {"recv text deflate fixed deep", "for a dynamic block"},
        {"recv text deflate match 3 1*999999999", "too many"},
        {"recv text more take 1 deflate 61", "no frame takes the rest"},
        {"recv cont take rest", "needs a `deflate`"}}) {
    const auto read = ReadTextForm(text);
    ASSERT_TRUE(std::holds_alternative<TextMistake>(read)) << text;
    EXPECT_NE(std::get<TextMistake>(read).cause.find(cause), std::string::npos)
        << std::get<TextMistake>(read).cause;
  }
}

TEST(Compressed, TheTextFormKeepsAnyPayload) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    Scenario scenario = ScenarioOf(
        R"(deflate; recv text more take 2 deflate fixed "ab" match 9 2 dynamic "cd" stored "e"; recv cont take rest)");
    CompressedSteps message = FindCompressed(scenario.steps).at(0);
    random.Pick(message.payload) = random.Byte();
    message.payload.resize(message.payload.size() - random.Below(2));
    SetPayload(message, message.payload, scenario.steps);
    const std::string text = WriteTextForm(scenario);
    ASSERT_EQ(std::get<Scenario>(ReadTextForm(text)), scenario) << text;
  }
}

TEST(Compressed, ABombWithinItsLimitIsNotPlayed) {
  Script script =
      Expand(ScenarioOf("limit 999999999; deflate; recv ping; recv text "
                        "deflate 61 match 258 1*9000"));
  BoundInflation(script, 1 << 20);
  EXPECT_EQ(script.wire, Expand(ScenarioOf("recv ping")).wire);
  EXPECT_EQ(script.unplayed.size(), 1U);
}

}  // namespace
}  // namespace wsfuzz
