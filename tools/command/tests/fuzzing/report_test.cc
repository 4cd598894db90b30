// The page and the JUnit file as text. page_test opens the page in a browser.

#include "tools/command/fuzzing/history.h"
#include "tools/command/report/page.h"
#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

using ReportTest = CampaignFixture;

TEST_F(ReportTest, TextStaysText) {
  EXPECT_EQ(
      Tag("p", {{"title", "\"><b"}}, "</p>&\x1b\xff\xef\xbf\xbf\n").source(),
      "<p title=\"&quot;&gt;&lt;b\">&lt;/p&gt;&amp;\\x1b\ufffd\ufffd\n</p>");
}

TEST_F(ReportTest, ShowsAFolderOfFormatOne) {
  CopyFormatOne();
  const Ended ended = Wsfuzz({"report", "-o", "page.html"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  EXPECT_THAT(ended.errors, Not(HasSubstr("damaged")));
  const std::string page = Read("page.html");
  for (const char* part : {R"(data-id="F-07" data-verdict="broken")",
                           "step_monotone", "Coverage under libFuzzer",
                           "<mark>^^ byte", "&lt;/script&gt;&lt;img"}) {
    EXPECT_THAT(page, HasSubstr(part));
  }
}

TEST_F(ReportTest, AWaivedFindingIsNotOpenAndComesLast) {
  std::filesystem::copy(
      InCheckout("tools/command/tests/compatibility/release-1/campaign"),
      ".wsfuzz", std::filesystem::copy_options::recursive);
  const Path record =
      ".wsfuzz/findings/F-07-wrongly-accepted-eb48b63d/finding.json";
  Json finding = Json::parse(Read(record));
  finding["waived"] = true;
  Write(record, finding.dump());
  ASSERT_EQ(Wsfuzz({"report", "-o", "page.html"}).status, 0);
  const std::string page = Read("page.html");
  EXPECT_THAT(page, HasSubstr("<b>1</b>open finding, 1 waived<"));
  EXPECT_THAT(page, HasSubstr("<title>mine: wsfuzz report</title>"));
  EXPECT_THAT(
      page,
      testing::ContainsRegex(
          "class=\"index\".*>heap-buffer-overflow[^<]*</a>.*>F-07[^<]*</a>"));
  EXPECT_THAT(page, HasSubstr("Take mine as a server"));
}

TEST_F(ReportTest, TakesItsTitleFromTheAdapter) {
  const CampaignFolder folder = CampaignFolder::Open("folder").value();
  HistoryWriter history(folder, {.name = "build/adapters/mine"}, {},
                        {.name = "<Sockets>"});
  ASSERT_EQ(history.Write({}), absl::OkStatus());
  EXPECT_THAT(ReportPage(folder).value(),
              testing::AllOf(HasSubstr("<title>&lt;Sockets&gt;: "),
                             HasSubstr("<h2>&lt;Sockets&gt; ")));
}

TEST_F(ReportTest, NamesWhatItCannotRead) {
  EXPECT_THAT(Wsfuzz({"report"}).errors,
              HasSubstr(".wsfuzz is no campaign folder"));
  CopyFormatOne();
  Write(".wsfuzz/findings/odd/finding.json", "{}");
  const Ended ended = Wsfuzz({"report"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.errors, HasSubstr("odd/finding.json: the file is damaged"));
}

TEST_F(ReportTest, HistoryStaysSmallAndRunsAreLaidEndToEnd) {
  const CampaignFolder folder = CampaignFolder::Open("folder").value();
  for (const uint64_t speed : {1000U, 3000U}) {
    HistoryWriter history(folder, {}, {}, {});
    PoolReport report;
    for (uint64_t tenths = 5; tenths <= 3000; tenths += 5) {
      report.elapsed = absl::Milliseconds(100 * tenths);
      report.targets[Target::kMask].tally.executions = speed * tenths / 10;
      ASSERT_EQ(history.Observe(report), absl::OkStatus());
    }
    ASSERT_EQ(history.Write(report), absl::OkStatus());
  }
  const std::vector<RunRecord> runs = ReadRuns(folder);
  EXPECT_LE(runs.at(0).samples.size(), 201);
  const Plot speed = HistoryPlots(runs).back();
  EXPECT_EQ(speed.seconds, 600);
  EXPECT_EQ(speed.resumptions, std::vector<double>{300});
  EXPECT_EQ(speed.lines.at(0).points.front().value, 1000);
  EXPECT_EQ(speed.lines.at(0).points.back().value, 3000);
}

TEST_F(ReportTest, JunitFailsAsTheRunDoes) {
  CopyFormatOne();
  EXPECT_EQ(Fuzz({kRsvMutant, "server", "--runs=0", "--junit=any.xml"}).status,
            1);
  EXPECT_THAT(Read("any.xml"),
              HasSubstr(R"(tests="75" failures="1" errors="0")"));
  EXPECT_THAT(Read("any.xml"), HasSubstr("<failure message=\"F-07 "));
  EXPECT_EQ(Fuzz({kRsvMutant, "server", "--runs=0", "--junit=new.xml",
                  "--fail-on=new"})
                .status,
            0);
  EXPECT_THAT(Read("new.xml"), HasSubstr("failures=\"0\""));
  EXPECT_THAT(Read("new.xml"), HasSubstr("<skipped message=\"F-07 "));
}

}  // namespace
}  // namespace wsfuzz
