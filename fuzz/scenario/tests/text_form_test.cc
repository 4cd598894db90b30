#include "fuzz/scenario/text_form.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

// "line: cause", or nothing if the text is fine.
std::string MistakeIn(std::string_view text) {
  const auto result = ReadTextForm(text);
  const auto* mistake = std::get_if<TextMistake>(&result);
  return mistake ? Cat(mistake->line, ": ", mistake->cause) : "";
}

Data Text(std::string_view text, uint64_t count = 1) {
  return Data(AsBytes(text), count);
}

TEST(TextReader, EmptyTextGivesTheDefaults) {
  const Scenario scenario = ScenarioOf("");
  EXPECT_EQ(scenario, Scenario{});
  EXPECT_EQ(scenario.settings.role, Role::kServer);
  EXPECT_EQ(scenario.settings.limit, 16777216U);
}

TEST(TextReader, ReadsEverySetting) {
  const Settings expected{.target = Target::kDecoder,
                          .role = Role::kClient,
                          .limit = UINT64_MAX,
                          .keys = {{1, 2, 3, 4}, {0xaa, 0xbb, 0xcc, 0xdd}},
                          .room = 0,
                          .alignment = 63,
                          .kernels = KernelPath::kAvx512};
  EXPECT_EQ(
      ScenarioOf("role client; target decoder; limit 18446744073709551615;"
                 "keys 01020304 aabbccdd; room 0; align 63; kernels avx512"),
      Scenario{expected});
}

TEST(TextReader, RoleAndTargetImplyEachOther) {
  const Scenario client{{.target = Target::kClient, .role = Role::kClient},
                        {Send{.side = Role::kClient}}};
  EXPECT_EQ(ScenarioOf("role client; send text"), client);
  EXPECT_EQ(ScenarioOf("target client; send text"), client);
}

TEST(TextReader, ReadsEveryStep) {
  const std::pair<std::string_view, Step> cases[] = {
      {R"(wire "")", WireBytes{}},
      {R"(wire 61 6263"d")", WireBytes{Text("abcd")}},
      {R"(wire "\"\\ # *")", WireBytes{Text("\"\\ # *")}},
      {"wire \"\u20ac\"", WireBytes{Text("\xe2\x82\xac")}},
      {"wire 6162*3", WireBytes{Text("ab", 3)}},
      {R"(wire "ab" * 3 00*0)", WireBytes{Text("ab", 3)}},
      {"wire text", WireFrame{}},
      {"wire binary 61",
       WireFrame{.opcode = Opcode::kBinary, .data = Text("a")}},
      {"wire cont more",
       WireFrame{.opcode = Opcode::kContinuation, .fin = false}},
      {"wire ping rsv1", WireFrame{.opcode = Opcode::kPing, .rsv = 4}},
      {"wire pong rsv2 rsv3", WireFrame{.opcode = Opcode::kPong, .rsv = 3}},
      {"wire close", WireFrame{.opcode = Opcode::kClose}},
      {"wire close 1000 21",
       WireFrame{.opcode = Opcode::kClose, .data = Text("\x03\xe8!")}},
      {"wire opcode 8 61",
       WireFrame{.opcode = Opcode::kClose, .data = Text("a")}},
      {"wire opcode 15", WireFrame{.opcode = Opcode{15}}},
      {"wire text 61 key 01020304 62",
       WireFrame{.key = Key{1, 2, 3, 4}, .data = Text("ab")}},
      {"wire text unmasked", WireFrame{.unmasked = true}},
      {"wire text length 9 form 16",
       WireFrame{.form = LengthForm::k16Bit, .length = 9}},
      {"wire text form 64", WireFrame{.form = LengthForm::k64Bit}},
      {"wire text form 7", WireFrame{}},
      {"read", Read{}},
      {"read 0", Read{.size = 0}},
      {"read 3*4", Read{.size = 3, .count = 4}},
      {"send text more 61", Send{.fin = false, .data = Text("a")}},
      {"send binary", Send{.opcode = Opcode::kBinary}},
      {"send cont", Send{.opcode = Opcode::kContinuation}},
      {"send ping 61*126",
       Send{.opcode = Opcode::kPing, .data = Text("a", 126)}},
      {"send pong", Send{.opcode = Opcode::kPong}},
      {"send close", Send{.opcode = Opcode::kClose}},
      {"send close 1005 61",
       Send{.opcode = Opcode::kClose, .code = 1005, .data = Text("a")}},
      {"eof", EndOfTransport{}}};
  for (const auto& [text, step] : cases) {
    EXPECT_EQ(ScenarioOf(text), Scenario{.steps = {step}}) << text;
  }
}

