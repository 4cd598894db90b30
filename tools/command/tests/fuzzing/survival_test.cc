// Nothing is lost to a signal, a second run or a full disk.

#include <sys/wait.h>

#include <csignal>

#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SurvivalTest : public CampaignFixture {
 protected:
  // Those that work in the test's folder, less the test.
  static size_t CountProcesses() {
    size_t count = 0;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
      std::error_code gone;
      const pid_t id = std::atoi(entry.path().filename().c_str());
      count += id > 0 && id != getpid() &&
               std::filesystem::equivalent(entry.path() / "cwd", ".", gone);
    }
    return count;
  }

  // Whether `folder` has a file that is no starting input.
  static bool HasDiscovery(const Path& folder) {
    std::error_code missing;
    for (const auto& entry :
         std::filesystem::directory_iterator(folder, missing)) {
      const std::string name = entry.path().filename();
      if (name[0] != '.' && name.find("orig:") == std::string::npos) {
        return true;
      }
    }
    return false;
  }
};

TEST_F(SurvivalTest, CtrlCEndsWithTheSummaryAndASecondRunIsRefused) {
  Running first(RunWith({"mask", "--keep-going"}));
  ASSERT_TRUE(
      Eventually([] { return HasDiscovery(".wsfuzz/work/fresh/mask"); }));
  const Ended second = Fuzz({"mask", "--runs=0"});
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.errors, HasSubstr("another run is using .wsfuzz"));

  first.child().Signal(SIGINT);
  const Ended ended = first.Finish();
  ASSERT_EQ(ended.status, 0) << ended.errors;
  EXPECT_EQ(ended.json()["interrupted"], true);
  EXPECT_GT(ended.json()["targets"]["mask"]["corpus"], 0);
}

TEST_F(SurvivalTest, KillingTheCommandEndsLibFuzzerAndAflAndKeepsTheirInputs) {
  Running running(RunWith({"server", "--keep-going", "--engine=both"}));
  ASSERT_TRUE(Eventually([] {
    return HasDiscovery(".wsfuzz/work/fresh/server") &&
           HasDiscovery(".wsfuzz/work/server-2/afl/default/queue");
  }));
  EXPECT_GE(CountProcesses(), 5);
  running.child().Signal(SIGKILL);
  running.Finish();
  ASSERT_TRUE(Eventually([] { return CountProcesses() == 0; }));

  std::vector<std::string> discoveries;
  for (const char* folder : {"fresh/server", "server-2/afl/default/queue"}) {
    for (const auto& [name, input] : Contents(Path(".wsfuzz/work") / folder)) {
      if (name.string().find("orig:") == std::string::npos && !input.empty()) {
        discoveries.push_back(input);
      }
    }
  }
  EXPECT_EQ(Fuzz({"mask", "--runs=0"}).status, 0);
  for (const std::string& input : discoveries) {
    EXPECT_EQ(Read(Path(".wsfuzz/corpus/server") / Digest(input)), input);
  }
}

TEST_F(SurvivalTest, AFindLeftByAKilledRunWaitsForItsOwnImplementation) {
  ASSERT_EQ(Fuzz({kRsvMutant, "mask", "--runs=0"}).status, 0);
  WriteInput(".wsfuzz/work/server-1/artifacts/crash-1", kRsvCase);
  Write(".wsfuzz/work/server-2/artifacts/crash-unwritten", "");
  EXPECT_EQ(Fuzz({"mask", "--runs=0"}).status, 0);
  const Ended ended = Fuzz({kRsvMutant, "mask", "--runs=0"});
  EXPECT_EQ(ended.status, 1);
  EXPECT_THAT(Statuses(ended), ElementsAre("new"));
}

TEST_F(SurvivalTest, AFindThatDoesNotShowAgainIsFlakyUnlessItWasOnlySlow) {
  ASSERT_EQ(Fuzz({"mask", "--runs=0"}).status, 0);
  Write(".wsfuzz/work/mask-1/artifacts/timeout-1", "slow");
  EXPECT_EQ(Fuzz({"mask", "--runs=0"}).status, 0);
  Write(".wsfuzz/work/mask-1/artifacts/oom-1", "large");
  Write(".wsfuzz/work/mask-1/engine.log",
        "SUMMARY: libFuzzer: out-of-memory\n");
  const Ended ended = Fuzz({"mask", "--runs=0"});
  EXPECT_EQ(ended.status, 1);
  ASSERT_THAT(Statuses(ended), ElementsAre("flaky"));
  EXPECT_EQ(ended.json()["findings"][0]["id"], "out-of-memory");
}

