#include "fuzz/protocol/catalogue.h"
#include "fuzz/scenario/script.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

class Check : public CommandTest {
 protected:
  // The smallest adapter, in C. It ignores all that it is given.
  static void BuildDeafAdapter(std::vector<std::string> options) {
    Write("deaf.c", R"(
      #include <wsfuzz/endpoint.h>
      static void* Open(const wsfuzz_config* c, wsfuzz_host* h) { return h; }
      static void Receive(void* self, uint8_t* data, size_t size) { RECEIVE; }
      static void Destroy(void* self) {}
      static bool Send(void* self, const wsfuzz_call* call) { return false; }
      const wsfuzz_endpoint* wsfuzz_get_endpoint(void) {
        static const wsfuzz_endpoint endpoint = {
            VERSION, sizeof endpoint, "deaf", WSFUZZ_TRAIT_NO_SERVER,
            {Open, Receive, Destroy}, Send};
        return &endpoint;
      })");
    std::filesystem::create_directories("deaf");
    options.insert(options.begin(),
                   {"clang", "-shared", "-fPIC", "-Wno-macro-redefined",
                    "deaf.c", "-o", "deaf/libfuzzer.so", "-DVERSION=1",
                    "-DRECEIVE=", "-I", InCheckout("fuzz/endpoints/include")});
    ASSERT_TRUE(RunToEnd({options}).ok());
  }
};

TEST_F(Check, TheCoreHoldsEveryProperty) {
  const Ended ended = Wsfuzz({"check", "--json"});
  EXPECT_EQ(ended.status, 0) << ended.errors;
  const Json verdicts = ended.json()["verdicts"];
  ASSERT_EQ(verdicts.size(), kPropertyCount);
  for (const auto& [id, verdict] : verdicts.items()) {
    EXPECT_EQ(verdict, "held") << id;
  }
}

TEST_F(Check, AMutantBreaksItsProperty) {
  const Ended ended = Wsfuzz(
      {"check", "--impl", "mutant:rsv3-unchecked", "--target", "server"});
  EXPECT_EQ(ended.status, 1) << ended.errors;
  EXPECT_THAT(ended.output, testing::ContainsRegex("F-07[^\n]*BROKEN"));
  EXPECT_THAT(ended.output, testing::HasSubstr("seeds/server/F-07-rsv3.ws"));
}

TEST_F(Check, WhatFailsOnlyUnderOtherCutsIsShownWithThem) {
  Write("whole.ws", "role client\nrecv pong \"ab\"\n");
  const auto minimized = [] {
    const Ended ended =
        Wsfuzz({"minimize", "--impl=deaf", "whole.ws", "-o", "small.ws"});
    EXPECT_EQ(ended.status, 0) << ended.errors;
    return ScenarioFile::Read("small.ws").value().scenario();
  };
  BuildDeafAdapter(
      {"-DRECEIVE=if (size == 1 && *data == 2) wsfuzz_report_failure(self);"
       "if (size == 4) wsfuzz_report(self, WSFUZZ_EVENT_PONG, data + 2, 2)"});
  const Ended replayed = Wsfuzz({"replay", "--impl=deaf", "whole.ws"});
  EXPECT_EQ(replayed.status, 1);
  EXPECT_THAT(replayed.output,
              testing::ContainsRegex("variant of the scenario(.|\n)*= fail"));
  EXPECT_GT(CountSteps(minimized()), 1U);

  // A crash too: this one is in a read of just the byte 02.
  std::filesystem::remove("small.ws");
  BuildDeafAdapter(
      {"-fsanitize=address",
       "-DRECEIVE=if (size == 1 && *data == 2) data[1]++;"
       "if (size == 4) wsfuzz_report(self, WSFUZZ_EVENT_PONG, data + 2, 2)"});
  const Script script = Expand(minimized());
  EXPECT_THAT(script.reads, testing::Contains(testing::Field(&Reads::size, 1)));
}

TEST_F(Check, TellsMustFromStrictFromWaivedFromUnchecked) {
  BuildDeafAdapter({});
  Write("wsfuzz.waivers", "\xef\xbb\xbf# ours\r\nF-08: later\r\n");
  const Ended ended = Wsfuzz({"check", "--impl", "deaf", "--json"});
  EXPECT_EQ(ended.status, 1) << ended.errors;
  const Json json = ended.json();
  EXPECT_EQ(json["verdicts"]["F-07"], "broken");
  EXPECT_EQ(json["verdicts"]["F-03"], "deviates");
  EXPECT_EQ(json["verdicts"]["F-08"], "waived");
  EXPECT_EQ(json["verdicts"]["F-10"], "not exercised");
  EXPECT_EQ(json["verdicts"]["M-02"], "not checked");
  EXPECT_EQ(json["not_checked"]["M-02"], "it has no server");

  std::string musts;
  for (const Json& finding : json["findings"]) {
    if (finding["ground"] != "must") continue;
    musts += Cat(finding["signature"].get<std::string>(), ": accepted\n");
  }
  Write("wsfuzz.waivers", musts);
  const Ended lenient = Wsfuzz({"check", "--impl", "deaf"});
  EXPECT_EQ(lenient.status, 0) << lenient.output;
  EXPECT_THAT(lenient.output,
              testing::HasSubstr("Waived: F-07 wrongly accepted: accepted"));
  EXPECT_EQ(Wsfuzz({"check", "--impl", "deaf", "--strict"}).status, 1);
}

