#include "fuzz/suite/suite.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

struct Fault {
  std::set<Id> rules;
  Opcode opcode = Opcode::kText;
};

Fault FirstFaultOf(const Scenario& scenario) {
  const Script script = Expand(scenario);
  const bool compresses = script.settings.compresses();
  const library::PlacedFrames frames(
      script.wire, script.settings.role, script.settings.limit,
      compresses ? std::optional(deflate::Window{}) : std::nullopt);
  Fault fault;
  for (const library::PlacedFrame& frame : frames.all()) {
    for (const Breach& breach : frame.breaches) fault.rules.insert(breach.rule);
    fault.opcode = frame.header.opcode;
    if (!fault.rules.empty() || frame.is_close()) break;
  }
  return fault;
}

class Suite : public testing::TestWithParam<Role> {};

TEST_P(Suite, EachCaseBreaksJustTheRuleThatItNames) {
  for (const auto& [name, breaks, scenario] : SystematicSuite(GetParam())) {
    EXPECT_EQ(FirstFaultOf(scenario).rules,
              breaks ? std::set{*breaks} : std::set<Id>())
        << name;
  }
}

TEST_P(Suite, EachReceivingRuleIsBrokenOnEachOpcodeThatItAppliesTo) {
  std::map<Id, std::set<Opcode>> opcodes;
  for (const auto& [name, breaks, scenario] : SystematicSuite(GetParam())) {
    if (breaks) opcodes[*breaks].insert(FirstFaultOf(scenario).opcode);
  }
  const bool is_server = GetParam() == Role::kServer;
  const std::map<Id, size_t> counts = {{Id::kF03, 1},
                                       {Id::kF04, 2},
                                       {Id::kF07, 6},
                                       {Id::kF08, 10},
                                       {Id::kF09, 6},
                                       {Id::kF10, 3},
                                       {Id::kC02, 3},
                                       {Id::kC03, 3},
                                       {Id::kM07, 1},
                                       {Id::kM08, 3},
                                       {Id::kX03, 1},
                                       {Id::kX04, 3},
                                       {Id::kM02, is_server ? 6 : 0},
                                       {Id::kX02, is_server ? 0 : 6}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    if (!kProperties[i].rule) continue;
    const auto id = static_cast<Id>(i);
    ASSERT_TRUE(counts.contains(id)) << Name(id) << " needs its cases";
    EXPECT_EQ(opcodes[id].size(), counts.at(id)) << Name(id);
  }
}

TEST_P(Suite, EachCaseCanBeWrittenToAFileOfItsOwn) {
  std::set<std::string> names;
  for (const auto& [name, breaks, scenario] : SystematicSuite(GetParam())) {
    EXPECT_TRUE(names.insert(name).second) << name;
    EXPECT_EQ(name.find_first_of(" /"), std::string::npos) << name;
    const auto read = ReadTextForm(WriteTextForm(scenario));
    ASSERT_TRUE(std::holds_alternative<Scenario>(read)) << name;
    EXPECT_EQ(Expand(std::get<Scenario>(read)).wire, Expand(scenario).wire)
        << name;
  }
}

INSTANTIATE_TEST_SUITE_P(Roles, Suite,
                         testing::Values(Role::kServer, Role::kClient));

}  // namespace
}  // namespace wsfuzz
