#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

using ConvertTest = ScenarioCommandTest;

TEST_F(ConvertTest, GoesThereAndBack) {
  const std::string text =
      "role client\nlimit 9\nrecv ping f5*100\nsend close\n";
  Write("a.WS", text);
  EXPECT_EQ(Wsfuzz({"convert", "a.WS", "a.bin"}).status, 0);
  EXPECT_EQ(Read("a.bin"), EngineForm(text));
  EXPECT_EQ(Wsfuzz({"convert", "a.bin", "b.txt"}).status, 0);
  EXPECT_EQ(Read("b.txt"), text);
}

TEST_F(ConvertTest, LosesNothing) {
  Write("long.ws", "# Kept.\nrecv 00*18000000\n");
  const Ended ended = Wsfuzz({"convert", "long.ws", "long.bin"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_TRUE(Has(ended.errors, "the engine form holds 17825792 bytes"));
  EXPECT_FALSE(std::filesystem::exists("long.bin"));
  EXPECT_EQ(Wsfuzz({"convert", "long.ws", "long.ws"}).status, 2);
  EXPECT_TRUE(Has(Read("long.ws"), "# Kept."));
}

}  // namespace
}  // namespace wsfuzz
