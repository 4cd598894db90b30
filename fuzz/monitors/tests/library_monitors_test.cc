// What a library is still accused of, and at which level.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/tests/made_trace.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

struct LibraryCase {
  std::string_view scenario;
  std::string_view trace;
  std::string_view violations;  // A strict one is in brackets.
  std::optional<Capability> lacking;
};

Verdict OfLibraryCase(const LibraryCase& row) {
  const Script script = Expand(ScenarioOf(row.scenario));
  Verdict verdict;
  Profile profile;
  for (const Capability capability :
       {Capability::kShowsMessages, Capability::kReportsPings,
        Capability::kReportsPongs, Capability::kReportsClose,
        Capability::kAnswersPings, Capability::kAnswersClose,
        Capability::kValidatesUtf8, Capability::kChoosesKeys}) {
    if (capability != row.lacking) profile.capabilities.Add(capability);
  }
  for (const Violation& violation :
       library::JudgeConnection(profile, script, script.reads,
                                MakeTrace(script, row.trace), verdict)) {
    verdict.AddIndependent(violation);
  }
  return verdict;
}

void ExpectViolations(std::initializer_list<LibraryCase> rows) {
  for (const LibraryCase& row : rows) {
    const Verdict verdict = OfLibraryCase(row);
    std::string text;
    for (const Violation& violation : verdict.violations()) {
      const bool is_strict = violation.level == RequirementLevel::kStrict;
      text += Cat(text.empty() ? "" : ", ", is_strict ? "[" : "",
                  violation.Signature(), is_strict ? "]" : "");
    }
    EXPECT_EQ(text, row.violations) << row.scenario << " | " << row.trace;
  }
}

// clang-format off
TEST(LibraryMonitors, CatchWhatNoFreedomCovers) {
  ExpectViolations({
      {"recv text rsv1", "", "F-07 wrongly accepted"},
      {"recv text rsv1; recv 00", "byte 7 fail 0", "F-07 wrongly accepted"},
      {"wire opcode 3; recv close 1000", "byte 14 close 1000; sent 8800", "F-08 wrongly accepted"},
      {"recv text ff", "byte 7 text ff; fail 0", "M-08 wrongly accepted in text"},
      {"wire text ff; recv text rsv1", "byte 13 text ff; sent 880203f3", "M-08 wrongly accepted in text"},
      {"recv text ff", "byte 7 sent 880203e8", "[M-08 wrong code in text]"},
      {"recv close 1000 ff", "byte 9 close 1000 ff; sent 8800", "M-08 wrongly accepted in a close reason"},
      {"recv close 3000 ff", "byte 9 close 3000 ff; sent 88020bb8", "M-08 wrongly accepted in a close reason"},
      {"recv close 1000 61", "byte 9 sent 880203ef; fail 0", "[S-05 valid Close refused]"},
      {"wire close 3000 61; read 8", "byte 8 sent 880203ea", "[S-05 valid Close refused]"},
      {"send close; recv close", "call 1 sent 8800", "[S-05 not reported while closing]", Capability::kAnswersClose},
      {"recv close", "", "S-05 not reported", Capability::kAnswersClose},
      {"recv close 999", "byte 8 close 999; sent 8800", "[M-07 wrongly accepted]"},
      {"recv text length 9223372036854775808", "byte 14 text", "[F-10 wrongly accepted]"},
      {"limit 1; recv binary 0000", "", "X-04 wrongly accepted"},
      {"recv text 61", "", "F-01 not delivered"},
      {"recv text 61", "byte 7 text 61; text 61", "F-01 delivered twice"},
      {"recv text more 61", "byte 7 text 61", "F-02 delivered with no message ending"},
      {"recv text 61", "byte 7 text 62", "F-05 wrong bytes"},
      {"recv text 61", "byte 7 binary 61", "F-06 wrong type"},
      {"recv text 61", "byte 7 fail 0", "M-04 valid input refused"},
      {"recv text 61", "byte 7 sent 880203ef", "M-04 valid input refused"},
      {"recv ping 61", "byte 7 ping 61", "C-04 not answered"},
      {"recv ping 61", "byte 7 ping 61; sent 8a00", "C-05 wrong payload"},
      {"recv ping", "byte 6 sent 8a00", "[C-04 not reported]"},
      {"recv ping", "", "C-04 not reported", Capability::kAnswersPings},
      {"recv close", "byte 6 close 1005", "S-05 not answered"},
      {"recv close", "byte 6 close 1005; sent 880203ed", "M-06 reserved code sent"},
      {"wire close; recv text", "byte 12 close 1005; sent 8800; text", "[S-04 acted after the peer's Close]"},
      {"recv cont; recv text", "byte 6 fail 0; byte 12 text", "M-05 acted after failing"},
      {"recv text more ff", "byte 7 fail 0; byte 7 text", "M-05 acted after failing"},
      {"send text", "call 1 sent 818000000000", "M-03 sent masked"},
      {"role client; send text", "call 1 sent 8100", "X-01 sent unmasked"},
      {"send text 61", "call 1 sent 810162", "X-06 wrong message sent"},
      {"send text", "", "X-06 message not sent"},
      {"send text 61", "call 1 sent 8102 61", "X-06 frame sent in part"},
      {"send close", "", "X-06 Close not sent"},
      {"send close; send text", "call 1 sent 8800; call 2 sent 8100", "S-03 data after our Close"},
      {"send close; recv close", "call 1 sent 8800; byte 6 close 1005; sent 8800", "[X-05 second Close]"},
      {"eof", "call 1 close 1000", "[X-07 wrongly reported]"},
      {"send close", "call 1 sent 8800; state closing; state open", "[S-01 moved back]"},
  });
}

