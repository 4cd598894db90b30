// An echo server and its client, joined in memory. In a real program the bytes
// that one writes and the other reads would pass through a socket.

#include <cstdint>
#include <cstdio>
#include <random>
#include <span>
#include <string_view>
#include <vector>

#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/message_assembler.h"

namespace {

namespace ws = wsfuzz::core;

using Wire = std::vector<uint8_t>;

constexpr size_t kLimit = 4096;

void Write(Wire& wire, const uint8_t* bytes, size_t size) {
  wire.insert(wire.end(), bytes, bytes + size);
}

class EchoServer {
 public:
  // Handles one read, and adds what is to be written to `wire`.
  void OnRead(std::span<uint8_t> input, Wire& wire) {
    while (!input.empty()) {
      const ws::Event event = connection_.Receive(input, output_);
      input = input.subspan(event.consumed);
      Write(wire, output_, event.written);  // A Pong or a Close, if any.
      if (event.type == ws::EventType::kText) {
        Echo(event, ws::Opcode::kText, wire);
      }
      if (event.type == ws::EventType::kBinary) {
        Echo(event, ws::Opcode::kBinary, wire);
      }
    }
  }

 private:
  void Echo(const ws::Event& piece, ws::Opcode opcode, Wire& wire) {
    const ws::Assembly assembly = assembler_.Add(piece);
    if (assembly.status != ws::Assembly::Status::kComplete) return;
    Write(wire, output_,
          connection_.Send(opcode, assembly.message, output_).written);
  }

  ws::Connection connection_ = ws::Connection::Server({.limit = kLimit});
  uint8_t message_[kLimit] = {};
  ws::MessageAssembler assembler_{message_};
  uint8_t output_[ws::kMaxHeaderSize + kLimit] = {};  // Fits any reply or echo.
};

ws::MaskKey RandomKey(void* device) {
  const uint32_t random = (*static_cast<std::random_device*>(device))();
  return ws::MaskKey(reinterpret_cast<const uint8_t*>(&random));
}

std::span<const uint8_t> Bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

}  // namespace

int main() {
  std::random_device device;
  ws::Connection client = ws::Connection::Client({RandomKey, &device});
  uint8_t output[ws::kMaxReplySize];

  Wire to_server;
  Write(to_server, output,
        client.Send(ws::Opcode::kText, Bytes("Hello, "), output, ws::Fin::kMore)
            .written);
  Write(to_server, output,
        client.Send(ws::Opcode::kContinuation, Bytes("world"), output).written);
  Write(to_server, output,
        client.SendClose(ws::kCloseNormal, {}, output).written);

  Wire to_client;
  EchoServer().OnRead(to_server, to_client);

  // With no assembler, text is printed as it streams in.
  for (std::span<uint8_t> input = to_client; !input.empty();) {
    const ws::Event event = client.Receive(input, output);
    input = input.subspan(event.consumed);
    if (event.type == ws::EventType::kText) {
      std::fwrite(event.payload.data(), 1, event.payload.size(), stdout);
    }
    if (event.type == ws::EventType::kClose) {
      std::printf(" (closed with %d)\n", event.code);
    }
  }
  return client.state() == ws::State::kClosed ? 0 : 1;
}
