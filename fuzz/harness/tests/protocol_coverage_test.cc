#include "fuzz/harness/protocol_coverage.h"

#include <gtest/gtest.h>

#include <set>

#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

std::set<size_t> FeaturesOf(std::string_view text) {
  static std::set<size_t> features;
  features.clear();
  const Script script = Expand(std::get<Scenario>(ReadTextForm(text)));
  CoverProtocol(script, ParseRun(script, Trace()),
                [](size_t feature) { features.insert(feature); });
  return features;
}

TEST(ProtocolCoverage, TellsStatesKindsRulesAndCutsApartButNotPayloads) {
  const std::set<size_t> plain = FeaturesOf("recv ping \"ab\"");
  EXPECT_EQ(FeaturesOf("recv ping \"xyz\""), plain);
  EXPECT_NE(FeaturesOf("recv pong \"ab\""), plain);
  EXPECT_NE(FeaturesOf("wire ping \"ab\"\nread 3"), plain);
  EXPECT_NE(FeaturesOf("wire ping \"ab\"\nread 3"),
            FeaturesOf("wire ping \"ab\"\nread 7"));
  EXPECT_NE(FeaturesOf("recv ping rsv1"), FeaturesOf("recv ping more"));
  EXPECT_NE(FeaturesOf("send close\nrecv ping"),
            FeaturesOf("recv ping\nsend close"));
}

}  // namespace
}  // namespace wsfuzz