TEST(TextReader, RecvIsWireAndRead) {
  EXPECT_EQ(ScenarioOf("recv 00; recv ping"),
            ScenarioOf("wire 00; read; wire ping; read"));
}

TEST(TextReader, ReadsThePairsSteps) {
  const Scenario expected{
      {.target = Target::kPair},
      {Send{.side = Role::kClient}, Send{.side = Role::kServer},
       Pass{Role::kServer}, Pass{Role::kClient, {.size = 2, .count = 3}}}};
  EXPECT_EQ(ScenarioOf("target pair; client send text; server send text;"
                       "server read; client read 2*3"),
            expected);
}

TEST(TextReader, LayoutAndCaseChangeNothing) {
  const Scenario plain = ScenarioOf("role client\nrecv text more ab \"Cd\"\n");
  for (const std::string_view text :
       {"role client\r\nrecv text more ab \"Cd\"\r\n",
        "role client\rrecv text more ab \"Cd\"",
        "\ufeffrole client\nrecv text more ab \"Cd\"",
        "ROLE Client\nRecv TEXT MORE AB \"Cd\"",
        "\n \t\n\trole\tclient \n\nrecv  text\tmore ab\"Cd\"\t",
        "# \"\nrole client# x\nrecv text more ab \"Cd\" # \xff"}) {
    EXPECT_EQ(ScenarioOf(text), plain) << text;
  }
}

TEST(TextReader, NamesEachMistakeWithItsLine) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"\n# x\r\n\r\nfoo", "4: expected a setting or a step (target, role, "},
      {"role peer", R"(1: expected a role (server, client), found "peer")"},
      {"role",
       "1: expected a role (server, client), found the end of the line"},
      {"target core", "1: expected a target (server, client, pair, "},
      {"kernels neon", "1: expected a path (best, portable, avx2, avx512)"},
      {"role server client", "1: expected the end of the line"},
      {"eof 1", "1: expected the end of the line"},
      {"limit 1\nlimit 1", "2: `limit` is given twice"},
      {"eof\nroom 1", "2: `room` must come before the first step"},
      {"role client\ntarget server", "2: the role and the target disagree"},
      {"target client\nrole server", "2: the role and the target disagree"},
      {"limit -1", "1: expected a limit from 0 to 18446744073709551615"},
      {"limit 1k", "1: expected a limit"},
      {"limit 18446744073709551616", "1: expected a limit"},
      {"align 64", "1: expected an offset from 0 to 63"},
      {"keys", "1: expected a mask key of 8 hex digits"},
      {"keys 01020304 010203", "1: expected a mask key"},
      {"recv", "1: expected a frame or data"},
      {"recv 123", R"(1: odd number of hex digits in "123")"},
      {"recv 0x81", "1: expected hex without 0x"},
      {"recv hello",
       R"(1: expected hex or a string in "quotes", found "hello")"},
      {"recv *2", R"(1: expected hex or a string in "quotes", found "*")"},
      {"recv 00*", "1: expected a repeat count"},
      {"recv 00*2*2", "1: expected hex or a string"},
      {"recv \"a\nb\"", "1: the string lacks its closing quote"},
      {R"(recv "a\")", "1: the string lacks its closing quote"},
      {R"(recv "a\)", "1: the string lacks its closing quote"},
      {R"(recv "\n")", "1: unknown escape"},
      {"recv \"\xe9\"", "1: the string is not UTF-8"},
      {"recv opcode 16", "1: expected an opcode from 0 to 15"},
      {"recv close 03e8", "1: expected a close code from 0 to 65535"},
      {"recv text form 32", "1: expected a length form (7, 16, 64)"},
      {"recv text length", "1: expected a length"},
      {"recv text unmasked key 00000000", "1: an unmasked frame has no key"},
      {"read 1*0", "1: a read is made at least once"},
      {"read all", "1: expected a size"},
      {"send 00", "1: expected a kind of frame"},
      {"send ping more", "1: only text, binary and cont are sent with `more`"},
      {"send close 65536", "1: expected a close code"},
      {R"(send close "bye")",
       "1: expected a close code from 0 to 65535 in plain digits, found a "
       "quoted string"},
      {"client read", "1: only the steps of `target pair` name a side"},
      {"target pair\nsend text", "2: a pair's steps begin with `client` or"},
      {"target pair\nserver eof", "2: expected send or read"},
      {"target decoder\neof", "2: target decoder does not play such a step"},
      {"target encoder\nwire 00", "2: target encoder does not play"},
      {"target utf8\nrecv text", "2: target utf8 does not play"},
      {"\xff\xfer", "1: the file is UTF-16"},
      {"\xfe\xff", "1: the file is UTF-16"}};
  for (const auto& [text, start] : kCases) {
    EXPECT_EQ(MistakeIn(text).substr(0, start.size()), start) << text;
  }
}

