#include "fuzz/harness/timeline.h"

#include <gtest/gtest.h>

#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

Side Played(std::string_view scenario) {
  return Examine(ConfigurationOf(*wsfuzz_get_endpoint()), ScenarioOf(scenario))
      .sides.at(0);
}

TEST(Timeline, ShowsCausesEffectsAndTheOffendingByte) {
  const Side side = Played(
      "role client; keys 00000000; recv ping 61; send cont; recv text 62 ff; "
      "recv 00");
  EXPECT_EQ("\n" + Timeline(side, std::nullopt), R"(
  bytes 1-3         <- ping, 1 byte, unmasked: "a"
  byte 3             = ping "a"
  byte 3            -> sent pong, 1 byte, key 00000000: "a"
  call 1               send cont
                     = refused
  bytes 4-7         <- text, 2 bytes, unmasked
                       81 02 62 ff
                                ^^ byte 7 breaks M-08: no UTF-8 continues with this byte
  byte 7             = fail 1007 (M-08)
  byte 7            -> sent close, 2 bytes, key 00000000: 1007
  byte 7             = state closed
  byte 8            <- 00
)");
}

TEST(Timeline, OfALongRunKeepsTheStartAndTheFocus) {
  const std::string text =
      Timeline(Played("role client; recv 8100*1000"), Moment{1000});
  EXPECT_LT(Split(text, '\n').size(), 130U);
  EXPECT_NE(text.find("bytes 1-2 "), std::string::npos);
  EXPECT_NE(text.find("byte 1000 "), std::string::npos);
  EXPECT_NE(text.find("more lines"), std::string::npos);
}

}  // namespace
}  // namespace wsfuzz
