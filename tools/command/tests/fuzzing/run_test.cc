// One run, and what becomes of its findings in the next.

#include <cstdlib>

#include "tools/command/fuzzing/campaign.h"
#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

using RunTest = CampaignFixture;

TEST_F(RunTest, TheSeedsExerciseEveryPropertyAndBreakNone) {
  const Ended ended = Wsfuzz({"run", "--runs=0", "--json"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  const Json json = ended.json();
  EXPECT_EQ(json["verdicts"].size(), kPropertyCount);
  for (const auto& entry : json["verdicts"].items()) {
    EXPECT_EQ(entry.value(), "held") << entry.key();
  }
  EXPECT_THAT(Statuses(ended), IsEmpty());
}

TEST_F(RunTest, ACountOfRunsIsRepeatable) {
  const Json first = Fuzz({"encoder", "--runs=300", "--dir=a"}).json();
  const Json second = Fuzz({"encoder", "--runs=300", "--dir=b"}).json();
  EXPECT_EQ(first["executions"], 300);
  EXPECT_EQ(first["exercised"], second["exercised"]);
  EXPECT_THAT(Contents("a/corpus"), Not(IsEmpty()));
  EXPECT_EQ(Contents("a/corpus"), Contents("b/corpus"));
}

TEST_F(RunTest, AFindingIsMinimizedAndThenKnown) {
  WriteInput(".wsfuzz/corpus/server/case", kRsvCase);
  const Ended first = Fuzz({kRsvMutant, "server", "--runs=0", "--fail-on=new"});
  ASSERT_EQ(first.status, 1) << first.errors;
  ASSERT_THAT(Statuses(first), ElementsAre("new"));
  const Json finding = first.json()["findings"][0];
  EXPECT_EQ(finding["id"], "F-07");
  EXPECT_EQ(first.json()["verdicts"]["F-07"], "broken");
  EXPECT_EQ(Read(finding["original"]), Read(".wsfuzz/corpus/server/case"));
  EXPECT_THAT(Read(finding["reproducer"]), Not(HasSubstr("abcdef")));
  EXPECT_EQ(Wsfuzz({"replay", kRsvMutant, finding["reproducer"]}).status, 1);

  const Ended again = Fuzz({kRsvMutant, "server", "--runs=0"});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(Statuses(again), ElementsAre("known"));

  const Ended nightly =
      Fuzz({kRsvMutant, "server", "--runs=0", "--fail-on=new"});
  EXPECT_EQ(nightly.status, 0) << nightly.errors;
  EXPECT_THAT(Statuses(nightly), ElementsAre("known"));

  const auto stored = Contents(".wsfuzz/findings");
  const Ended of_core = Fuzz({"server", "--runs=0"});
  EXPECT_EQ(of_core.status, 0);
  EXPECT_THAT(Statuses(of_core), IsEmpty());
  EXPECT_EQ(Contents(".wsfuzz/findings"), stored);
}

TEST_F(RunTest, KeepGoingGetsPastAViolation) {
  WriteInput(".wsfuzz/corpus/server/case", kRsvCase);
  const Ended ended =
      Fuzz({kRsvMutant, "server", "--runs=500", "--keep-going"});
  EXPECT_EQ(ended.status, 1) << ended.errors;
  EXPECT_GE(ended.json()["executions"], 500);
}

TEST_F(RunTest, KeepGoingGetsPastACrashAndStoresItOnce) {
  for (const char* code : {"1000", "1001", "3000"}) {
    WriteInput(Path(".wsfuzz/corpus/server") / code,
               Cat("send close ", code, " \"a\"*124"));
  }
  const Ended ended = Fuzz({"--impl=mutant:close-reason-overflows-body",
                            "server", "--runs=500", "--keep-going"});
  ASSERT_THAT(Statuses(ended), ElementsAre("new")) << ended.errors;
  EXPECT_EQ(ended.json()["findings"][0]["id"], "stack-buffer-overflow");
  EXPECT_GE(ended.json()["executions"], 500);
  EXPECT_EQ(FilesBelow(".wsfuzz/findings").size(), 3);
  EXPECT_TRUE(std::filesystem::exists(".wsfuzz/corpus/server/3000"));
}

TEST_F(RunTest, AStartingInputThatAflSkipsIsAFinding) {
  WriteInput(".wsfuzz/corpus/server/case", kRsvCase);
  const Ended ended = Fuzz({kRsvMutant, "server", "--runs=0", "--engine=afl"});
  ASSERT_EQ(ended.status, 1) << ended.errors;
  EXPECT_EQ(Read(ended.json()["findings"][0]["original"]),
            Read(".wsfuzz/corpus/server/case"));
}

TEST_F(RunTest, AFuzzerThatCannotStartIsNoCleanRun) {
  setenv("WSFUZZ_KERNELS", "no-such-path", 1);
  const Ended ended = Fuzz({"mask", "--runs=0", "--junit=junit.xml"});
  unsetenv("WSFUZZ_KERNELS");
  EXPECT_EQ(ended.status, 2);
  EXPECT_EQ(ended.output, "");
  EXPECT_THAT(ended.errors, HasSubstr("the mask fuzzer could not start"));
  EXPECT_THAT(Read("junit.xml"), HasSubstr("errors=\"1\""));
}

TEST_F(RunTest, ClusterFuzzsCorpusIsUsedAndLeftAsItIs) {
  WriteInput(
      Path("theirs/wsfuzz_server_fuzzer/regressions") / std::string(40, 'a'),
      kRsvCase);
  const auto before = Contents("theirs");
  EXPECT_EQ(Fuzz({kRsvMutant, "--corpus=theirs", "client", "--runs=0"}).status,
            0);
  EXPECT_EQ(Fuzz({kRsvMutant, "--corpus=theirs", "server", "--runs=0"}).status,
            1);
  EXPECT_EQ(Contents("theirs"), before);
  EXPECT_EQ(Fuzz({kRsvMutant, "--dir=theirs", "server", "--runs=0"}).status, 1);
}

TEST_F(RunTest, OpensAFolderOfFormatOne) {
  CopyFormatOne();
  const Ended of_core = Fuzz({"server", "--runs=0"});
  EXPECT_EQ(of_core.status, 0) << of_core.errors;
  EXPECT_THAT(Statuses(of_core), UnorderedElementsAre("fixed", "flaky"));
  EXPECT_GT(of_core.json()["executions"], FilesBelow(".wsfuzz/corpus").size());

  const Ended of_mutant =
      Fuzz({kRsvMutant, "server", "--runs=0", "--fail-on=new"});
  EXPECT_EQ(of_mutant.status, 0) << of_mutant.errors;
  EXPECT_THAT(Statuses(of_mutant), ElementsAre("known"));
}

TEST_F(RunTest, AFixedFindingThatReturnsIsNew) {
  CopyFormatOne();
  for (const Path& file : FilesBelow(".wsfuzz/findings")) {
    if (file.extension() != ".json") continue;
    Json record = Json::parse(Read(file));
    record["status"] = "fixed";
    Write(file, record.dump());
  }
  const Ended ended = Fuzz({kRsvMutant, "server", "--runs=0", "--fail-on=new"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(Statuses(ended), ElementsAre("new"));
}

TEST_F(RunTest, ATargetThatGainsNothingYieldsItsTime) {
  const auto round = [](uint64_t server, uint64_t client) {
    PoolReport report;
    report.targets[Target::kServer].coverage[Engine::kLibFuzzer] = server;
    report.targets[Target::kClient].coverage[Engine::kLibFuzzer] = client;
    return report;
  };
  const CampaignFolder folder = CampaignFolder::Open("folder").value();
  PoolPlan plan{{.cores = {0}},
                {Target::kServer, Target::kClient},
                {{Engine::kLibFuzzer, {}}}};
  const auto server_leads = [&] {
    const std::vector<JobPlan> jobs = PlanJobs(plan, folder);
    return jobs.at(0).niceness < jobs.at(1).niceness;
  };
  EXPECT_TRUE(server_leads());
  CountIdleRounds(round(100, 100), round(99, 101), plan.idle_rounds);
  EXPECT_FALSE(server_leads());
  CountIdleRounds(round(100, 101), round(101, 102), plan.idle_rounds);
  EXPECT_TRUE(server_leads());
}

}  // namespace
}  // namespace wsfuzz
