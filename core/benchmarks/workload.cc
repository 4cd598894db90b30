#include "workload.h"

#include <random>
#include <span>
#include <string_view>
#include <utility>

#include "wsfuzz/core/frame_encoder.h"
#include "wsfuzz/core/zlib_codec.h"

namespace wsfuzz::bench {
namespace {

using Direction = Workload::Direction;
// Seeded by default, so that every run has the same bytes.
using Random = std::mt19937;

constexpr size_t kKiB = 1024;
constexpr size_t kWireSize = 256 * kKiB;

enum class Content { kBinary, kAscii, kJapanese };

struct Recipe {
  const char* name;
  Content content;
  size_t size;
  size_t fragment_size = SIZE_MAX;
  size_t empty_fragments = 0;  // After the first fragment.
  size_t read_size = kReadSize;
  Direction direction = Direction::kReceive;
};

constexpr Recipe kRecipes[] = {
    {"binary-16", Content::kBinary, 16},
    {"ascii-125", Content::kAscii, 125},
    {"ascii-1k", Content::kAscii, kKiB},
    {"binary-16k", Content::kBinary, 16 * kKiB},
    {"japanese-16k", Content::kJapanese, 16 * kKiB},
    {"fragmented-64k", Content::kAscii, 64 * kKiB, kKiB},
    {.name = "send-ascii-125",
     .content = Content::kAscii,
     .size = 125,
     .direction = Direction::kSend},
    {.name = "send-binary-16k",
     .content = Content::kBinary,
     .size = 16 * kKiB,
     .direction = Direction::kSend},
    // In each pair the rates are equal if time is linear in the input.
    {.name = "1-byte-reads-1k",
     .content = Content::kAscii,
     .size = kKiB,
     .read_size = 1},
    {.name = "1-byte-reads-64k",
     .content = Content::kAscii,
     .size = 64 * kKiB,
     .read_size = 1},
    {"empty-fragments-1k", Content::kAscii, 16, 8, kKiB},
    {"empty-fragments-32k", Content::kAscii, 16, 8, 32 * kKiB},
};

// With the fields that a browser sends. The key is that of RFC 6455, 1.3.
constexpr std::string_view kBrowserRequest =
    "GET /rooms/42?since=1700000000 HTTP/1.1\r\n"
    "Host: chat.example.com\r\n"
    "Connection: Upgrade\r\n"
    "Pragma: no-cache\r\n"
    "Cache-Control: no-cache\r\n"
    "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 "
    "(KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36\r\n"
    "Upgrade: websocket\r\n"
    "Origin: https://chat.example.com\r\n"
    "Sec-WebSocket-Version: 13\r\n"
    "Accept-Encoding: gzip, deflate, br\r\n"
    "Accept-Language: en-US,en;q=0.9\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    "Sec-WebSocket-Extensions: permessage-deflate; client_max_window_bits\r\n"
    "\r\n";
constexpr std::string_view kAcceptLine =
    "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n";
// The harness fills in the accept value, which must come last.
constexpr std::string_view kServerResponse =
    "HTTP/1.1 101 Switching Protocols\r\n"
    "Server: example\r\n"
    "Date: Tue, 14 Nov 2023 22:13:20 GMT\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Accept: ............................\r\n\r\n";

// Each read is one whole head.
Workload Handshakes(const char* name, Direction direction,
                    std::string_view head, std::string_view answer_line) {
  Workload workload = {.name = name,
                       .direction = direction,
                       .message = std::string(answer_line),
                       .count = 256,
                       .read_size = head.size()};
  for (size_t i = 0; i < workload.count; ++i) {
    workload.wire.insert(workload.wire.end(), head.begin(), head.end());
  }
  return workload;
}

std::string MakeMessage(Content content, size_t size, Random& random) {
  std::string message;
  while (content == Content::kJapanese && message.size() + 3 <= size) {
    // Kana and kanji.
    const auto scalar = random() % 2 == 0 ? 0x3041 + random() % 0xB6
                                          : 0x4E00 + random() % 0x5000;
    message += static_cast<char>(0xE0 | scalar >> 12);
    message += static_cast<char>(0x80 | (scalar >> 6 & 0x3F));
    message += static_cast<char>(0x80 | (scalar & 0x3F));
  }
  while (message.size() < size) {
    message += static_cast<char>(
        content == Content::kBinary ? random() : ' ' + random() % 95);
  }
  return message;
}

void AppendFrame(core::Opcode opcode, bool fin, std::string_view payload,
                 Random& random, Workload& workload) {
  const auto key = static_cast<uint32_t>(random());
  const core::FrameHeader header = {
      .opcode = opcode,
      .fin = fin,
      .masked = workload.direction == Direction::kReceive,
      .key = core::MaskKey(reinterpret_cast<const uint8_t*>(&key)),
      .length = payload.size()};
  std::vector<uint8_t>& wire = workload.wire;
  const size_t start = wire.size();
  wire.resize(start + core::kMaxHeaderSize + payload.size());
  wire.resize(start + core::EncodeFrame(
                          core::Kernels(), header,
                          {reinterpret_cast<const uint8_t*>(payload.data()),
                           payload.size()},
                          std::span(wire).subspan(start)));
}

void AppendMessage(const Recipe& recipe, Random& random, Workload& workload) {
  auto opcode = workload.is_text ? core::Opcode::kText : core::Opcode::kBinary;
  size_t empty_fragments = recipe.empty_fragments;
  for (std::string_view rest = workload.message; !rest.empty();) {
    const std::string_view fragment = rest.substr(0, recipe.fragment_size);
    rest.remove_prefix(fragment.size());
    AppendFrame(opcode, rest.empty(), fragment, random, workload);
    opcode = core::Opcode::kContinuation;
    for (; empty_fragments > 0; --empty_fragments) {
      AppendFrame(opcode, false, "", random, workload);
    }
  }
  ++workload.count;
}

// Records as a market feed might send them, cut off at `size`.
std::string MakeJson(size_t size, Random& random) {
  constexpr const char* kSides[] = {"buy", "sell", "cancel", "amend"};
  std::string text;
  while (text.size() < size) {
    text += R"({"type":"order","id":)" + std::to_string(random() % 1000000);
    text += R"(,"side":")" + std::string(kSides[random() % 4]);
    text += R"(","price":)" + std::to_string(random() % 5000);
    text += R"(,"quantity":)" + std::to_string(random() % 100) + "},";
  }
  return text.substr(0, size);
}