TEST(LibraryMonitors, StopAtTheFirstDivergence) {
  ExpectViolations({
      {"recv text rsv1; recv opcode 3", "", "F-07 wrongly accepted"},
      {"recv text 61; recv ping", "byte 7 text 62", "F-05 wrong bytes"},
      {"recv text form 16 61; recv ping", "byte 9 text 61; byte 15 ping", "[F-09 wrongly accepted]"},
      {"wire text form 16 61; recv text ff", "byte 16 text 61; sent 880203ef", "[F-09 wrongly accepted]"},
      {"wire text more 81; wire cont more form 64; recv ping", "byte 27 ping; sent 8a00", "[F-09 wrongly accepted]"},
      {"recv cont; recv text rsv1", "", "[F-03 wrongly accepted]"},
      {"recv cont unmasked", "", "M-02 wrongly accepted"},
      {"recv ping form 64", "byte 14 ping; sent 8a00", "[F-09 wrongly accepted]"},
      {"recv text more ff; recv text 61", "byte 14 text 61", "[F-04 wrongly accepted]"},
      {"recv close 1006", "byte 8 close 1006; sent 880203ee", "M-06 reserved code sent"},
      // What it sends unprompted is still judged.
      {"recv cont; send text", "call 1 sent 818000000000", "M-03 sent masked, [F-03 wrongly accepted]"},
      // A late Pong is not a wrong one.
      {"recv ping; recv ping 61", "byte 6 ping; byte 13 ping 61; sent 8a00", "C-04 not answered"},
      // A lapse is no divergence.
      {"recv ping; recv text rsv1", "byte 6 ping", "C-04 not answered, F-07 wrongly accepted"},
      {"send text more 61; send cont", "call 1 refused; call 2 refused", "[X-06 call wrongly refused]"},
  });
}

TEST(LibraryMonitors, GradeEachCaseAsTheRfcDoes) {
  constexpr std::string_view kFourSends = "role client; send text; send text; send text; send text";
  constexpr std::string_view kOneKey = "call 1 sent 818001020304; call 2 sent 818001020304; call 3 sent 818001020304; call 4 sent 818001020304";
  ExpectViolations({
      {kFourSends, kOneKey, "X-01 key reused"},
      {kFourSends, kOneKey, "", Capability::kChoosesKeys},
      {kFourSends, "call 1 sent 818001020304; call 2 sent 818001020304; call 3 sent 818001020304; call 4 sent 818001020305", ""},
      {"send close 1001 61", "call 1 sent 880303e861", "X-06 wrong Close sent"},
      {"send close 1001 61", "call 1 sent 880203e9", "X-06 wrong Close sent"},
      {"wire close; recv ping", "byte 12 close 1005; sent 8800; sent 8a00", "S-04 wrote after both Closes"},
      {"role client; wire close; recv ping", "byte 4 close 1005; sent 888001020304; sent 8a8005060708", "[S-04 acted after the peer's Close]"},
      {"wire close; recv close", "byte 12 close 1005; sent 8800; sent 8800", "[X-05 second Close]"},
      {"send close; recv ping", "call 1 sent 8800", "[C-04 not answered while closing]"},
      {"limit 1; recv text 61", "byte 7 sent 880203f1", "[X-04 limit itself refused]"},
      {"limit 0; recv ping 61", "byte 7 sent 880203f1", "[X-04 limit binds control frames]"},
      {"limit 1; recv text more 61; recv cont 62", "byte 14 text 6162", "[X-04 limit binds each frame alone]"},
      {"recv ping more", "byte 6 ping; sent 8a00", "[C-03 wrongly accepted]"},
      {"send ping; send text", "call 2 sent 8900; sent 8100", "[X-06 control frame not sent]"},
      {"recv text ff", "byte 7 text ff", "", Capability::kValidatesUtf8},
  });
}
// clang-format on

TEST(LibraryMonitors, WaitingOnAnEndlessFrameIsNoFaultAndNoPass) {
  for (const std::string_view trace : {"", "byte 14 fail 0"}) {
    const Verdict verdict =
        OfLibraryCase({"recv text length 9223372036854775808", trace});
    EXPECT_TRUE(verdict.clean());
    EXPECT_EQ(verdict.exercised()[static_cast<size_t>(Id::kF10)] == 0,
              trace.empty());
  }
}

TEST(LibraryMonitors, AnExcusedViolationLeavesTheOthers) {
  Verdict verdict = OfLibraryCase({"recv ping; recv text rsv1", "byte 6 ping"});
  const auto is_f07 = [](const Violation& of) { return of.id == Id::kF07; };
  EXPECT_EQ(verdict.SetAside(is_f07).size(), 1U);
  EXPECT_EQ(Signatures(verdict), "C-04 not answered");

  Verdict exact = OfConnection("recv text rsv1", "");
  exact.SetAside(is_f07);
  EXPECT_TRUE(exact.clean());
}

}  // namespace
}  // namespace wsfuzz