TEST(TextReader, NamesCharactersThatAreHardToSee) {
  constexpr std::pair<std::string_view, std::string_view> kCases[] = {
      {"recv \u201ca\u201d", "a typographic quote"},
      {"recv\u00a000", "a no-break space"},
      {"eof\u200b", "a zero-width space"},
      {"eof\n\ufeffeof", "a byte order mark inside the file"},
      {"\x1b[2J", "a word that is not plain ASCII, in hex 1b5b324a"}};
  for (const auto& [text, name] : kCases) {
    EXPECT_NE(MistakeIn(text).find(Cat("found ", name)), std::string::npos)
        << MistakeIn(text);
  }
}

TEST(TextReader, BoundsTheExpansionWithoutMakingIt) {
  const std::string cause =
      ": this line takes the scenario past 64 MiB of expanded data";
  EXPECT_EQ(MistakeIn("recv 00*67108863\nsend binary 00"), "");
  EXPECT_EQ(MistakeIn("recv 00*67108863\nsend binary 0000\neof"), "2" + cause);
  EXPECT_EQ(MistakeIn("recv 00*67108864\nrecv ping"), "2" + cause);
  // No memory would hold these, and their sizes wrap to 0 in 64 bits.
  EXPECT_EQ(MistakeIn("recv 0000*9223372036854775808"), "1" + cause);
  EXPECT_EQ(MistakeIn("recv 00*18446744073709551615 00"), "1" + cause);
  EXPECT_EQ(MistakeIn("recv binary 00*18446744073709551602"), "1" + cause);
}

TEST(TextReader, DamagedTextGivesAMistakeOrAScenarioThatCanBeWritten) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    std::string text = WriteTextForm(ArbitraryScenario(random));
    const Bytes damage = AwkwardBytes(random, 2);
    const size_t at = random.Below(text.size());
    text.replace(at, random.Below(3), AsText(damage));
    const auto result = ReadTextForm(text);
    if (const auto* scenario = std::get_if<Scenario>(&result)) {
      ASSERT_EQ(ScenarioOf(WriteTextForm(*scenario)), *scenario) << text;
    } else {
      ASSERT_NE(std::get<TextMistake>(result).cause, "") << text;
    }
  }
}

TEST(TextWriter, WritesWhatAPersonWould) {
  for (const std::string_view text : {R"(role client
limit 10
keys 01020304
room 2
align 1
kernels avx2
recv text more rsv1 "a\"" key 00000000 length 3 form 16
wire 00ff "words" 00*3 "ab"*2
read 1*2
recv close 1000 "bye" unmasked
recv opcode 8 03
recv ""
send close 1001 "x"
eof
)",
                                      R"(target pair
client send binary more 00
server read 3
)"}) {
    EXPECT_EQ(WriteTextForm(ScenarioOf(text)), text);
  }
}

TEST(TextWriter, ReadsBackAndIsPrintable) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    Random random(seed);
    const Scenario scenario = ArbitraryScenario(random);
    const std::string text = WriteTextForm(scenario);
    ASSERT_EQ(MistakeIn(text), "") << text;
    ASSERT_EQ(std::get<Scenario>(ReadTextForm(text)), scenario);
    ASSERT_TRUE(
        std::all_of(text.begin(), text.end(),
                    [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }))
        << "seed " << seed;
  }
}

}  // namespace
}  // namespace wsfuzz
