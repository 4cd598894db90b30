// A library with one fault gets one finding, which names that fault.

#include <gmock/gmock.h>

#include <map>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/harness/tests/faulty_library.h"
#include "fuzz/harness/tests/runs_to_make.h"
#include "fuzz/mutator/generate.h"
#include "fuzz/protocol/unicode.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::vector<Violation> ViolationsOf(const Faults& faults,
                                    const Scenario& scenario) {
  return Examine(ConfigurationOf(FaultyLibrary(faults)), scenario)
      .verdict.violations();
}

// A strict one is in brackets.
std::string Graded(const Violation& violation) {
  return violation.level == RequirementLevel::kStrict
             ? Cat("[", violation.Signature(), "]")
             : violation.Signature();
}

// All that `scenario`, or several parted by `|`, and many random ones show,
// each with the shortest that does. The variant that a finding names must show
// it without any other.
std::map<std::string, std::string> AllFindings(const Faults& faults,
                                               std::string_view scenario,
                                               std::string_view waivers = "") {
  const Waivers read = ReadWaivers(waivers, "");
  std::map<std::string, std::string> findings;
  const auto play = [&](const Scenario& played) {
    for (const Violation& violation : ViolationsOf(faults, played)) {
      if (read.Find(violation.Signature(), violation.level,
                    violation.aliases)) {
        continue;
      }
      const std::string text = WriteTextForm(played) + violation.Explanation();
      std::string& shortest = findings[Graded(violation)];
      if (shortest.empty() || text.size() < shortest.size()) shortest = text;
      if (!violation.variant) continue;
      const std::vector<Violation> again =
          ViolationsOf(faults, Lift(violation.variant->script));
      EXPECT_TRUE(std::any_of(again.begin(), again.end(), [&](const auto& of) {
        return of.Signature() == violation.Signature() && !of.variant;
      })) << text;
    }
  };
  for (const std::string_view each : Split(scenario, '|')) {
    play(ScenarioOf(each));
  }
  EXPECT_EQ(findings.empty(), scenario.empty()) << scenario;
  Random random(1);
  for (uint64_t i = RunsToMake(200); i > 0; --i) {
    play(GenerateScenario(static_cast<Target>(i % 3), random));
  }
  return findings;
}

void ExpectOnly(std::string_view finding, const Faults& faults,
                std::string_view scenario) {
  const auto findings = AllFindings(faults, scenario);
  EXPECT_EQ(findings.count(Cat(finding)), 1U) << finding;
  for (const auto& [other, text] : findings) EXPECT_EQ(other, finding) << text;
}

TEST(Diagnosis, ALibraryWithNoFaultHasNoFinding) {
  EXPECT_THAT(AllFindings({}, ""), IsEmpty());
}

TEST(Diagnosis, AnIgnoredMaskBitIsOneFindingInEachRole) {
  EXPECT_THAT(
      AllFindings(
          {.ignores_mask_bit = true},
          "recv opcode 3 unmasked | role client; recv text 61 key 01020304"),
      ElementsAre(testing::Key("M-02 wrongly accepted"),
                  testing::Key("X-02 wrongly accepted")));
}

TEST(Diagnosis, AWaivedDivergenceHidesNoOtherFault) {
  EXPECT_THAT(
      AllFindings({.ignores_mask_bit = true, .ignores_rsv1 = true},
                  "recv text rsv1 unmasked", "M-02: known\nX-02: known"),
      ElementsAre(testing::Key("F-07 wrongly accepted")));
}

TEST(Diagnosis, AKeyThatIsNotFreshIsOneFinding) {
  constexpr std::string_view kFourSends =
      "role client; send text; send text; send text; send text";
  const std::function<Key(size_t)> sources[] = {
      [](size_t) {
        return Key{1, 2, 3, 4};
      },
      [](size_t) { return Key{}; },
      // As from a clock, with several frames to a tick.
      [](size_t frame) { return Key{static_cast<uint8_t>(frame / 5)}; }};
  for (const auto& source : sources) {
    ExpectOnly("X-01 key reused", {.key = source}, kFourSends);
  }
  EXPECT_THAT(
      AllFindings({.key = sources[0], .traits = WSFUZZ_TRAIT_FIXED_KEYS}, ""),
      IsEmpty());
}

TEST(Diagnosis, AnOddLimitIsStrictAndNamesItsTrait) {
  constexpr std::string_view kScenario = "limit 0; recv ping 61";
  Faults faults{.limits_control_frames = true};
  ExpectOnly("[X-04 limit binds control frames]", faults, kScenario);
  EXPECT_THAT(ViolationsOf(faults, ScenarioOf(kScenario)).at(0).expected,
              HasSubstr("declare LIMIT_BINDS_CONTROL"));
  faults.traits = WSFUZZ_TRAIT_LIMIT_BINDS_CONTROL;
  EXPECT_THAT(AllFindings(faults, ""), IsEmpty());
}