TEST_F(SurvivalTest, AFullDiskStopsTheRunAndLosesNothing) {
  if (!RunToEnd({{"unshare", "-Urm", "mount", "-t", "tmpfs", "none", "."}})
           .ok()) {
    GTEST_SKIP() << "This system lets no user mount a small disk.";
  }
  CopyFormatOne();
  Write("script", R"(
    mkdir disk && mount -t tmpfs -o size=16m none disk && cp -r .wsfuzz disk/c
    "$1" run mask --dir disk/c --keep-going --jobs 1 >output 2>errors &
    while kill -0 $! && [[ ! -e disk/c/work/mask-1/engine.log ]]; do sleep 0.05; done
    cat /dev/zero >disk/filler 2>/dev/null
    wait $!
    echo $? >status
    cp -r disk/c after)");
  ASSERT_EQ(RunToEnd({{"unshare", "-Urm", "bash", "script", WSFUZZ_COMMAND}}),
            absl::OkStatus());
  EXPECT_EQ(Read("status"), "2\n");
  EXPECT_THAT(Read("errors"), testing::ContainsRegex("is full|No space left"));
  EXPECT_EQ(Contents("after/findings"), Contents(".wsfuzz/findings"));
  EXPECT_EQ(Contents("after/corpus/server"), Contents(".wsfuzz/corpus/server"));
}

TEST_F(SurvivalTest, ANewerFormatIsRefusedByName) {
  Write(".wsfuzz/format", "wsfuzz campaign 2\n");
  Write(".wsfuzz/work/theirs", "kept");
  for (const Words& call :
       {Words{"run", "mask"}, Words{"prune"}, Words{"report"}}) {
    const Ended ended = Wsfuzz(call);
    EXPECT_EQ(ended.status, 2);
    EXPECT_THAT(ended.errors, HasSubstr("`wsfuzz campaign 2`"));
  }
  EXPECT_EQ(Read(".wsfuzz/work/theirs"), "kept");
}

TEST_F(SurvivalTest, ADamagedRecordIsWarnedOfAndItsFindingComesBack) {
  WriteInput(".wsfuzz/corpus/server/case", kRsvCase);
  const Json first = Fuzz({kRsvMutant, "server", "--runs=0"}).json();
  std::filesystem::remove_all(".wsfuzz/corpus");
  const Path record =
      Path(first["findings"][0]["reproducer"].get<std::string>())
          .replace_filename("finding.json");
  Write(record, Read(record).substr(0, 50));
  EXPECT_EQ(Wsfuzz({"report", "-o", "report.html"}).status, 0);
  EXPECT_EQ(Fuzz({"server", "--runs=0"}).status, 0);
  const Ended ended = Fuzz({kRsvMutant, "server", "--runs=0"});
  EXPECT_THAT(ended.errors, HasSubstr("finding.json: the file is damaged"));
  EXPECT_THAT(Statuses(ended), ElementsAre("new"));
  EXPECT_EQ(Json::parse(Read(record))["id"], "F-07");
}

TEST_F(SurvivalTest, AChildThatSomethingElseWaitedForHasEnded) {
  Child child = Child::Start({{"true"}}).value();
  ASSERT_EQ(waitpid(child.id(), nullptr, 0), child.id());
  EXPECT_NE(child.Wait(), 0);
}

TEST_F(SurvivalTest, AnIgnoredSigchldCostsNoStatus) {
  std::signal(SIGCHLD, SIG_IGN);
  EXPECT_EQ(Child::Start({{"bash", "-c", "exit 7"}})->Wait(), 7);
}

TEST_F(SurvivalTest, ASubreaperEndsWhatLeftTheProcessGroup) {
  Child child =
      Child::Start({.arguments = {"setsid", "--fork", "--wait", "bash", "-c",
                                  "echo >started; kill -STOP $$"},
                    .is_guarded = true})
          .value();
  ASSERT_TRUE(Eventually([] { return std::filesystem::exists("started"); }));
  EXPECT_EQ(CountProcesses(), 3);
  child.Kill();
  EXPECT_EQ(CountProcesses(), 0);
}

TEST_F(SurvivalTest, ADescendantThatGrowsIsKilled) {
  Child child = Child::Start({{"bash", "-c",
                               "(printf -v large %50000000s; echo >grown; kill "
                               "-STOP $BASHPID); exit $?"}})
                    .value();
  ASSERT_TRUE(Eventually([] { return std::filesystem::exists("grown"); }));
  child.LimitDescendants(1 << 30);
  EXPECT_EQ(CountProcesses(), 2);
  child.LimitDescendants(40 << 20);
  EXPECT_EQ(child.Wait(), 128 + SIGKILL);
}

}  // namespace
}  // namespace wsfuzz