TEST_F(Check, NamesTheWaiversThatMatchedNothing) {
  BuildDeafAdapter({});
  Write("wsfuzz.waivers",
        "F-07: a\nF-07 wrongly accepted: b\nF-08 wrongly acepted: c\n"
        "F-01 F-09: d\n");
  const Path file = std::filesystem::absolute("wsfuzz.waivers");
  const Json unmatched = {
      {{"waiver", "F-08 wrongly acepted"}, {"place", Cat(file.string(), ":3")}},
      {{"waiver", "F-01 F-09"}, {"place", Cat(file.string(), ":4")}}};
  const Ended checked = Wsfuzz({"check", "--impl=deaf", "--json"});
  const Json json = checked.json();
  EXPECT_EQ(json["unmatched_waivers"], unmatched);
  EXPECT_THAT(checked.errors, testing::HasSubstr("wsfuzz.waivers:4: warning"));
  EXPECT_THAT(Wsfuzz({"check", "--impl=deaf"}).output,
              testing::HasSubstr("wsfuzz.waivers:3: F-08 wrongly acepted\n"));

  // Only the fuzzer meets the waived findings.
  std::string everything;
  for (const Json& finding : json["findings"]) {
    everything += Cat(finding["id"].get<std::string>(), ": e\n");
  }
  Write("wsfuzz.waivers", Read("wsfuzz.waivers") + everything);
  const Ended fuzzed =
      Wsfuzz({"run", "client", "--impl=deaf", "--runs=0", "--json"});
  EXPECT_EQ(fuzzed.status, 0) << fuzzed.errors;
  EXPECT_EQ(fuzzed.json()["unmatched_waivers"], unmatched);
}

TEST_F(Check, PlaysAFolderInPlaceOfTheSuite) {
  BuildDeafAdapter({});
  Write("wsfuzz.waivers", "F-08: not met here\n");
  Write("kept/README.md", "Ours.\n");
  Write("kept/deep/a.ws", "role client\nrecv text rsv1\n");
  const Ended ended =
      Wsfuzz({"check", "--impl=deaf", "--seeds=kept", "--json"});
  EXPECT_EQ(ended.status, 1) << ended.errors;
  const Json json = ended.json();
  EXPECT_EQ(json["scenarios"], 1);
  EXPECT_EQ(json["findings"][0]["reproducer"], "kept/deep/a.ws");
  EXPECT_EQ(json["unmatched_waivers"], Json::array());
  EXPECT_EQ(Wsfuzz({"check", "--seeds=kept"}).status, 0);
}

TEST_F(Check, AFolderThatCannotBePlayedWholeDoesNotPass) {
  BuildDeafAdapter({});
  Write("empty/README.md", "Ours.\n");
  Write("bad/a.ws", "role client\nrecv txet\n");
  Write("cut/a.ws", "");
  Write("other/a.ws", "role server\nrecv text\n");
  const std::pair<const char*, const char*> mistakes[] = {
      {"absent", "absent: there is no such folder"},
      {"empty", "empty: it holds no scenario yet"},
      {"bad/a.ws", "this is no folder"},
      {"bad", "bad/a.ws:2: "},
      {"cut", "cut/a.ws: the file is empty"},
      {"other", "other/a.ws: this is for target server"}};
  for (const auto& [folder, message] : mistakes) {
    const Ended ended = Wsfuzz({"check", "--impl=deaf", "--seeds", folder});
    EXPECT_EQ(ended.status, 2) << folder;
    EXPECT_THAT(ended.errors, testing::HasSubstr(message));
  }
}

TEST_F(Check, AFindingKeepsItsRoleWhereTheAdapterHasNoOther) {
  BuildDeafAdapter({});
  Write("a.ws", "role client\nrecv text \"abc\"\nrecv ping rsv1 61\n");
  const Ended ended = Wsfuzz({"minimize", "--impl=deaf", "a.ws", "-o", "b.ws"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  EXPECT_THAT(Read("b.ws"), testing::HasSubstr("\nrole client\n"));
}

TEST_F(Check, ALeakIsAFinding) {
  BuildDeafAdapter(
      {"-DRECEIVE=void* malloc(size_t); for (int i = 0; i < 9; ++i) self = "
       "malloc(9)"});
  Write("a.ws", "role client\nrecv text \"abc\"\n");
  const Ended ended =
      Wsfuzz({"minimize", "--impl=deaf", "--json", "a.ws", "-o", "min.ws"});
  ASSERT_EQ(ended.status, 0) << ended.errors;
  EXPECT_EQ(ended.json()["id"], "memory-leak");
  EXPECT_EQ(ended.json()["wire_bytes"], 2);  // One empty frame.
}

TEST_F(Check, AnAdaptersMistakeIsNoFinding) {
  const std::pair<const char*, const char*> mistakes[] = {
      {"-DVERSION=9", "is for version 9"},
      {"-Dwsfuzz_get_endpoint=other", "does not define wsfuzz_get_endpoint"},
      {"-DRECEIVE=void absent(void); absent()", "undefined symbol: absent"},
      {"-fsanitize-coverage=trace-pc-guard", "was built for AFL++"},
      {"-DRECEIVE=wsfuzz_report(self, 99, 0, 0)", "of an unknown type"}};
  for (const auto& [option, message] : mistakes) {
    BuildDeafAdapter({option});
    const Ended ended = Wsfuzz({"check", "--impl", "deaf"});
    EXPECT_EQ(ended.status, 2) << option;
    EXPECT_THAT(ended.errors, testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace wsfuzz
