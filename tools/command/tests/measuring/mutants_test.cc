#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

using Mutants = CommandTest;

TEST_F(Mutants, OneIsFoundFromNothingUnderItsOwnId) {
  const Ended ended = Wsfuzz({"mutants", "rsv3-unchecked", "--no-seeds",
                              "--target", "server", "--repeat", "3", "--json"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  const Json score = ended.json().at(0);
  EXPECT_EQ(score["name"], "rsv3-unchecked");
  EXPECT_EQ(score["expected"][0], "F-07");
  EXPECT_EQ(score["found"], "F-07");
  ASSERT_EQ(score["runs"].size(), 3U);
  EXPECT_EQ(score["seconds"], score["runs"][1]["seconds"]);
}

TEST_F(Mutants, SanitizersAloneLetAWrongAnswerSurvive) {
  const Ended ended = Wsfuzz({"mutants", "rsv3-unchecked", "--baseline", "raw",
                              "--target", "server", "--time", "0.2", "--json"});
  EXPECT_EQ(ended.status, 1) << ended.errors;
  EXPECT_TRUE(ended.json().at(0).at("found").is_null());
}

TEST_F(Mutants, AnUnknownNameIsAWrongCall) {
  const Ended ended = Wsfuzz({"mutants", "no-such-fault"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_THAT(ended.errors, testing::HasSubstr("no mutant `no-such-fault`"));
}

}  // namespace
}  // namespace wsfuzz