// One stream at zlib's defaults. Its start refers to nothing earlier, so a
// connection can take it again and again.
Workload Compressed(const char* name, size_t size) {
  Random random;
  Workload workload = {.name = name,
                       .direction = Direction::kReceive,
                       .is_text = true,
                       .message = std::string(size, ' '),
                       .read_size = kReadSize};
  std::vector<uint8_t> memory(core::ZlibDeflater::MemorySize());
  std::vector<uint8_t> room(core::MaxDeflatedSize(size));
  core::ZlibDeflater deflater(memory);
  deflater.Restart(15);
  for (; workload.wire.size() < kWireSize; ++workload.count) {
    const std::string& text =
        workload.inflated.emplace_back(MakeJson(size, random));
    const size_t length = deflater.Deflate(
        {reinterpret_cast<const uint8_t*>(text.data()), size}, room);
    const std::string_view payload =
        workload.deflated.emplace_back(room.data(), room.data() + length);
    const size_t start = workload.wire.size();
    AppendFrame(core::Opcode::kText, true, payload.substr(0, length - 4),
                random, workload);
    workload.wire[start] |= 0x40;  // RSV1
  }
  return workload;
}

}  // namespace

std::vector<Workload> AllWorkloads() {
  std::vector<Workload> workloads;
  for (const Recipe& recipe : kRecipes) {
    Random random;
    Workload workload = {
        .name = recipe.name,
        .direction = recipe.direction,
        .is_text = recipe.content != Content::kBinary,
        .message = MakeMessage(recipe.content, recipe.size, random),
        .read_size = recipe.read_size};
    const size_t wire_size = recipe.read_size == 1 ? 64 * kKiB : kWireSize;
    while (workload.wire.size() < wire_size) {
      AppendMessage(recipe, random, workload);
    }
    workloads.push_back(std::move(workload));
  }
  workloads.push_back(Compressed("deflate-125", 125));
  workloads.push_back(Compressed("deflate-1k", kKiB));
  workloads.push_back(Compressed("deflate-64k", 64 * kKiB));
  workloads.push_back(Handshakes("handshake-server", Direction::kAccept,
                                 kBrowserRequest, kAcceptLine));
  workloads.push_back(
      Handshakes("handshake-client", Direction::kConnect, kServerResponse, ""));
  return workloads;
}

}  // namespace wsfuzz::bench