TEST(Diagnosis, ALongFormOfALengthBreaksNothingElse) {
  for (const std::string_view scenario :
       {"wire text more 81; wire cont more form 64; recv ping",
        "recv ping form 64", "recv binary form 64 length 65535"}) {
    ExpectOnly("[F-09 wrongly accepted]", {.ignores_length_form = true},
               scenario);
  }
}

TEST(Diagnosis, AnEchoedCloseCodeIsOneFinding) {
  const std::vector<Violation> violations =
      ViolationsOf({.ignores_close_code = true}, ScenarioOf("recv close 1006"));
  ASSERT_EQ(violations.size(), 1U);
  EXPECT_EQ(Graded(violations[0]), "M-06 reserved code sent");
  // M-07 has no finding, and must not be said to hold.
  Verdict::Counts obscured{};
  CountObscured(violations[0].aliases, obscured);
  EXPECT_GT(obscured[static_cast<size_t>(Id::kM07)], 0U);
  ExpectOnly("M-06 reserved code sent", {.ignores_close_code = true},
             "recv close 999");
}

TEST(Diagnosis, ReadingOnAfterARefusalDoesNotAccuseTheRule) {
  const Faults faults{.reads_on_after_failing = true};
  for (const std::string_view scenario :
       {"wire opcode 15; recv ping", "wire cont; recv ping"}) {
    const std::vector<Violation> violations =
        ViolationsOf(faults, ScenarioOf(scenario));
    ASSERT_EQ(violations.size(), 1U) << scenario;
    EXPECT_EQ(Graded(violations[0]), "M-05 acted after failing");
  }
  for (const auto& [finding, text] :
       AllFindings(faults, "wire text rsv1; recv text")) {
    EXPECT_THAT(finding, testing::Not(HasSubstr("accepted"))) << text;
  }
}

TEST(Diagnosis, ARefusalThatLooksLikeNoCodeIsNoAcceptance) {
  for (const std::string_view scenario :
       {"recv close 1005", "recv opcode 8 00"}) {
    EXPECT_THAT(
        ViolationsOf({.refuses_closes_quietly = true}, ScenarioOf(scenario)),
        IsEmpty());
  }
}

TEST(Diagnosis, OneWrongCodeForEveryRuleIsOneFinding) {
  ExpectOnly("[F-07 wrong code]", {.protocol_error = 1011}, "recv opcode 3");
}

TEST(Diagnosis, ALongCloseReasonMayBeCutAtACharacter) {
  const Faults faults{.longest_close_body = 125,
                      .traits = WSFUZZ_TRAIT_CHECKS_ARGUMENTS};
  EXPECT_THAT(ViolationsOf(faults, ScenarioOf("send close 1000 61*124")),
              IsEmpty());
  EXPECT_EQ(
      Graded(ViolationsOf(faults, ScenarioOf("send close 1000 61*122 e282ac"))
                 .at(0)),
      "X-06 invalid frame sent (M-08)");
}

TEST(Diagnosis, APingThatWaitsForTheNextCallDeviates) {
  ExpectOnly("[X-06 control frame not sent]", {.delays_ping_calls = true},
             "send ping; send text");
}

TEST(Diagnosis, AFaultUnderOtherCutsComesWithThoseCuts) {
  const Faults faults{.garbles_cut_frames = true};
  ExpectOnly("C-07 depends on the cuts", faults, "recv text 61");
  const Violation violation =
      ViolationsOf(faults, ScenarioOf("recv binary 61")).at(0);
  ASSERT_TRUE(violation.variant);
  EXPECT_THAT(WriteTextForm(Lift(violation.variant->script)),
              HasSubstr("read 1*7"));
  EXPECT_EQ(Describe(violation.variant->trace, violation.at), "binary e1");
}

