// The decoder, the encoder and the assembler, each on its own.

#include <gtest/gtest.h>

#include "support.h"
#include "wsfuzz/core/frame_decoder.h"
#include "wsfuzz/core/frame_encoder.h"

namespace wsfuzz::core {
namespace {

// Headers as "<opcode:length>", then payload, "." at a frame's end, and rules.
std::string Decode(Role role, const Bytes& stream, size_t read_size) {
  FrameDecoder decoder(role);
  std::string log;
  for (size_t at = 0; at < stream.size();) {
    const Bytes read = stream.substr(at, read_size);
    std::vector<uint8_t> input(read.begin(), read.end());
    const DecodeStep step = decoder.Decode(input);
    if (step.consumed == 0) return "stalled";
    at += step.consumed;
    if (step.type == DecodeStep::Type::kHeader) {
      log += "<" + std::to_string(static_cast<int>(decoder.header().opcode)) +
             ":" + std::to_string(decoder.header().length) + ">";
    }
    log +=
        Copy(step.payload) + (step.ends_frame ? "." : "") + RuleId(step.rule);
  }
  return log;
}

TEST(FrameDecoderTest, KnowsNothingOfMessagesOrCloseAndStopsAtAFailure) {
  for (const Role role : kRoles) {
    const Bytes stream = Frame(role, 0x80, "hello") + Frame(role, 0x88, "") +
                         Frame(role, 0x01, "\xff") + Frame(role, 0x01, "") +
                         Frame(role, 0x09, "") + Frame(role, 0x81, "a");
    for (size_t read_size = 1; read_size <= stream.size(); ++read_size) {
      EXPECT_EQ(Decode(role, stream, read_size),
                "<0:5>hello.<8:0>.<1:1>\xff.<1:0>.C-03");
    }
  }
}

TEST(FrameEncoderTest, HeadersDecodeToThemselves) {
  const std::pair<uint64_t, size_t> forms[] = {
      {0, 0},          {125, 0},   {126, 2},
      {65535, 2},      {65536, 8}, {uint64_t{1} << 32, 8},
      {kMaxPayload, 8}};
  for (const Role to : kRoles) {
    for (const auto& [length, length_size] : forms) {
      FrameHeader header = {.opcode = Opcode::kBinary,
                            .fin = false,
                            .masked = to == Role::kServer,
                            .length = length};
      if (header.masked) header.key = MaskKey(View(kRfcKey).data());
      std::vector<uint8_t> wire(HeaderSize(header));
      EXPECT_EQ(EncodeHeader(header, wire), wire.size());
      EXPECT_EQ(Copy(wire), Header(to, 0x02, length, length_size));

      FrameDecoder decoder(to);
      EXPECT_EQ(decoder.Decode(wire).consumed, wire.size());
      EXPECT_TRUE(decoder.header() == header) << length;
    }
  }
}

TEST(FrameEncoderTest, MasksAtEverySizeOnEveryPath) {
  const Bytes data = Random(1).Binary(400);
  for (const KernelPath path : AvailablePaths()) {
    for (size_t size = 0; size <= data.size(); ++size) {
      const Bytes expected = Frame(Role::kServer, 0x82, data.substr(0, size));
      const FrameHeader header = {.opcode = Opcode::kBinary,
                                  .masked = true,
                                  .key = MaskKey(View(kRfcKey).data()),
                                  .length = size};
      std::vector<uint8_t> wire(expected.size());
      ASSERT_EQ(
          EncodeFrame(Kernels(path), header, View(data).first(size), wire),
          wire.size());
      ASSERT_EQ(Copy(wire), expected);
    }
  }
}

TEST(FrameEncoderTest, RefusalLeavesTheOutputAlone) {
  std::vector<uint8_t> output(20, 'x');
  const std::span<uint8_t> room = output;
  EXPECT_EQ(EncodeHeader({.length = kMaxPayload + 1}, room), 0U);
  EXPECT_EQ(EncodeHeader({.length = 126}, room.first(3)), 0U);
  EXPECT_EQ(EncodeFrame(Kernels(), {.length = 2}, View("abc"), room), 0U);
  for (size_t size = 0; size < 5; ++size) {
    EXPECT_EQ(
        EncodeFrame(Kernels(), {.length = 3}, View("abc"), room.first(size)),
        0U);
  }
  EXPECT_EQ(Copy(output), Bytes(20, 'x'));
}

Event Piece(std::string_view payload, bool ends_message) {
  return {.type = EventType::kBinary,
          .ends_message = ends_message,
          .payload = View(payload)};
}

TEST(MessageAssemblerTest, OnePieceIsNotCopied) {
  uint8_t buffer[4];
  const Event piece = Piece("abcd", true);
  EXPECT_EQ(MessageAssembler(buffer).Add(piece).message.data(),
            piece.payload.data());
}

TEST(MessageAssemblerTest, DropsWhatDoesNotFitAndGoesOn) {
  using Status = Assembly::Status;
  std::vector<uint8_t> buffer(4);
  MessageAssembler assembler(buffer);
  EXPECT_EQ(assembler.Add(Piece("abcde", true)).status, Status::kDropped);
  EXPECT_EQ(assembler.Add(Piece("abc", false)).status, Status::kIncomplete);
  EXPECT_EQ(assembler.Add(Piece("de", false)).status, Status::kIncomplete);
  EXPECT_EQ(assembler.Add(Piece("f", true)).status, Status::kDropped);
  EXPECT_EQ(assembler.Add(Piece("gh", false)).status, Status::kIncomplete);
  EXPECT_EQ(Copy(assembler.Add(Piece("ij", true)).message), "ghij");
}

}  // namespace
}  // namespace wsfuzz::core
