#include "tools/command/findings/scenario_file.h"
#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

using TriageTest = ScenarioCommandTest;

TEST_F(TriageTest, GroupsEveryEnginesFilesBySignature) {
  const std::string reason = "recv ping\nrecv close 1000 \"bye\" ff\n";
  const std::string split = "recv text more \"a\" e282\nrecv cont ac\n";
  const std::string libfuzzer =
      "in/crash-da39a3ee5e6b4b0d3255bfef95601890afd80709";
  const std::string afl = "in/out/default/crashes/id:000000,sig:06,src:000001";
  const std::string clusterfuzz =
      "in/clusterfuzz-testcase-minimized-client_fuzzer-5702389421637632";
  Write(libfuzzer, EngineForm(reason));
  Write(afl, EngineForm(split));
  Write(clusterfuzz, EngineForm(reason));
  Write("in/timeout-0", EngineForm("recv text"));
  for (const char* other :
       {"fuzz-0.log", "out/default/crashes/README.txt", "out/default/plot_data",
        "out/default/queue/id:000000,time:0,orig:a.ws"}) {
    Write(Path("in") / other, EngineForm(reason));
  }
  const std::vector<std::string> call = {
      "triage", kReason, kFragments, "in", "-o", "in/sorted", "--json"};
  const Ended ended = Wsfuzz(call);
  EXPECT_EQ(ended.status, 1);
  const Json findings = ended.json()["findings"];
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_EQ(findings[0]["signature"],
            "M-08 wrongly accepted in a close reason");
  EXPECT_EQ(findings[0]["files"], Json({clusterfuzz, libfuzzer}));
  EXPECT_EQ(StepsIn(findings[0]["reproducer"].get<std::string>()),
            "role server\nrecv close 1000 ff\n");
  EXPECT_EQ(findings[1]["signature"], "M-08 wrongly refused in text");
  EXPECT_EQ(findings[1]["impl"], "mutant:utf8-judged-per-fragment");
  EXPECT_EQ(findings[1]["files"], Json::array({afl}));
  EXPECT_EQ(ended.json()["not_reproduced"], Json::array({"in/timeout-0"}));
  EXPECT_EQ(Wsfuzz(call).output, ended.output);
}

TEST_F(TriageTest, ListsWhatNoLongerReproduces) {
  Write("crash-1", EngineForm("recv text rsv3"));
  const Ended ended = Wsfuzz({"triage", "crash-1"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_TRUE(Has(ended.output, "These do not reproduce:\n  crash-1\n"));
  EXPECT_EQ(Wsfuzz({"triage", "crash-1", "missing"}).status, 2);
}

TEST_F(TriageTest, APathTellsItsTarget) {
  Write("out/main/queue/id:000000", "");
  Write("out/main/crashes/id:000000", "");
  Write("out/main/cmdline", "/client_fuzzer/bin/pair_fuzzer\n");
  EXPECT_EQ(TargetInPath("out/main/crashes/id:000000"), Target::kPair);
  EXPECT_EQ(TargetInPath("clusterfuzz-testcase-utf8_fuzzer-57"), Target::kUtf8);
  EXPECT_EQ(TargetInPath("artifacts/mask_fuzzer/address/crash-1"),
            Target::kMask);
  EXPECT_EQ(TargetInPath("corpus/decoder/crash-1"), Target::kDecoder);
  EXPECT_EQ(TargetInPath("crash-1"), std::nullopt);
  EXPECT_EQ(FormByEnding("id:000000,time:0,orig:a.ws"), Form::kEngine);
}

}  // namespace
}  // namespace wsfuzz