TEST(Diagnosis, ARefusalIsBlamedOnItsCauseWhateverItsCode) {
  using Frame = const ValidFrame&;
  const auto is = [](Frame frame, Opcode opcode) {
    return frame.header.opcode == opcode;
  };
  const auto is_data = [](Frame frame) {
    return !IsControl(frame.header.opcode);
  };
  const struct {
    std::string_view finding;
    std::string_view scenario;
    std::function<bool(Frame)> refuses;
  } rows[] = {
      {"C-06 had an effect", "wire text; recv pong 61",
       [&](Frame of) { return is(of, Opcode::kPong); }},
      {"C-04 Ping refused", "recv ping",
       [&](Frame of) { return is(of, Opcode::kPing); }},
      {"C-02 wrongly refused", "recv ping 61*125",
       [&](Frame of) {
         return is(of, Opcode::kPing) && of.payload.size() == 125;
       }},
      {"M-01 key refused", "recv text key 00000000",
       [&](Frame of) { return is_data(of) && of.header.key == Key{}; }},
      {"M-08 wrongly refused", "recv binary ff",
       [&](Frame of) {
         return is(of, Opcode::kBinary) && !IsUtf8(of.payload);
       }},
      {"C-07 depends on the cuts", "recv text 61",
       [&](Frame of) { return is_data(of) && of.was_cut; }},
      {"F-04 control frame refused inside a message",
       "recv text more; recv ping",
       [&](Frame of) { return is(of, Opcode::kPing) && of.is_inside_message; }},
      {"F-03 continuation refused", "recv text more; recv cont",
       [&](Frame of) { return is(of, Opcode::kContinuation); }},
      {"F-02 fragment refused", "recv text more 61",
       [&](Frame of) { return !of.header.fin; }},
      {"F-01 refused for its size", "recv binary 00*126",
       [&](Frame of) { return of.payload.size() == 126; }},
      {"[X-04 wrongly refused]", "recv binary 00*1001",
       [&](Frame of) { return of.payload.size() > 1000; }},
      {"C-07 depends on the cuts", "recv binary 00*1001",
       [&](Frame of) { return of.payload.size() > 1000 && !of.was_cut; }},
      {"[F-06 type refused]", "recv binary",
       [&](Frame of) { return is(of, Opcode::kBinary); }},
      {"[M-07 wrongly refused]", "recv close 3000",
       [&](Frame of) {
         return is(of, Opcode::kClose) &&
                ByteCursor(of.payload).BigEndian(2) == 3000;
       }},
      {"M-04 valid input refused", "recv binary \"boom\"",
       [&](Frame of) { return is_data(of) && of.index == 0; }}};
  uint16_t code = 1007;
  for (const auto& [finding, scenario, refuses] : rows) {
    code = code == 1007 ? 1009 : 1007;
    ExpectOnly(finding,
               {.refuses = refuses,
                .refusal_code = code,
                .traits = WSFUZZ_TRAIT_HIDES_PONGS},
               scenario);
  }
}

TEST(Diagnosis, ALimitOnTheNumberOfFramesBreaksNoMust) {
  ExpectOnly("[X-04 wrongly refused]",
             {.refuses = [](const ValidFrame& of) { return of.index == 200; }},
             "role client; wire text more; recv 0000*300");
}

TEST(Diagnosis, AWaiverOfARefusalsFormerNameStillMatches) {
  const Faults faults{.refuses = [](const ValidFrame& of) {
    return of.header.opcode == Opcode::kPing;
  }};
  for (const auto& [scenario, waiver] :
       {std::pair("recv ping", "M-01 masked frame refused: known"),
        std::pair("role client; recv ping", "M-04: known")}) {
    const Violation violation =
        ViolationsOf(faults, ScenarioOf(scenario)).at(0);
    EXPECT_EQ(violation.Signature(), "C-04 Ping refused");
    EXPECT_TRUE(
        ReadWaivers(waiver, "")
            .Find(violation.Signature(), violation.level, violation.aliases));
  }
}

TEST(Diagnosis, ALibrarysDecoderIsJudgedToTheByte) {
  wsfuzz_endpoint late = *wsfuzz_get_endpoint();
  late.traits = 0;
  static const wsfuzz_receiver* const kReal = late.decoder;
  // It looks at a frame only once that is whole, as a connection may.
  struct Decoder {
    void* real;
    Bytes held;
  };
  static constexpr wsfuzz_receiver kLate = {
      [](const wsfuzz_config* config, wsfuzz_host* host) -> void* {
        return new Decoder{kReal->open(config, host)};
      },
      [](void* self, uint8_t* data, size_t size) {
        auto& [real, held] = *static_cast<Decoder*>(self);
        Append(held, {data, size});
        if (held.size() == 6) kReal->receive(real, held.data(), held.size());
      },
      [](void* self) {
        kReal->destroy(static_cast<Decoder*>(self)->real);
        delete static_cast<Decoder*>(self);
      }};
  late.decoder = &kLate;
  const Verdict verdict =
      Examine(ConfigurationOf(late),
              ScenarioOf("target decoder; wire text rsv1; read 1*6"))
          .verdict;
  ASSERT_FALSE(verdict.clean());
  EXPECT_EQ(verdict.violations()[0].Signature(), "F-07 wrongly accepted");
}

}  // namespace
}  // namespace wsfuzz
