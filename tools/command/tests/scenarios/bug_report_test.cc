#include "tools/command/findings/bug_report.h"

#include "fuzz/scenario/text_form.h"
#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

using BugReportTest = ScenarioCommandTest;

std::string ReportOn(std::string_view text, const CrashSignature& crash) {
  return BugReport("Sockets", {std::get<Scenario>(ReadTextForm(text)), crash});
}

TEST_F(BugReportTest, GivesTheInputTheOutcomeAndTheRequirement) {
  const std::string report = ReportOn(
      "role client\nlimit 9\nsend close 1000 61\nwire text rsv1 62\nread "
      "1\nread\neof",
      {.id = "F-07",
       .explanation = "It\n  went wrong\n",
       .level = RequirementLevel::kMust});
  EXPECT_THAT(
      report,
      testing::StartsWith(
          Cat("Take Sockets as a client, just after an opening handshake with "
              "no extension. Limit its messages to 9 bytes, or as near to that "
              "as it allows.\n\n"
              "1. The application asks to send a frame (close, code 1000) with "
              "1 byte: `61`.\n"
              "2. One read brings 1 byte: `c1`. A frame starts in it (text "
              "rsv1, 1 byte, unmasked).\n"
              "3. One read brings 2 bytes: `01 62`.\n"
              "4. The peer drops the transport.\n\n"
              "This is what happens:\n\n    It\n      went wrong\n\n"
              "RFC 6455, section 5.2, in short: ",
              PropertyOf(Id::kF07).asks, " What happened breaks a MUST.\n")));
  EXPECT_TRUE(Has(report, "\n    role client\n"));
}

TEST_F(BugReportTest, KeepsTheBytesOfEachConnectionApart) {
  const std::string report = ReportOn(
      "role client\nwire text 61\nread 1\nconnection 2\nblock 3\nrecv "
      "ping\nconnection 1",
      BareCrash("timeout", "a"));
  EXPECT_THAT(
      report,
      testing::ContainsRegex(
          "1. One read brings 1 byte: `81`.*2. Go on with connection 2.*"
          "3. The transport will take only 3 more bytes.*4. One read brings 2 "
          "bytes: `89 00`.*"
          "5. Go on with connection 1.*6. One read brings 2 bytes: `01 61`"));
}

TEST_F(BugReportTest, SpellsOutAHead) {
  const std::string report = ReportOn(
      "role client\napp path 2f0a\nhead set \"Upgrade: a\"\nhead tail 1",
      BareCrash("timeout", "a"));
  for (const char* part :
       {"before its opening handshake", R"(path: "/\n")",
        "response, with a last read of 1 byte", R"(    "Upgrade: a\r\n")"}) {
    EXPECT_TRUE(Has(report, part));
  }
}

TEST_F(BugReportTest, StaysShortAndCitesNoSectionForACrash) {
  const std::string report =
      ReportOn("wire binary 00*9000\nread 100*50", BareCrash("timeout", "a"));
  EXPECT_TRUE(Has(report, "13. The scenario below has 39 more steps."));
  EXPECT_FALSE(Has(report, "RFC"));
  EXPECT_LT(report.size(), 3000U);
}

TEST_F(BugReportTest, ReplayPrintsItAlone) {
  Write("a.ws", "recv text rsv3");
  const Ended ended = Wsfuzz({"replay", kRsv3, "a.ws", "--bug-report"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_TRUE(ended.output.starts_with("Take "));
  EXPECT_TRUE(ended.output.ends_with("    recv text rsv3\n\n"));
  EXPECT_EQ(Wsfuzz({"replay", "a.ws", "--bug-report"}).output, "");
}

TEST_F(BugReportTest, TellsOfTheRunThatFailed) {
  // wslay takes this reason only if it comes in a later read than its code.
  Write("a.ws", "recv close 1000 ff");
  EXPECT_TRUE(
      Has(Wsfuzz({"replay", "--impl=wslay", "a.ws", "--bug-report"}).output,
          "\n2. One read brings"));
}

}  // namespace
}  // namespace wsfuzz
