// WebSocket++'s processor and HTTP parsers, without the locks, logs and
// handlers that its connection class adds.

#include <websocketpp/extensions/permessage_deflate/disabled.hpp>
#include <websocketpp/http/request.hpp>
#include <websocketpp/http/response.hpp>
#include <websocketpp/message_buffer/alloc.hpp>
#include <websocketpp/message_buffer/message.hpp>
#include <websocketpp/processors/hybi13.hpp>
#include <websocketpp/random/none.hpp>

#include "contender.h"

namespace wsfuzz::bench {
namespace {

namespace ws = websocketpp;

// The names are WebSocket++'s.
struct Config {
  using request_type = ws::http::parser::request;
  using response_type = ws::http::parser::response;
  using message_type =
      ws::message_buffer::message<ws::message_buffer::alloc::con_msg_manager>;
  using con_msg_manager_type =
      ws::message_buffer::alloc::con_msg_manager<message_type>;
  using rng_type = ws::random::none::int_generator<uint32_t>;
  using permessage_deflate_type =
      ws::extensions::permessage_deflate::disabled<Config>;

  // NOLINTBEGIN(readability-identifier-naming)
  static constexpr size_t max_message_size = kMessageLimit;
  static constexpr bool enable_extensions = false;
  // NOLINTEND(readability-identifier-naming)
};

class Websocketpp : public Contender {
 public:
  explicit Websocketpp(Harness& harness) : harness_(harness) {}

  void ReceiveAll() override {
    ws::lib::error_code error;
    for (auto read = harness_.Read(); !read.empty(); read = harness_.Read()) {
      while (!read.empty()) {
        read =
            read.subspan(processor_.consume(read.data(), read.size(), error));
        if (error) return;
        if (!processor_.ready()) continue;
        const auto message = processor_.get_message();
        harness_.Deliver(message->get_payload().data(),
                         message->get_payload().size());
      }
    }
  }

  void SendAll() override {
    const Workload& workload = harness_.workload();
    const auto message = messages_->get_message(
        workload.is_text ? ws::frame::opcode::text : ws::frame::opcode::binary,
        workload.message.size());
    message->set_payload(workload.message);
    const auto frame = messages_->get_message();
    for (size_t i = 0; i < workload.count; ++i) {
      if (processor_.prepare_data_frame(message, frame)) return;
      harness_.Write(frame->get_header().data(), frame->get_header().size());
      harness_.Write(frame->get_payload().data(), frame->get_payload().size());
    }
  }

  void AcceptAll() override {
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      Config::request_type request;
      Config::response_type response;
      if (!ReadHead(request) ||
          !ws::processor::is_websocket_handshake(request) ||
          ws::processor::get_websocket_version(request) != 13 ||
          processor_.validate_handshake(request) ||
          processor_.process_handshake(request, "", response)) {
        return;
      }
      response.set_version("HTTP/1.1");
      response.set_status(ws::http::status_code::switching_protocols);
      WriteHead(response.raw());
      harness_.Opened();
    }
  }

  void ConnectAll() override {
    const auto uri = ws::lib::make_shared<ws::uri>(false, kHost, kPath);
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      Config::request_type request;
      Config::response_type response;
      if (processor_.client_handshake_request(request, uri, {})) return;
      WriteHead(request.raw());
      if (!ReadHead(response) ||
          processor_.validate_server_handshake_response(request, response)) {
        return;
      }
      harness_.Opened();
    }
  }

 private:
  template <typename Head>
  bool ReadHead(Head& head) {
    const std::span<uint8_t> read = harness_.Read();
    return head.consume(reinterpret_cast<const char*>(read.data()),
                        read.size()) == read.size();
  }

  void WriteHead(const std::string& head) {
    harness_.Write(head.data(), head.size());
  }

  Harness& harness_;
  Config::con_msg_manager_type::ptr messages_ =
      ws::lib::make_shared<Config::con_msg_manager_type>();
  Config::rng_type random_;
  ws::processor::hybi13<Config> processor_{/*secure=*/false,
                                           /*p_is_server=*/true, messages_,
                                           random_};
};

}  // namespace

std::unique_ptr<Contender> MakeWebsocketpp(Harness& harness) {
  return std::make_unique<Websocketpp>(harness);
}

}  // namespace wsfuzz::bench
