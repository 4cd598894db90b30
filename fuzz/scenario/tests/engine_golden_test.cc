// These tests freeze the engine form. Stored corpora mean what they say, so a
// row may be added but never changed.

#include <gtest/gtest.h>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/tests/support.h"

namespace wsfuzz {
namespace {

struct Golden {
  std::string_view engine;
  std::string_view text;
};

// What the encoder writes.
constexpr Golden kCanonical[] = {
    // Settings.
    {"f50b00", ""},
    {"f50b01 f50c01", "role client"},
    {"f50b02", "target pair"},
    {"f50b03 f50c01", "target decoder; role client"},
    {"f50b04", "target encoder"},
    {"f50b05", "target utf8"},
    {"f50b06", "target mask"},
    {"f50b00 f50e 01020304 05060708", "keys 01020304 05060708"},
    {"f50b00 f50f00 f5103f f51101", "room 0; align 63; kernels portable"},
    {"f50b00 f51102", "kernels avx2"},
    {"f50b00 f51103", "kernels avx512"},
    // Numbers.
    {"f50b00 f50d 00", "limit 0"},
    {"f50b00 f50d fc", "limit 252"},
    {"f50b00 f50d fd00fd", "limit 253"},
    {"f50b00 f50d fdffff", "limit 65535"},
    {"f50b00 f50d fe00010000", "limit 65536"},
    {"f50b00 f50d feffffffff", "limit 4294967295"},
    {"f50b00 f50d ff0000000100000000", "limit 4294967296"},
    {"f50b00 f50d ffffffffffffffffff", "limit 18446744073709551615"},
    // The marker, doubled wherever it stands in a body.
    {"f50b00 f50d f5f5", "limit 245"},
    {"f50b00 f500 f5f5 00 f5f5f5f5 f502", "recv f500f5f5"},
    {"f50b00 f501 f5f5", "wire opcode 5 rsv1 rsv2 rsv3"},
    // Bytes and reads.
    {"f50b00 f500", R"(wire "")"},
    {"f50b00 f500 01 f506 0203 f50704 f506 05", "wire 01 0203*4 05"},
    {"f50b00 f502 f50200 f50203 f50704", "read; read 0; read 3*4"},
    // Frames.
    {"f50b00 f50181 6869", R"(wire text "hi")"},
    {"f50b00 f50140 f501a2 f50199",
     "wire cont more rsv1; wire binary rsv2; wire ping rsv3"},
    {"f50b00 f50188 03e8 61", R"(wire close 1000 "a")"},
    {"f50b00 f50182 00 f5077e f508", "wire binary 00*126 unmasked"},
    {"f50b00 f5018a f50801020304 f50905 f50a01",
     "wire pong key 01020304 length 5 form 16"},
    {"f50b00 f50181 f50a02", "wire text form 64"},
    // Calls.
    {"f50b00 f50300 f50301 f50302", "send cont; send text; send binary"},
    {"f50b00 f50303 f50304 f50305", "send close; send ping; send pong"},
    {"f50b00 f50381 61 f50702", R"(send text more "a"*2)"},
    {"f50b00 f50303 03e8 61 f504", R"(send close 1000 "a"; eof)"},
    {"f50b01 f50c01 f50341", "role client; send text"},
    // A pair.
    {"f50b02 f503c2 f50302",
     "target pair; client send binary more; server send binary"},
    {"f50b02 f50500 f5050102 f50703",
     "target pair; server read; client read 2*3"},
};

// What only a fuzzer writes.
constexpr Golden kTolerated[] = {
    {"", ""},
    // Bytes before the first marker, which later tokens may change.
    {"8100", "wire 8100"},
    {"f5f5 01 f50702", "wire f501*2"},
    // Tags and choices wrap around.
    {"f524 f5e4", "eof; eof"},
    {"f50b0a f50c03 f51041 f51106",
     "target decoder; role client; align 1; kernels avx2"},
    {"f50181 f50a04", "wire text form 16"},
    {"f50306 f5030f f50331", "send cont; send close; send text"},
    {"f50b02 f50503", "target pair; client read"},
    // A short body is filled with zeros, and the surplus of a long one dropped.
    {"00 f5", "wire 00"},
    {"f501", "wire cont more"},
    {"f503", "send cont"},
    {"f50303 03", "send close 768"},
    {"f50d", "limit 0"},
    {"f50d fe01", "limit 16777216"},
    {"f50f fd01", "room 256"},
    {"f50d fd0001", "limit 1"},
    {"f50181 f508aa", "wire text key aa000000"},
    {"f50d 0102 f502 0304 f504 05", "limit 1; read 3; eof"},
    // Settings stand anywhere. The last counts, but keys add up.
    {"f50d01 f504 f50d02", "limit 2; eof"},
    {"f50e01020304 f50e05", "keys 01020304 05000000"},
    {"00 f50d01 f50702", "limit 1; wire 00*2"},
    // Of two like changes the last counts, and one that does not fit is lost.
    {"00 f50702 f50703", "wire 00*3"},
    {"f50181 f50801020304 f508", "wire text unmasked"},
    {"00 f50700", R"(wire "")"},
    {"f50201 f50700", "read 1"},
    {"f502 f50705", "read"},
    {"f50600 f50702 f508 f504", "eof"},
    {"00 f508 f50901 f50a01", "wire 00"},
    {"f50303 f50661", "send close"},
    {"f50384", "send ping"},
    // The target fixes the role and drops the steps that it does not play.
    {"f50c01 f50341 f50500", "send text"},
    {"f50b01 f50301", "role client; send text"},
    {"00 f50b04 f50181 f502 f504", "target encoder; wire text"},
    // Expansion stops at 256 KiB, where a frame's header counts 14 bytes.
    {"00 f507ffffffffffffffffff", "wire 00*262144"},
    {"010203 f507fe00100000", "wire 010203*87381 01"},
    {"f50182 00 f507fe00100000", "wire binary 00*262130"},
    {"00 f507fe0003ffff f50189 f50301 6162 f502 f50063 f504",
     R"(wire 00*262143; send text "a"; read; wire ""; eof)"},
};

TEST(EngineGolden, CanonicalInBothDirections) {
  for (const auto& [engine, text] : kCanonical) {
    EXPECT_EQ(DecodeEngineForm(BytesOf(engine)), ScenarioOf(text)) << engine;
    EXPECT_EQ(Hex(EncodeEngineForm(ScenarioOf(text))), Hex(BytesOf(engine)));
  }
}

TEST(EngineGolden, Tolerated) {
  for (const auto& [engine, text] : kTolerated) {
    EXPECT_EQ(DecodeEngineForm(BytesOf(engine)), ScenarioOf(text)) << engine;
  }
}

TEST(EngineGolden, ReservedTagsAreSkippedWithTheirBodies) {
  for (uint8_t tag = 18; tag < 32; ++tag) {
    const Bytes input = {0x61, 0xf5, tag, 1, 0xf5, 0xf5, 2, 0xf5, 0x07, 3};
    EXPECT_EQ(DecodeEngineForm(input), ScenarioOf("wire 61*3")) << int{tag};
  }
}

TEST(EngineGolden, TheCallersTargetOverridesTheInputs) {
  EXPECT_EQ(DecodeEngineForm(BytesOf("f50b04 f50181 f504"), Target::kClient),
            ScenarioOf("role client; wire text; eof"));
}

TEST(EngineGolden, DefaultsThatAnInputLeavesUnsaid) {
  const Settings settings = DecodeEngineForm({}).settings;
  std::string keys;
  for (const Key& key : settings.keys_in_use()) keys += Hex(key);
  EXPECT_EQ(keys, "37fa213da108c65e009bff74");
  EXPECT_EQ(settings.limit, 16777216U);
}

}  // namespace
}  // namespace wsfuzz
