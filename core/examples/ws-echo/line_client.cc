// A client on the core. It sends each line of its input as a text, and prints
// the message that comes back.

#include <cstddef>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "boost/asio/connect.hpp"
#include "boost/asio/io_context.hpp"
#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/write.hpp"
#include "wsfuzz/core/handshake.h"

namespace {

namespace asio = boost::asio;
namespace ws = wsfuzz::core;
using Tcp = asio::ip::tcp;

// Each call blocks, and throws if it fails.
class LineClient {
 public:
  LineClient(const std::string& host, const std::string& port) {
    asio::connect(socket_, Tcp::resolver(io_).resolve(host, port));
  }

  // Returns the subprotocol that the server chose.
  std::string_view Open(const ws::Offer& offer) {
    uint8_t response[8 << 10];
    ws::ClientHandshake handshake(response);
    ws::Nonce nonce;
    for (uint8_t& byte : nonce) byte = static_cast<uint8_t>(random_());
    Send([&](std::span<uint8_t> output) {
      return handshake.SendRequest(offer, nonce, output);
    });
    while (handshake.state() == ws::HandshakeState::kReading) {
      const ws::HandshakeEvent event = handshake.Receive(Input());
      unread_ = unread_.subspan(event.consumed);  // The rest is frames.
      if (event.type == ws::HandshakeEvent::Type::kFail) Fail(event.rule);
    }
    connection_ = handshake.Upgrade({NextKey, this});
    return handshake.response().subprotocol;
  }

  std::string Ask(std::string_view text) {
    Send([&](std::span<uint8_t> output) {
      return connection_->Send(
          ws::Opcode::kText,
          {reinterpret_cast<const uint8_t*>(text.data()), text.size()}, output);
    });
    std::string message;
    for (ws::Event event; !event.ends_message;) {
      event = NextEvent();
      if (event.type == ws::EventType::kClose) {
        throw std::runtime_error("closed with " + std::to_string(event.code));
      }
      if (event.type == ws::EventType::kText ||
          event.type == ws::EventType::kBinary) {
        message.append(event.payload.begin(), event.payload.end());
      }
    }
    return message;
  }

  void Close() {
    Send([&](std::span<uint8_t> output) {
      return connection_->SendClose(ws::kCloseNormal, {}, output);
    });
    while (connection_->state() != ws::State::kClosed) NextEvent();
  }

 private:
  static ws::MaskKey NextKey(void* self) {
    const uint32_t key = static_cast<LineClient*>(self)->random_();
    return ws::MaskKey(reinterpret_cast<const uint8_t*>(&key));
  }

  [[noreturn]] static void Fail(ws::Rule rule) {
    throw std::runtime_error(std::string("the server broke ") + RuleId(rule));
  }

  // Asks `call` how much room it needs, grants that, and sends what it wrote.
  template <typename Call>
  void Send(const Call& call) {
    std::vector<uint8_t> output(call({}).room_needed);
    if (call(output).status != ws::SendStatus::kSent) {
      throw std::runtime_error("an argument or a line is not fit to send");
    }
    asio::write(socket_, asio::buffer(output));
  }

  std::span<uint8_t> Input() {
    if (unread_.empty()) {
      unread_ = {read_, socket_.read_some(asio::buffer(read_))};
    }
    return unread_;
  }

  ws::Event NextEvent() {
    uint8_t reply[ws::kMaxReplySize];
    const ws::Event event = connection_->Receive(Input(), reply);
    unread_ = unread_.subspan(event.consumed);
    asio::write(socket_, asio::buffer(reply, event.written));
    if (event.type == ws::EventType::kFail) Fail(event.rule);
    return event;
  }

  asio::io_context io_;
  Tcp::socket socket_{io_};
  std::random_device random_;
  std::optional<ws::Connection> connection_;
  uint8_t read_[64 << 10];
  std::span<uint8_t> unread_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) {
    std::cerr << "Usage: ws-line-client HOST PORT PATH [SUBPROTOCOL...]\n";
    return 2;
  }
  try {
    std::string host = argv[1];
    LineClient client(host, argv[2]);
    if (host.find(':') != std::string::npos) host = "[" + host + "]";
    const std::vector<std::string_view> offered(argv + 4, argv + argc);
    const std::string_view chosen = client.Open({.host = host + ":" + argv[2],
                                                 .path = argv[3],
                                                 .subprotocols = offered});
    if (!chosen.empty()) std::cerr << "Subprotocol: " << chosen << "\n";
    for (std::string line; std::getline(std::cin, line);) {
      std::cout << client.Ask(line) << std::endl;
    }
    client.Close();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "ws-line-client: " << error.what() << "\n";
    return 1;
  }
}
