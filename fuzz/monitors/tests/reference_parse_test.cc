#include "fuzz/monitors/reference_parse.h"

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/tests/made_trace.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

// Such as "F-07 at 1 with 1002", or nothing.
std::string FaultOf(std::string_view scenario, bool frames_only = false) {
  const Script script = Expand(ScenarioOf(scenario));
  const std::optional<Fault> fault =
      ParseRun(script, {}, frames_only).received.fault;
  if (!fault) return "";
  return Cat(Name(fault->rule), " at ", fault->offset, " with ", fault->code);
}

TEST(ReferenceParse, PlacesFramesAndMessages) {
  const Script script =
      Expand(ScenarioOf("recv text more 61*126; recv ping 70; recv cont 62; "
                        "recv binary 01 length 2"));
  const ReferenceParse parse = ParseRun(script, {});
  const Stream& stream = parse.received;
  ASSERT_EQ(stream.frames.size(), 4U);
  EXPECT_EQ(stream.frames[0].header_end(), 8U);
  EXPECT_EQ(stream.frames[1].start, 134U);
  EXPECT_EQ(stream.frames[1].end, 141U);
  EXPECT_TRUE(stream.frames[1].inside_message);
  EXPECT_EQ(AsText(stream.PayloadOf(stream.frames[1])), "p");
  EXPECT_FALSE(stream.frames[3].whole());
  EXPECT_EQ(stream.FrameAt(134), stream.frames.data());
  EXPECT_EQ(stream.FrameAt(135), &stream.frames[1]);
  EXPECT_EQ(stream.OffsetOfData(126), 148U);
  EXPECT_EQ(stream.OffsetOfData(127), 155U);

  ASSERT_EQ(stream.messages.size(), 1U);
  const Message& message = stream.messages[0];
  EXPECT_EQ(message.end, 148U);
  EXPECT_EQ(message.fragments, 2U);
  EXPECT_EQ(message.controls_between, 1U);
  EXPECT_EQ(ToBytes(stream.DataOf(message)), BytesOf("61*126 62"));
  EXPECT_FALSE(parse.end);
}

TEST(ReferenceParse, FindsTheFirstBrokenRuleAtItsByte) {
  constexpr std::pair<std::string_view, std::string_view> kRows[] = {
      // Where two rules are broken, the order of judging decides.
      {"recv opcode 3 rsv3", "F-07 at 1 with 1002"},
      {"recv opcode 11 more", "F-08 at 1 with 1002"},
      {"recv cont unmasked", "F-03 at 1 with 1002"},
      {"recv ping unmasked form 16", "M-02 at 2 with 1002"},
      {"recv close form 16 length 1", "C-02 at 2 with 1002"},
      {"limit 0; recv text 61 form 16", "F-09 at 4 with 1002"},
      {"recv text length 9223372036854775808", "F-10 at 10 with 1002"},
      {"recv close 1005 ff", "M-07 at 8 with 1002"},
      // A field is judged only once it is whole.
      {"recv 81", ""},
      {"recv 82ff 80 00*6", ""},
      {"recv 82fe 00", ""},
      {"recv opcode 8 00 length 2", ""},
      // Text is judged across fragments, and to its very end.
      {"recv text more e0; recv ping; recv cont 9f80", "M-08 at 20 with 1007"},
      {"recv text more c3; recv cont", "M-08 at 13 with 1007"},
      {"recv text more c3; recv close 1000 a9", "M-08 at 16 with 1007"},
      {"recv close 1000 c3", "M-08 at 9 with 1007"},
      {"recv binary ff; recv ping ff", ""},
      // The limit is for each message, and for data alone.
      {"limit 1; recv text 61; recv text 62; recv ping 0000", ""},
      {"limit 4294967296; recv text length 4294967297", "X-04 at 10 with 1009"},
      // Nothing is read past a Close or the transport's end.
      {"recv close; recv ff", ""},
      {"recv 81; eof; recv 00", ""}};
  for (const auto& [scenario, fault] : kRows) {
    EXPECT_EQ(FaultOf(scenario), fault) << scenario;
  }
}

TEST(ReferenceParse, KnowsTheValidCloseCodes) {
  std::string edges;
  for (uint64_t code = 1; code <= 0xffff; ++code) {
    if (IsValidCloseCode(code) != IsValidCloseCode(code - 1)) {
      edges += Cat(code, " ");
    }
  }
  EXPECT_EQ(edges, "1000 1004 1007 1015 3000 5000 ");
}

TEST(ReferenceParse, ADecodersKnowsNothingOfMessagesOrClose) {
  EXPECT_EQ(FaultOf("limit 0; recv cont ff; recv text more ff; recv text;"
                    "recv close 0; recv c1",
                    /*frames_only=*/true),
            "F-07 at 29 with 1002");
}

TEST(ReferenceParse, SaysWhyEachCallMustBeRefused) {
  constexpr std::pair<std::string_view, std::string_view> kLastCalls[] = {
      {"send ping 00*125", ""},
      {"send pong 00*126", "a control payload is above 125 bytes"},
      {"send close 1000 61*124", "a control payload is above 125 bytes"},
      {"send close 1006", "the close code may not be sent"},
      {"send close 1000 c3", "the close reason is not UTF-8"},
      {"send text more; send binary", "an outgoing message is unfinished"},
      {"send text; send cont", "there is no outgoing message to continue"},
      {"send text more c3; send cont 61", "the text is not UTF-8"},
      {"send text more c3; send cont", "the text ends inside a character"},
      {"send text more c3; send cont 61; send cont a9", ""},
      {"send binary more; send cont ff", ""},
      {"send text more; send close", ""},
      {"send close 0; send text", ""},
      {"send close; send pong", "the connection is closing"},
      {"recv close; send text", "the connection is closed"},
      {"recv c1; send text", "the connection is closed"},
      {"eof; send text", "the connection is closed"},
      {"wire close; read 5; send text", ""}};
  for (const auto& [scenario, refusal] : kLastCalls) {
    const Script script = Expand(ScenarioOf(scenario));
    EXPECT_EQ(ParseRun(script, {}).requests.back().refusal, refusal)
        << scenario;
  }
}

TEST(ReferenceParse, DatesSentFramesByTheirFirstAndLastByte) {
  const Script script;
  const ReferenceParse parse = ParseRun(
      script,
      MakeTrace(script,
                "byte 1 sent 8a00 89; byte 2 sent 0161; byte 3 sent 81"));
  ASSERT_EQ(parse.sent_frames.size(), 2U);
  EXPECT_EQ(parse.sent_frames[1].began, Moment{1});
  EXPECT_EQ(parse.sent_frames[1].at, Moment{2});
  EXPECT_EQ(AsText(parse.sent_frames[1].payload), "a");
  EXPECT_EQ(parse.sent_broken, Moment{3});
}

}  // namespace
}  // namespace wsfuzz
