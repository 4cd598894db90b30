#include "fuzz/scenario/handshake.h"

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

BoundHead ResponseOf(std::string_view text) {
  return Bind(*ScenarioOf(text).settings.handshake, Role::kClient,
              {.key = "dGhlIHNhbXBsZSBub25jZQ=="});
}

TEST(Handshake, AScenarioHasNoneUnlessItSaysSo) {
  EXPECT_FALSE(ScenarioOf("recv ping").settings.handshake);
  EXPECT_EQ(ScenarioOf("handshake").settings.handshake, Handshake());
}

TEST(Handshake, EditsChangeTheValidHead) {
  EXPECT_EQ(
      ResponseOf(
          R"(head add "B: {accept-short}"; head first "A: {a}"; head set "upgrade:x"; head drop "Connection"; head start "S")")
          .bytes,
      "S\r\nA: {a}\r\nupgrade:x\r\n"
      "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"
      "B: s3pPLMBiTxaQ9kYGzzhZRbK+xO\r\n\r\n");
}

TEST(Handshake, AHeadIsCutAsAsked) {
  using Ends = std::vector<size_t>;
  EXPECT_EQ(ResponseOf("head read 60; head tail 2").read_ends,
            (Ends{60, 120, 127, 129}));
  EXPECT_EQ(ResponseOf("head stop 7").read_ends, Ends{7});
  EXPECT_FALSE(ResponseOf("head stop 128").is_complete);
  EXPECT_TRUE(ResponseOf("head stop 129").is_complete);
}

TEST(Handshake, ItsEngineFormIsFrozen) {
  const auto token = [](std::string_view rest) {
    return Cat(R"( f51f "wsfuzz" 03 )", rest);
  };
  EXPECT_EQ(
      DecodeEngineForm(BytesOf(token(R"(01 "A")") + token("41 02 62") +
                               token(R"(08 "c")") + token("42 01") +
                               token("43 02") + token("44 03") +
                               token("45 04") + token("46"))),
      ScenarioOf(
          R"(head set "A" 62*2; app protocol "c"; head limit 1; head read 2; head tail 3; head stop 4; head joined)"));
}

TEST(Handshake, BothFormsKeepAnyOne) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    Scenario scenario = ScenarioOf("handshake; recv ping");
    Handshake& handshake = *scenario.settings.handshake;
    handshake = {{},           random.Next(),  random.Below(3), random.Below(3),
                 std::nullopt, random.OneIn(2)};
    if (random.OneIn(2)) handshake.stop = random.Below(3);
    while (!random.OneIn(4)) {
      handshake.edits.push_back(
          {static_cast<HandshakeEdit::Kind>(random.Below(10))});
      while (random.OneIn(2)) {
        handshake.edits.back().data.Add(AwkwardBytes(random, 9),
                                        random.Between(1, 3));
      }
    }
    ASSERT_EQ(DecodeEngineForm(EncodeEngineForm(scenario)), scenario);
    const Handshake read =
        *std::get<Scenario>(ReadTextForm(WriteTextForm(scenario)))
             .settings.handshake;
    ASSERT_EQ(WriteTextForm({{.handshake = read}}),
              WriteTextForm({{.handshake = handshake}}));
    ASSERT_EQ(LinesOf(read, Role::kServer, false),
              LinesOf(handshake, Role::kServer, false));
  }
}

TEST(Handshake, AnyLinesCanBeWrittenAsEdits) {
  for (uint64_t seed = 0; seed < 500; ++seed) {
    Random random(seed);
    const bool has_protocol = random.OneIn(2);
    std::vector<std::string> usual = LinesOf({}, Role::kServer, true);
    std::vector<std::string> lines;
    do {
      lines.push_back(random.Pick(usual) + random.Pick({"", "", "x"}));
    } while (!random.OneIn(6));
    Handshake handshake;
    SetLines(handshake, Role::kServer, has_protocol, lines);
    ASSERT_EQ(LinesOf(handshake, Role::kServer, has_protocol), lines);
  }
}

}  // namespace
}  // namespace wsfuzz
