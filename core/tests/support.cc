#include "support.h"

#include <gtest/gtest.h>

namespace wsfuzz::core {
namespace {

constexpr size_t kLargestMessage = 70000;

Bytes BigEndian(uint64_t value, size_t size) {
  Bytes bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

}  // namespace

Bytes Hex(std::string_view digits) {
  Bytes bytes;
  for (size_t at = 0; at < digits.size(); ++at) {
    if (digits[at] == ' ') continue;
    const std::string pair(digits.substr(at++, 2));
    bytes += static_cast<char>(std::stoi(pair, nullptr, 16));
  }
  return bytes;
}

std::span<const uint8_t> View(std::string_view bytes) {
  return {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
}

Bytes Copy(std::span<const uint8_t> bytes) {
  return Bytes(std::string_view(reinterpret_cast<const char*>(bytes.data()),
                                bytes.size()));
}

Bytes Header(Role to, uint8_t first_byte, uint64_t length, size_t length_size,
             std::string_view key) {
  const uint64_t field = length_size == 0   ? length
                         : length_size == 2 ? 126
                                            : 127;
  const bool masked = to == Role::kServer;
  return BigEndian(first_byte, 1) + BigEndian(field + (masked ? 128 : 0), 1) +
         BigEndian(length, length_size) + Bytes(masked ? key : "");
}

Bytes Frame(Role to, uint8_t first_byte, std::string_view payload,
            std::string_view key) {
  const size_t size = payload.size();
  const size_t length_size = size < 126 ? 0 : size < 65536 ? 2 : 8;
  return Header(to, first_byte, size, length_size, key) +
         (to == Role::kServer ? Masked(payload, key) : Bytes(payload));
}

Bytes Masked(std::string_view payload, std::string_view key) {
  Bytes bytes(payload);
  for (size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<char>(bytes[i] ^ key[i % 4]);
  }
  return bytes;
}

Bytes CloseBody(uint16_t code, std::string_view reason) {
  return BigEndian(code, 2) + Bytes(reason);
}

Bytes EncodeUtf8(uint32_t scalar) {
  if (scalar < 0x80) return BigEndian(scalar, 1);
  unsigned more = scalar < 0x800 ? 1 : scalar < 0x10000 ? 2 : 3;
  Bytes bytes = BigEndian((0xFF80U >> more) | (scalar >> (6 * more)), 1);
  while (more-- > 0) {
    bytes += BigEndian(0x80 | ((scalar >> (6 * more)) & 63), 1);
  }
  return bytes;
}

std::vector<KernelPath> AvailablePaths() {
  std::vector<KernelPath> paths;
  for (const KernelPath path :
       {KernelPath::kPortable, KernelPath::kAvx2, KernelPath::kAvx512}) {
    if (IsAvailable(path)) paths.push_back(path);
  }
  return paths;
}

Role PeerOf(Role role) {
  return role == Role::kServer ? Role::kClient : Role::kServer;
}

size_t Random::Below(size_t bound) {
  // Knuth's MMIX generator, whose upper half is good.
  state_ = state_ * 6364136223846793005 + 1442695040888963407;
  return static_cast<uint32_t>(state_ >> 32) % bound;
}

Bytes Random::Binary(size_t size) {
  Bytes bytes;
  while (bytes.size() < size) bytes += static_cast<char>(Below(256));
  return bytes;
}

Bytes Random::Text(size_t size) {
  constexpr uint32_t kRanges[][2] = {{0, 0x80},
                                     {0x80, 0x800},
                                     {0x800, 0xD800},
                                     {0xE000, 0x10000},
                                     {0x10000, 0x110000}};
  Bytes text;
  while (text.size() < size) {
    const auto& [low, high] = kRanges[Below(2) == 0 ? 0 : Below(5)];
    for (size_t run = Below(low == 0 ? 150 : 8); run > 0 && text.size() < size;
         --run) {
      text += EncodeUtf8(low + static_cast<uint32_t>(Below(high - low)));
    }
  }
  return text;
}

Application::Application(Role role, const Options& options)
    : connection_(role == Role::kServer
                      ? Connection::Server(options)
                      : Connection::Client({NextKey, this}, options)),
      message_buffer_(kLargestMessage),
      assembler_(message_buffer_) {}

MaskKey Application::NextKey(void* context) {
  ++static_cast<Application*>(context)->keys_used_;
  return MaskKey(View(kRfcKey).data());
}

void Application::Receive(std::string_view read) {
  std::vector<uint8_t> buffer(read.begin(), read.end());
  for (std::span<uint8_t> input = buffer; !input.empty();) {
    Event event = connection_.Receive(input, {});
    if (event.type == EventType::kNeedRoom) {
      ASSERT_EQ(event.consumed + event.written, 0U);
      std::vector<uint8_t> output(event.room_needed);
      event = connection_.Receive(input, output);
      ASSERT_EQ(event.written, output.size());
      sent_ += Copy(output);
    }
    ASSERT_GT(event.consumed, 0U);
    input = input.subspan(event.consumed);
    received_ += event.consumed;
    Record(event);
  }
}

void Application::Record(const Event& event) {
  const Bytes payload = Copy(event.payload);
  const std::string code = std::to_string(event.code);
  if (event.type == EventType::kPing) log_.push_back("ping " + payload);
  if (event.type == EventType::kPong) log_.push_back("pong " + payload);
  if (event.type == EventType::kClose) {
    log_.push_back("close " + code + " " + payload);
  }
  if (event.type == EventType::kFail) {
    log_.push_back(std::string("fail ") + RuleId(event.rule) + " " + code +
                   " at " + std::to_string(received_));
  }
  if (event.type != EventType::kText && event.type != EventType::kBinary) {
    return;
  }

  unfinished_ += payload;
  const Assembly assembly = assembler_.Add(event);
  if (assembly.status != Assembly::Status::kComplete) return;
  EXPECT_EQ(Copy(assembly.message), unfinished_);
  log_.push_back((event.type == EventType::kText ? "text " : "binary ") +
                 unfinished_);
  unfinished_.clear();
}

template <typename Call>
SendStatus Application::SendWith(Call call) {
  const SendResult first = call(std::span<uint8_t>());
  EXPECT_EQ(first.written, 0U);
  if (first.status != SendStatus::kNeedRoom) return first.status;

  std::vector<uint8_t> output(first.room_needed);
  EXPECT_EQ(call(std::span(output).subspan(1)).status, SendStatus::kNeedRoom);
  const SendResult result = call(output);
  EXPECT_EQ(result.written, output.size());
  sent_ += Copy(output);
  return result.status;
}

SendStatus Application::Send(Opcode opcode, std::string_view payload, Fin fin) {
  return SendWith([&](std::span<uint8_t> output) {
    return connection_.Send(opcode, View(payload), output, fin);
  });
}

SendStatus Application::SendClose(uint16_t code, std::string_view reason) {
  return SendWith([&](std::span<uint8_t> output) {
    return connection_.SendClose(code, View(reason), output);
  });
}

}  // namespace wsfuzz::core
