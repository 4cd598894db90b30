// A server and a client that agree on compression, joined in memory. It needs
// wsfuzz::zlib.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <random>
#include <span>
#include <tuple>
#include <vector>

#include "wsfuzz/core/deflate_connection.h"
#include "wsfuzz/core/handshake.h"
#include "wsfuzz/core/zlib_codec.h"

namespace {

namespace ws = wsfuzz::core;

// Each end of a connection has its own.
struct Codec {
  uint8_t inflater_memory[ws::ZlibInflater::kMemorySize];
  uint8_t deflater_memory[ws::ZlibDeflater::MemorySize()];
  ws::ZlibInflater inflater{inflater_memory};
  ws::ZlibDeflater deflater{deflater_memory};
};

ws::MaskKey RandomKey(void* device) {
  const uint32_t random = (*static_cast<std::random_device*>(device))();
  return ws::MaskKey(reinterpret_cast<const uint8_t*>(&random));
}

void ShakeHands(ws::ClientHandshake& client, ws::ServerHandshake& server,
                std::random_device& device) {
  ws::Nonce nonce;
  std::generate(nonce.begin(), nonce.end(), std::ref(device));
  ws::Offer offer;
  offer.host = "localhost";
  offer.deflate = ws::DeflateParameters{};
  uint8_t request[512];
  const size_t request_size = client.SendRequest(offer, nonce, request).written;

  uint8_t answer[512];
  if (server.Receive({request, request_size}, answer).type !=
      ws::HandshakeEvent::Type::kRequest) {
    return;
  }
  ws::Acceptance acceptance;
  acceptance.deflate = ws::DeflateParameters{.server_max_window_bits = 12};
  const size_t answer_size = server.Accept(acceptance, answer).written;
  std::ignore = client.Receive({answer, answer_size});  // Upgrade() will tell.
}

// Returns the bytes of the messages in `input`.
std::vector<uint8_t> Receive(ws::DeflateConnection& connection,
                             std::span<uint8_t> input) {
  std::vector<uint8_t> message;
  uint8_t reply[ws::kMaxReplySize];
  uint8_t inflated[4096];  // Any size will do: a message comes in pieces.
  while (!input.empty()) {
    const ws::Event event = connection.Receive(input, reply, inflated);
    input = input.subspan(event.consumed);
    if (event.type == ws::EventType::kText) {
      message.insert(message.end(), event.payload.begin(), event.payload.end());
    }
  }
  return message;
}

}  // namespace

int main() {
  std::random_device device;
  uint8_t client_head[512];
  uint8_t server_head[512];
  ws::ClientHandshake client_handshake(client_head);
  ws::ServerHandshake server_handshake(server_head);
  ShakeHands(client_handshake, server_handshake, device);
  const std::optional<ws::Connection> open_client =
      client_handshake.Upgrade({RandomKey, &device});
  const std::optional<ws::Connection> open_server = server_handshake.Upgrade();
  const auto& client_agreed = client_handshake.deflate();
  const auto& server_agreed = server_handshake.deflate();
  // A real program goes on without compression if none is agreed.
  if (!open_client || !open_server || !client_agreed || !server_agreed) {
    return 1;
  }

  static Codec client_codec;
  static Codec server_codec;
  ws::DeflateConnection client(*open_client, *client_agreed,
                               client_codec.inflater, client_codec.deflater);
  ws::DeflateConnection server(*open_server, *server_agreed,
                               server_codec.inflater, server_codec.deflater);

  const std::vector<uint8_t> text(10'000, 'a');
  std::vector<uint8_t> wire(ws::MaxCompressedFrameSize(text.size()));
  wire.resize(client.Send(ws::Opcode::kText, text, wire).written);
  if (Receive(server, wire) != text) return 1;
  std::printf("10000 bytes arrived in a frame of %zu\n", wire.size());
  return 0;
}
