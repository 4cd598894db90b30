// Every monitor, on a right trace and on a wrong one for each of its clauses.
// A server is the default, so a short frame's header has six bytes.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/monitors/resources.h"
#include "fuzz/monitors/tests/made_trace.h"

namespace wsfuzz {
namespace {

// A receiving rule, with two streams that part at the byte which decides it.
struct RuleCase {
  Id id;
  std::string_view valid;
  std::string_view broken;
  size_t at;
  bool binds_decoder = false;
  uint16_t code = 1002;
  std::string_view place;
};

constexpr RuleCase kRuleCases[] = {
    {Id::kF03, "recv 81", "recv 80", 1},
    {Id::kF04, "recv text more; recv 80", "recv text more; recv 81", 7},
    {Id::kF07, "recv 81", "recv c1", 1, true},
    {Id::kF08, "recv 82", "recv 83", 1, true},
    {Id::kF09, "recv 82fe007e", "recv 82fe007d", 4, true},
    {Id::kF10, "limit 18446744073709551615; recv 82ff 7f ff*7",
     "recv 82ff 80 00*7", 10, true},
    {Id::kC02, "recv 89fd", "recv 89fe", 2, true},
    {Id::kC03, "recv 89", "recv 09", 1, true},
    {Id::kM02, "recv 8181", "recv 8101", 2, true},
    {Id::kM07, "recv close 1003 length 3", "recv close 1004 length 3", 8},
    {Id::kM08, "recv text ed9f length 3", "recv text eda0 length 3", 8, false,
     1007, " in text"},
    {Id::kM08, "recv text more c3", "recv text c3", 7, false, 1007, " in text"},
    {Id::kM08, "recv close 1000 c2 length 4", "recv close 1000 c1 length 4", 9,
     false, 1007, " in a close reason"},
    {Id::kX02, "role client; keys 00000000; recv 8101",
     "role client; keys 00000000; recv 8181", 2, true},
    {Id::kX03, "recv 8882", "recv 8881", 2, true},
    {Id::kX04, "limit 2; recv text more 61; recv 8081",
     "limit 2; recv text more 61; recv 8082", 9, false, 1009},
};

struct Case {
  Id id;
  Judging judging;
  std::string_view scenario;
  std::string_view right;
  struct {
    std::string_view clause;
    std::string_view trace;
    // Set where a narrower property is violated too, and so names the finding.
    std::optional<Id> finding;
  } wrong[8];
};

constexpr Case kCases[] = {
    {Id::kS01,
     OfConnection,
     "send close; recv close",
     "call 1 sent 8800; state closing; byte 6 close 1005; state closed",
     {{"moved back", "call 1 sent 8800; state closing; byte 1 state open"},
      {"not closing after our Close", "call 1 sent 8800"},
      {"not closing after our Close", "call 1 sent 8800; state closed"}}},
    {Id::kS02,
     OfConnection,
     "eof; recv ping; send ping",
     "call 1 close 1006; state closed; call 2 refused",
     {{"acted when closed", "call 1 close 1006; state closed; byte 6 ping"},
      {"acted when closed",
       "call 1 close 1006; state closed; call 2 sent 8900"},
      {"took a call when closed", "call 1 close 1006; state closed"}}},
    {Id::kS03,
     OfConnection,
     "send close; send text",
     "call 1 sent 8800; state closing; call 2 refused",
     {{"data after our Close",
       "call 1 sent 8800; state closing; call 2 sent 8100"},
      {"data after our Close",
       "call 1 sent 8800; state closing; call 2 sent 8000"},
      {"data after our Close", "call 1 sent 8800 8100; state closing"}}},
    {Id::kS04,
     OfConnection,
     "recv close; recv text 61",
     "byte 6 close 1005; sent 8800; state closed",
     {{"acted after the peer's Close",
       "byte 6 close 1005; sent 8800; state closed; byte 13 text 61"},
      {"acted after the peer's Close",
       "byte 6 close 1005; sent 8800; state closed; byte 13 streamed 61"}}},
    {Id::kS05,
     OfConnection,
     "recv close 1000 61",
     "byte 9 close 1000 61; sent 880203e8; state closed",
     {{"not reported", ""},
      {"wrongly reported", "byte 9 close 1001 61; sent 880203e8; state closed"},
      {"wrongly reported", "byte 9 close 1000; sent 880203e8; state closed"},
      {"reported with no Close",
       "byte 8 close 1000; sent 880203e8; state closed"},
      {"not answered", "byte 9 close 1000 61; state closed"},
      {"wrong reply", "byte 9 close 1000 61; sent 8800; state closed"},
      {"wrong reply", "byte 9 close 1000 61; sent 880303e861; state closed"},
      {"not closed", "byte 9 close 1000 61; sent 880203e8"}}},
    {Id::kS05,
     OfConnection,
     "send close; recv close",
     "call 1 sent 8800; state closing; byte 6 close 1005; state closed",
     {{"answered while closing",
       "call 1 sent 8800; state closing; byte 6 close 1005; sent 8800; state "
       "closed",
       Id::kX05}}},
    {Id::kS06,
     OfPair,
     "send close; recv close | role client; recv close",
     "byte 6 state closed | byte 2 state closed",
     {{"did not converge", "call 1 state closing | byte 2 state closed"},
      {"did not converge", "byte 6 state closed | "},
      {"closed unasked", "call 1 refused | byte 2 state closed"}}},

    {Id::kF01,
     OfConnection,
     "recv text 61",
     "byte 7 text 61",
     {{"not delivered", ""}, {"delivered twice", "byte 7 text 61; text 61"}}},
    {Id::kF02,
     OfConnection,
     "recv text more 61; recv cont",
     "byte 13 text 61",
     {{"not delivered", ""},
      {"delivered twice", "byte 13 text 61; text 61"},
      {"delivered with no message ending", "byte 7 text 61; byte 13 text 61"},
      {"delivered with no message ending", "byte 9 text 61"}}},
    {Id::kF05,
     OfConnection,
     "recv binary more 01; recv cont 02",
     "byte 7 streamed 01; byte 14 streamed 02; binary 0102",
     {{"wrong bytes", "byte 14 binary 0201"},
      {"wrong bytes", "byte 14 binary 02"},
      {"wrong bytes", "byte 7 streamed 36; byte 14 binary 0102"},
      {"streamed too much", "byte 14 streamed 010202; binary 0102"}}},
    {Id::kF05,
     OfDecoder,
     "role client; recv ping 0102",
     "byte 2 header 8902; byte 4 streamed 0102; end",
     {{"wrong bytes", "byte 2 header 8902; byte 4 streamed 0103; end"},
      {"payload missing", "byte 2 header 8902; byte 4 streamed 01; end"},
      {"payload missing", "byte 2 header 8902; byte 4 end"}}},
    {Id::kF06,
     OfConnection,
     "recv text more; recv cont; recv binary",
     "byte 12 text; byte 18 binary",
     {{"wrong type", "byte 12 binary; byte 18 binary"},
      {"wrong type", "byte 12 text; byte 18 text"}}},
    {Id::kF11,
     OfPair,
     "send text more 61; send cont 62 | role client; send binary 01",
     "byte 7 binary 01 | byte 6 text 6162",
     {{"message lost", "byte 7 binary 01 | "},
      {"message lost", " | byte 6 text 6162"},
      {"message changed", "byte 7 binary 01 | byte 6 text 62"},
      {"message changed", "byte 7 text 01 | byte 6 text 6162"},
      {"message added", "byte 7 binary 01; binary 01 | byte 6 text 6162"},
      {"message added",
       "call 2 refused; byte 7 binary 01 | byte 6 text 6162"}}},
    {Id::kF11,
     OfPair,
     "limit 1; send text 61; send text 6263 | role client; limit 1",
     " | byte 3 text 61; byte 5 fail 1009",
     {{"message added", " | byte 3 text 61; byte 7 text 6263"}}},

    {Id::kC01,
     OfInterrupted,
     "recv text more 61; recv pong 70; recv cont 62",
     "byte 14 pong 70; byte 21 text 6162 | byte 14 text 6162",
     {{"message disturbed",
       "byte 14 pong 70; byte 21 text 617062 | byte 14 text 6162"},
      {"message disturbed",
       "byte 14 pong 70; byte 21 binary 6162 | byte 14 text 6162"},
      {"message disturbed", "byte 14 pong 70 | byte 14 text 6162"},
      {"message disturbed",
       "byte 8 fail 1002; sent 880203ea; state closed | byte 14 text 6162"}}},
    {Id::kC04,
     OfConnection,
     "recv ping 61",
     "byte 7 ping 61; sent 8a0161",
     {{"not reported", "byte 7 sent 8a0161"},
      {"wrongly reported", "byte 7 ping; sent 8a0161"},
      {"wrongly reported", "byte 7 ping 61; ping 61; sent 8a0161"},
      {"reported with no frame", "byte 6 ping"},
      {"not answered", "byte 7 ping 61"},
      {"wrongly answered", "byte 7 ping 61; sent 890161"},
      {"wrongly answered", "byte 7 ping 61; sent 8a0161 8a0161"}}},
    {Id::kC05,
     OfConnection,
     "recv ping 6162",
     "byte 8 ping 6162; sent 8a026162",
     {{"wrong payload", "byte 8 ping 6162; sent 8a00"},
      {"wrong payload", "byte 8 ping 6162; sent 8a026163"}}},
    {Id::kC06,
     OfConnection,
     "recv pong 61",
     "byte 7 pong 61",
     {{"not reported", ""},
      {"wrongly reported", "byte 7 pong"},
      {"reported with no frame", "byte 6 pong"},
      {"had an effect", "byte 7 pong 61; sent 8a0161"},
      {"had an effect", "byte 7 pong 61; state closed"}}},
    {Id::kC07,
     OfRecut,
     "recv text 61",
     "byte 7 text 61 | byte 7 text 61",
     {{"depends on the cuts", "byte 7 text 61 | "},
      {"depends on the cuts", "byte 7 text 61 | byte 7 text 62"},
      {"depends on the cuts", "byte 7 text 61 | byte 6 text 61"},
      {"depends on the cuts", "byte 7 text 61 | byte 7 text 61; state closed"},
      {"depends on the cuts", "byte 7 text 61 | byte 7 streamed 62; text 61"}}},

    {Id::kM01,
     OfConnection,
     "recv text key 00000000; recv text unmasked",
     "byte 6 text; byte 8 fail 1002; sent 880203ea; state closed",
     {{"masked frame refused", "byte 5 fail 1002; sent 880203ea; state closed"},
      {"masked frame ignored", "", Id::kF01},
      {"unmasked frame taken", "byte 6 text; byte 8 text", Id::kM02}}},
    {Id::kM03,
     OfConnection,
     "send text",
     "call 1 sent 8100",
     {{"sent masked", "call 1 sent 8180 00000000"}}},
    {Id::kM04,
     OfConnection,
     "role client; recv text more; recv c1",
     "byte 3 fail 1002; sent 8882 37fa213d 3410; state closed",
     {{"valid stream failed",
       "byte 2 fail 1002; sent 8882 37fa213d 3410; state closed"},
      {"second outcome",
       "byte 3 fail 1002; fail 1002; sent 8882 37fa213d 3410; state closed"},
      {"state changed with no cause", "byte 1 state closed"},
      {"state changed with no cause", "byte 1 state closing"}}},
    {Id::kM04,
     OfConnection,
     "recv 81 00",
     "byte 2 fail 1002; sent 880203ea; state closed",
     {{"invalid stream passed", "", Id::kM02}}},
    {Id::kM04,
     OfConnection,
     "send ping",
     "call 1 sent 8900",
     {{"state changed with no cause", "call 1 sent 8900; state closing"}}},
    {Id::kM04,
     OfDecoder,
     "role client; recv text more",
     "byte 2 header 0100; end",
     {{"wrong frames", ""},
      {"wrong frames", "byte 2 header 8100; end"},
      {"wrong frames", "byte 1 header 0100; byte 2 end"},
      {"wrong frames", "byte 2 header 0100"},
      {"wrong frames", "byte 2 header 0100; end; end"},
      {"valid stream failed", "byte 1 fail 1002"}}},
    {Id::kM05,
     OfConnection,
     "recv c1; recv 00",
     "byte 1 fail 1002; sent 880203ea; state closed",
     {{"no Close", "byte 1 fail 1002; state closed"},
      {"wrong Close", "byte 1 fail 1002; sent 880203e8; state closed"},
      {"wrong Close", "byte 1 fail 1002; sent 880303ea61; state closed"},
      {"not closed", "byte 1 fail 1002; sent 880203ea"},
      {"acted after failing",
       "byte 1 fail 1002; sent 880203ea; state closed; byte 2 text"}}},
    {Id::kM05,
     OfConnection,
     "send close; recv c1",
     "call 1 sent 8800; state closing; byte 1 fail 1002; state closed",
     {{"sent more after our Close",
       "call 1 sent 8800; state closing; byte 1 fail 1002; sent 8a00; state "
       "closed"}}},
    {Id::kM06,
     OfConnection,
     "send close 1005; send close 1014",
     "call 1 refused; call 2 sent 880203f6; state closing",
     {{"reserved code sent", "call 1 sent 880203ed; state closing"},
      {"valid code refused", "call 1 refused; call 2 refused"}}},
    {Id::kM06,
     OfConnection,
     "recv close",
     "byte 6 close 1005; sent 8800; state closed",
     {{"reserved code sent",
       "byte 6 close 1005; sent 880203ed; state closed"}}},

    {Id::kB01,
     OfMask,
     "keys 01020304; recv 00*5",
     "binary 0102030401 | binary 00*5",
     {{"wrong bytes", "binary 0102030400 | binary 00*5"},
      {"wrong bytes", "binary 00*5 | binary 00*5"},
      {"wrong bytes", "binary 0102030401 | binary 0000000001"}}},
    {Id::kB02,
     OfEncoder,
     "wire binary 01",
     "call 1 sent 820101 | byte 2 header 8201",
     {{"wrong encoding", "call 1 sent 827e000101 | byte 2 header 8201"},
      {"wrong encoding", "call 1 sent 820102 | byte 2 header 8201"},
      {"wrongly refused", "call 1 refused | byte 2 header 8201"},
      {"wrongly decoded", "call 1 sent 820101 | byte 2 header 8202"},
      {"wrongly decoded", "call 1 sent 820101 | byte 2 fail 1002"}}},
    {Id::kB02,
     OfEncoder,
     "room 1; wire binary length 125 form 16",
     "call 1 refused | byte 4 fail 1002",
     {{"wrongly encoded", "call 1 sent 82; refused | byte 4 fail 1002"},
      {"second encoding accepted", "call 1 refused | byte 4 header 827d"}}},
    {Id::kB02,
     OfEncoder,
     "wire binary length 9223372036854775808",
     "call 1 refused | byte 10 fail 1002",
     {{"wrongly encoded", "call 1 sent 827f80 00*7 | byte 10 fail 1002"}}},
    {Id::kB02,
     OfDecoder,
     "role client; recv binary length 4294967301",
     "byte 10 header 827f0000000100000005",
     {{"wrongly decoded", "byte 10 header 8205"}}},
    {Id::kB03,
     OfUtf8,
     "recv c3a9",
     "call 1 text c3a9",
     {{"wrongly refused", "byte 2 fail 1007"},
      {"wrongly refused", "call 1 fail 1007"},
      {"wrongly refused", "call 1 text c3a9 | byte 1 fail 1007"},
      {"text changed", "call 1 text c3a9 | call 1 text c3a8"}}},
    {Id::kB03,
     OfUtf8,
     "recv eda080",
     "byte 2 fail 1007",
     {{"wrongly accepted", "call 1 text eda080"},
      {"wrongly accepted", "byte 3 fail 1007"},
      {"wrongly refused", "byte 1 fail 1007"}}},
    {Id::kB03,
     OfUtf8,
     "recv c3",
     "call 1 fail 1007",
     {{"wrongly accepted", "call 1 text c3"}}},

    {Id::kX01,
     OfConnection,
     "role client; keys 01020304 05060708; send text; send ping; send pong",
     "call 1 sent 8180 01020304; call 2 sent 8980 05060708; call 3 sent 8a80 "
     "01020304",
     {{"sent unmasked", "call 1 sent 8100"},
      {"wrong key", "call 1 sent 8180 01020304; call 2 sent 8980 01020304"}}},
    {Id::kX05,
     OfConnection,
     "send close; send close",
     "call 1 sent 8800; state closing; call 2 refused",
     {{"second Close", "call 1 sent 8800; state closing; call 2 sent 8800"}}},
    {Id::kX06,
     OfConnection,
     "send text more 61; send text",
     "call 1 sent 010161; call 2 refused",
     {{"call wrongly refused", "call 1 refused"},
      {"wrong frame sent", ""},
      {"wrong frame sent", "call 1 sent 810161"},
      {"wrong frame sent", "call 1 sent 010162"},
      {"invalid frame sent", "call 1 sent 017e000161"},
      {"frame sent in part", "call 1 sent 0101"},
      {"call wrongly taken", "call 1 sent 010161"},
      {"refused call had an effect",
       "call 1 sent 010161; call 2 sent 8000; refused"}}},
    {Id::kX06,
     OfConnection,
     "recv 81; send close; send ping",
     "call 1 sent 8800; state closing; call 2 refused",
     {{"frame sent unasked", "byte 1 sent 8a00"},
      {"frame sent in part", "byte 1 sent 88; call 1 sent 00; state closing"},
      {"frame after our Close",
       "call 1 sent 8800; state closing; call 2 sent 8900"}}},
    {Id::kX07,
     OfConnection,
     "send ping; eof",
     "call 1 sent 8900; call 2 close 1006; state closed",
     {{"not reported", "call 1 sent 8900"},
      {"wrongly reported", "call 1 sent 8900; call 2 close 1005; state closed"},
      {"reported with no end", "call 1 sent 8900; close 1006; state closed"},
      {"sent with no transport",
       "call 1 sent 8900; call 2 close 1006; sent 8800; state closed"},
      {"not closed", "call 1 sent 8900; call 2 close 1006"}}},
    {Id::kX08,
     OfRecut,
     "recv 8180",
     "",
     {{"used the heap", "byte 1 allocated | "},
      {"used the heap", " | byte 2 allocated"},
      {"no progress", "byte 1 stalled | "},
      {"no progress", " | byte 2 stalled"}}},
};

void ExpectRight(const Verdict& verdict, Id id) {
  EXPECT_EQ(Signatures(verdict), "");
  EXPECT_GT(verdict.exercised()[static_cast<size_t>(id)], 0U);
}

void ExpectWrong(const Verdict& verdict, Id id, std::string_view clause,
                 Id finding) {
  const std::string signatures = Signatures(verdict);
  EXPECT_TRUE(signatures.starts_with(Name(finding))) << signatures;
  EXPECT_NE(Cat(signatures, ",").find(Cat(Name(id), " ", clause, ",")),
            std::string::npos)
      << "expected " << clause << ", got " << signatures;
}

// The whole response of the case's endpoint to a fault.
std::string Failure(const RuleCase& rule, size_t at, uint16_t code) {
  Bytes body;
  AppendBigEndian(body, code, 2);
  return Cat("byte ", at, " fail ", code, " ", Name(rule.id),
             rule.id == Id::kX02 ? "; sent 8882 00000000 " : "; sent 8802 ",
             Hex(body), "; state closed");
}

TEST(Monitors, EachRuleIsJudgedInBothDirections) {
  for (const RuleCase& rule : kRuleCases) {
    SCOPED_TRACE(Cat(Name(rule.id), ": ", rule.broken));
    const auto expect = [&](std::string_view scenario, std::string_view trace,
                            std::string_view clause) {
      ExpectWrong(OfConnection(scenario, trace), rule.id,
                  Cat(clause, rule.place), rule.id);
    };
    const std::string failure = Failure(rule, rule.at, rule.code);
    ExpectRight(OfConnection(rule.broken, failure), rule.id);
    EXPECT_EQ(Signatures(OfConnection(rule.valid, "")), "");
    expect(rule.broken, "", "wrongly accepted");
    expect(Cat(rule.broken, "; recv 00"), Failure(rule, rule.at + 1, rule.code),
           "wrongly accepted");
    expect(rule.broken, Failure(rule, rule.at, 1011), "wrong code");
    expect(rule.valid, failure, "wrongly refused");
  }
}

TEST(Monitors, TheDecoderIsHeldToTheRulesOfOneHeader) {
  for (const RuleCase& rule : kRuleCases) {
    if (!rule.binds_decoder) continue;
    SCOPED_TRACE(Name(rule.id));
    const std::string failure =
        Cat("byte ", rule.at, " fail 1002 ", Name(rule.id));
    ExpectRight(OfDecoder(rule.broken, failure), rule.id);
    ExpectWrong(OfDecoder(rule.broken, ""), rule.id, "wrongly accepted",
                rule.id);
    ExpectWrong(OfDecoder(rule.valid, failure), rule.id, "wrongly refused",
                rule.id);
  }
}

TEST(Monitors, EachPassesTheRightTraceAndRejectsTheWrongOnes) {
  for (const Case& each : kCases) {
    SCOPED_TRACE(Cat(Name(each.id), ": ", each.scenario));
    ExpectRight(each.judging(each.scenario, each.right), each.id);
    EXPECT_NE(each.wrong[0].clause, "");
    for (const auto& [clause, trace, finding] : each.wrong) {
      if (clause.empty()) break;
      SCOPED_TRACE(std::string(trace));
      ExpectWrong(each.judging(each.scenario, trace), each.id, clause,
                  finding.value_or(each.id));
    }
  }
}

TEST(Monitors, EveryPropertyOfTheCatalogueHasACase) {
  std::array<bool, kPropertyCount> has_case{};
  for (const RuleCase& rule : kRuleCases) {
    has_case[static_cast<size_t>(rule.id)] = true;
  }
  for (const Case& each : kCases) has_case[static_cast<size_t>(each.id)] = true;
  for (size_t i = 0; i < kPropertyCount; ++i) {
    // Those of resources have resources_test.cc.
    EXPECT_TRUE(has_case[i] || IsOfResources(static_cast<Id>(i)) ||
                NeedsHandshake(static_cast<Id>(i)))
        << kProperties[i].id;
  }
}

TEST(Monitors, AnEmptyRunExercisesNoPropertyOfTheProtocol) {
  Verdict::Counts exercised = OfConnection("", "").exercised();
  exercised[static_cast<size_t>(Id::kX08)] = 0;
  EXPECT_EQ(exercised, Verdict::Counts{});
}

TEST(Monitors, APairThatNeverFallsSilentBreaksS06) {
  EXPECT_EQ(Signatures(OfUndrainedPair("|role client", "|")),
            "S-06 queues never drain");
}

// The header breaks F-09 alone. F-10 is judged before it, and X-04 after.
TEST(Monitors, AFailureUnderAnotherRuleBlamesTheOneThatErred) {
  constexpr std::string_view kScenario = "recv 82 ff 0000000000000001";
  EXPECT_EQ(
      Signatures(OfConnection(
          kScenario, "byte 10 fail 1002 F-10; sent 880203ea; state closed")),
      "F-10 wrongly refused");
  EXPECT_EQ(
      Signatures(OfConnection(
          kScenario, "byte 10 fail 1009 X-04; sent 880203f1; state closed")),
      "F-09 wrongly accepted");
}

}  // namespace
}  // namespace wsfuzz
