#include "fuzz/scenario/strands.h"

#include <gtest/gtest.h>

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

TEST(Strands, EachConnectionHasItsOwn) {
  const Scenario scenario = ScenarioOf(
      "wire 01; connection 3; wire 02; reopen; wire 03; connection 1; read");
  Braid braid(scenario.steps);
  ASSERT_EQ(braid.strands.size(), 3U);
  EXPECT_EQ(braid.strands[0].steps,
            ScenarioOf("wire 01; connection 3; read").steps);
  EXPECT_EQ(braid.strands[0].places, (std::vector<size_t>{0, 1, 6}));
  EXPECT_EQ(braid.strands[2].connection, 2);
  EXPECT_EQ(braid.order, (std::vector<size_t>{0, 1, 2, 0}));
  EXPECT_EQ(std::move(braid).Join(), scenario.steps);
}

TEST(Strands, AreLiftedApart) {
  EXPECT_EQ(Lift(ScenarioOf("role client; recv 8101; connection 2; wire 8200; "
                            "connection 1; recv 61")),
            ScenarioOf("role client; wire text 61; read 2; connection 2; "
                       "connection 1; read; connection 2; recv binary"));
}

// Stored inputs depend on these bytes.
TEST(Strands, TheEngineFormOfSurroundings) {
  const Scenario scenario = ScenarioOf(
      "connection 4; reopen; block 300; unblock; on message 2 send close");
  EXPECT_EQ(EncodeEngineForm(scenario),
            BytesOf(R"(f50b00 f51f "wsfuzz" 0006 03 f51f "wsfuzz" 0007 )"
                    R"(f51f "wsfuzz" 0008 fd012c f51f "wsfuzz" 0008 )"
                    R"(f51f "wsfuzz" 0009 01 f503 03)"));
}

TEST(Strands, MistakesInTheTextForm) {
  for (const char* text :
       {"connection", "connection 0", "connection 5", "reopen 1", "block x",
        "unblock 1", "on", "on ping", "on message 0", "on message 257",
        "on message eof", "on message send", "target decoder\nreopen",
        "target pair\nblock"}) {
    EXPECT_TRUE(std::holds_alternative<TextMistake>(ReadTextForm(text)))
        << text;
  }
}

}  // namespace
}  // namespace wsfuzz
