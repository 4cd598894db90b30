#include "deflate_support.h"

#include <algorithm>
#include <span>

#include "gtest/gtest.h"

namespace wsfuzz::core {

BitStream& BitStream::Number(unsigned value, unsigned bits) {
  for (unsigned i = 0; i < bits; ++i, ++used_) {
    if (used_ == 8) {
      bytes_ += '\0';
      used_ = 0;
    }
    const unsigned bit = (value >> i & 1) << used_;
    bytes_.back() =
        static_cast<char>(static_cast<uint8_t>(bytes_.back()) | bit);
  }
  return *this;
}

BitStream& BitStream::Code(unsigned code, unsigned bits) {
  while (bits-- > 0) Number(code >> bits, 1);
  return *this;
}

BitStream& BitStream::Pad(bool bit) { return Number(bit ? 255 : 0, 8 - used_); }

BitStream& BitStream::Stored(std::string_view data, bool final) {
  const auto size = static_cast<unsigned>(data.size());
  Number(final ? 1 : 0, 3).Pad().Number(size, 16).Number(~size, 16);
  bytes_ += data;
  return *this;
}

// The symbols 0 to 12 get codes of four bits, and the other six of five.
BitStream& BitStream::DynamicCounts(unsigned literals, unsigned distances) {
  Number(4, 3).Number(literals - 257, 5).Number(distances - 1, 5).Number(15, 4);
  for (const int symbol :
       {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}) {
    Number(symbol <= 12 ? 4 : 5, 3);
  }
  return *this;
}

BitStream& BitStream::LengthSymbol(unsigned symbol) {
  return symbol <= 12 ? Code(symbol, 4) : Code(13 + symbol, 5);
}

BitStream& BitStream::Dynamic(const Lengths& literals,
                              const Lengths& distances) {
  const auto put = [&](const Lengths& lengths, unsigned count) {
    for (unsigned symbol = 0; symbol < count; ++symbol) {
      LengthSymbol(lengths.contains(symbol) ? lengths.at(symbol) : 0);
    }
  };
  DynamicCounts(286, 30);
  put(literals, 286);
  put(distances, 30);
  return *this;
}

BitStream& BitStream::Symbol(unsigned symbol) {
  if (symbol < 144) return Code(0x30 + symbol, 8);
  if (symbol < 256) return Code(0x190 + symbol - 144, 9);
  if (symbol < 280) return Code(symbol - 256, 7);
  return Code(0xC0 + symbol - 280, 8);
}

BitStream& BitStream::Literals(std::string_view text) {
  for (const char c : text) Symbol(static_cast<uint8_t>(c));
  return *this;
}

BitStream& BitStream::Match3(unsigned distance) {
  const unsigned back = distance - 1;
  unsigned extra = 0;
  while (back >> extra > 3) ++extra;
  return Symbol(257).Code(2 * extra + (back >> extra), 5).Number(back, extra);
}

DeflateApplication::DeflateApplication(Role role, const DeflateSetup& setup)
    : inflater_memory_(ZlibInflater::kMemorySize),
      deflater_memory_(ZlibDeflater::MemorySize(setup.zlib)),
      inflater_(inflater_memory_),
      deflater_(deflater_memory_, setup.zlib),
      connection_(role == Role::kServer
                      ? Connection::Server({setup.limit})
                      : Connection::Client({NextKey, this}, {setup.limit}),
                  setup.agreed, inflater_, deflater_) {}

MaskKey DeflateApplication::NextKey(void* context) {
  ++static_cast<DeflateApplication*>(context)->keys_used_;
  return MaskKey(View(kRfcKey).data());
}

void DeflateApplication::Receive(std::string_view read, size_t piece_size) {
  std::vector<uint8_t> buffer(read.begin(), read.end());
  std::vector<uint8_t> inflated(piece_size);
  for (std::span<uint8_t> input = buffer; !input.empty();) {
    Event event = connection_.Receive(input, {}, inflated);
    if (event.type == EventType::kNeedRoom) {
      ASSERT_EQ(event.consumed + event.written, 0U);
      ASSERT_NE(connection_.state(), State::kClosed);
      std::vector<uint8_t> output(event.room_needed);
      event = connection_.Receive(input, output, inflated);
      ASSERT_EQ(event.written, output.size());
      replies_ += Copy(output);
    }
    ASSERT_GT(event.consumed + event.payload.size(), 0U);
    input = input.subspan(event.consumed);
    // What is left must be unchanged. All of it would take quadratic time.
    const size_t checked = std::min<size_t>(input.size(), 128);
    ASSERT_EQ(Copy(input.first(checked)),
              read.substr(read.size() - input.size(), checked));
    received_ += event.consumed;
    Record(event);
  }
}

void DeflateApplication::Record(const Event& event) {
  const bool is_text = event.type == EventType::kText;
  if (is_text || event.type == EventType::kBinary) {
    unfinished_ += Copy(event.payload);
    if (!event.ends_message) return;
    log_ += (is_text ? "text " : "binary ") + unfinished_ + "; ";
    unfinished_.clear();
  } else if (event.type == EventType::kPing) {
    log_ += "ping " + Copy(event.payload) + "; ";
  } else if (event.type == EventType::kFail) {
    log_ += RuleId(event.rule) + (" " + std::to_string(event.code)) +
            " after '" + unfinished_ + "'; ";
  } else {
    return;
  }
  logged_at_ = received_;
}

Bytes DeflateApplication::Send(Opcode opcode, std::string_view payload, Fin fin,
                               Compress compress) {
  const auto send = [&](std::span<uint8_t> output) {
    return connection_.Send(opcode, View(payload), output, fin, compress);
  };
  const SendResult asked = send({});
  if (asked.status != SendStatus::kNeedRoom) return "";
  std::vector<uint8_t> output(asked.room_needed, '?');
  EXPECT_EQ(send(std::span(output).subspan(1)).status, SendStatus::kNeedRoom);
  EXPECT_TRUE(Copy(output) == Bytes(output.size(), '?'));
  const SendResult result = send(output);
  EXPECT_EQ(result.status, SendStatus::kSent);
  return Copy({output.data(), result.written});
}

}  // namespace wsfuzz::core
