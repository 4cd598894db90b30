// Boost.Beast's websocket::stream as an endpoint. A read is always pending, as
// in a real program, since Beast answers control frames only inside one.

#include <wsfuzz/endpoint.h>

#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "memory_stream.h"

namespace wsfuzz::peers {
namespace {

namespace websocket = beast::websocket;

constexpr std::string_view kUpgradeHeaders =
    "Upgrade: websocket\r\nConnection: Upgrade\r\n";

// Making one for each connection would cost several system calls.
asio::io_context& Context() {
  static asio::io_context context(1);
  return context;
}

void RunUntilIdle() {
  Context().restart();
  Context().poll();
}

size_t Discard(std::string_view bytes) { return bytes.size(); }

class Connection {
 public:
  // With no `opening`, its handshake is over.
  Connection(const wsfuzz_config& config, const wsfuzz_opening* opening,
             wsfuzz_host* host, const wsfuzz_deflate_options* options = nullptr)
      : host_(host) {
    if (options) Compress(*options);
    if (!opening) config.role == WSFUZZ_SERVER ? Accept() : Connect();
    socket_.next_layer().on_write = [this](std::string_view bytes) {
      return wsfuzz_write(host_, bytes.data(), bytes.size());
    };
    socket_.read_message_max(static_cast<size_t>(config.limit));
    socket_.control_callback(
        [this](websocket::frame_type type, beast::string_view payload) {
          if (type == websocket::frame_type::close) return ReportClose();
          const bool is_ping = type == websocket::frame_type::ping;
          wsfuzz_report(host_, is_ping ? WSFUZZ_EVENT_PING : WSFUZZ_EVENT_PONG,
                        payload.data(), payload.size());
        });
    opening ? ShakeHands(config.role == WSFUZZ_SERVER, *opening)
            : ReadMessage();
    RunUntilIdle();
  }

  void Receive(std::string_view bytes) {
    socket_.next_layer().Feed(bytes);
    RunUntilIdle();
  }

  void EndTransport() {
    socket_.next_layer().End();
    RunUntilIdle();
  }

  void ResumeWriting() {
    socket_.next_layer().FinishWrite();
    RunUntilIdle();
  }

  // Beast takes one write and one Ping or Pong at a time.
  bool Start(const wsfuzz_call& call) {
    const auto* text = reinterpret_cast<const char*>(call.data);
    bool& is_busy = call.opcode < 8 ? is_writing_ : is_pinging_;
    if (call.opcode != 8 && std::exchange(is_busy, true)) return false;
    const auto done = [this, &is_busy](beast::error_code error,
                                       size_t /*size*/ = 0) {
      is_busy = false;
      if (error) ReportError(error);
    };
    if (call.opcode == 8) {
      socket_.async_close({static_cast<websocket::close_code>(call.code),
                           beast::string_view(text, call.size)},
                          [this](beast::error_code error) {
                            error ? ReportError(error) : ReportClose();
                          });
    } else if (call.opcode == 9) {
      socket_.async_ping({text, call.size}, done);
    } else if (call.opcode == 10) {
      socket_.async_pong({text, call.size}, done);
    } else {
      if (call.opcode != 0) socket_.text(call.opcode == 1);
      outgoing_.assign(text, call.size);
      socket_.async_write_some(call.fin, asio::buffer(outgoing_), done);
    }
    return true;
  }

 private:
  void Accept() {
    const std::string request =
        "GET / HTTP/1.1\r\nHost: localhost\r\n" + std::string(kUpgradeHeaders) +
        "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
        "Sec-WebSocket-Version: 13\r\n\r\n";
    socket_.next_layer().on_write = Discard;
    socket_.accept(asio::buffer(request));
  }

  void Connect() {
    socket_.next_layer().on_write = Discard;
    socket_.set_option(websocket::stream_base::decorator(
        [this](websocket::request_type& request) {
          websocket::detail::sec_ws_accept_type proof;
          websocket::detail::make_sec_ws_accept(
              proof, request[beast::http::field::sec_websocket_key]);
          socket_.next_layer().Feed(
              "HTTP/1.1 101 Switching Protocols\r\n" +
              std::string(kUpgradeHeaders) + "Sec-WebSocket-Accept: " +
              std::string(proof.data(), proof.size()) + "\r\n\r\n");
        }));
    socket_.handshake("localhost", "/");
  }

  void Compress(const wsfuzz_deflate_options& options) {
    // It has no setting for a window of 8 bits.
    const auto bits = [](int wished) {
      return wished ? std::max(wished, 9) : 15;
    };
    socket_.set_option(websocket::permessage_deflate{
        .server_enable = true,
        .client_enable = true,
        .server_max_window_bits = bits(options.server_max_window_bits),
        .client_max_window_bits = bits(options.client_max_window_bits),
        .server_no_context_takeover = options.server_no_context_takeover,
        .client_no_context_takeover = options.client_no_context_takeover});
  }

  // Beast knows of no subprotocols, so none is offered or chosen.
  void ShakeHands(bool is_server, const wsfuzz_opening& opening) {
    const auto text = [](const wsfuzz_string& of) {
      return beast::string_view(of.data, of.size);
    };
    const auto add_fields = [=](beast::http::fields& head) {
      if (!is_server && opening.origin.size > 0) {
        head.insert("Origin", text(opening.origin));
      }
      for (size_t i = 0; i < opening.field_count; ++i) {
        head.insert(text(opening.fields[i].name),
                    text(opening.fields[i].value));
      }
    };
    const auto done = [this](beast::error_code error) {
      if (error) return wsfuzz_report_failure(host_);
      const beast::string_view name = response_["Sec-WebSocket-Protocol"];
      wsfuzz_report(host_, WSFUZZ_EVENT_OPEN, name.data(), name.size());
      ReadMessage();
    };
    socket_.set_option(websocket::stream_base::decorator(add_fields));
    if (is_server) return socket_.async_accept(done);
    try {
      socket_.async_handshake(response_, text(opening.host), text(opening.path),
                              done);
    } catch (const std::length_error&) {
      wsfuzz_report_failure(host_);
    }
  }

  void ReadMessage() {
    socket_.async_read(message_, [this](beast::error_code error, size_t size) {
      if (error) return ReportError(error);
      wsfuzz_report(
          host_, socket_.got_text() ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY,
          message_.data().data(), size);
      message_.clear();
      ReadMessage();
    });
  }

  // Both the read and the closing operation may tell of the peer's Close.
  void ReportClose() {
    if (std::exchange(reported_close_, true)) return;
    const websocket::close_reason& close = socket_.reason();
    wsfuzz_report_close(host_, close.code, close.reason.data(),
                        close.reason.size());
  }

  void ReportError(beast::error_code error) {
    // An operation is aborted when the other one has ended the connection.
    if (error != websocket::error::closed &&
        error != asio::error::operation_aborted) {
      wsfuzz_report_failure(host_);
    }
  }

  wsfuzz_host* host_;
  websocket::stream<MemoryStream> socket_{Context()};
  websocket::response_type response_;
  beast::flat_buffer message_;
  std::string outgoing_;
  bool is_writing_ = false;
  bool is_pinging_ = false;
  bool reported_close_ = false;
};

Connection* From(void* self) { return static_cast<Connection*>(self); }

constexpr wsfuzz_handshake kHandshake = {
    .open = [](const wsfuzz_config* config, const wsfuzz_opening* opening,
               wsfuzz_host* host) -> void* {
      return new Connection(*config, opening, host);
    }};

constexpr wsfuzz_deflate kDeflate = {
    .open = [](const wsfuzz_config* config, const wsfuzz_opening* opening,
               const wsfuzz_deflate_options* options,
               wsfuzz_host* host) -> void* {
      return new Connection(*config, opening, host, options);
    }};

constexpr wsfuzz_endpoint kEndpoint = {
    .version = WSFUZZ_ENDPOINT_VERSION,
    .size = sizeof(wsfuzz_endpoint),
    .name = "beast",
    .connection =
        {.open = [](const wsfuzz_config* config, wsfuzz_host* host) -> void* {
           return new Connection(*config, nullptr, host);
         },
         .receive =
             [](void* self, uint8_t* data, size_t size) {
               From(self)->Receive({reinterpret_cast<char*>(data), size});
             },
         .destroy =
             [](void* self) {
               From(self)->EndTransport();  // Pending operations point at it.
               delete From(self);
             }},
    .send =
        [](void* self, const wsfuzz_call* call) {
          const bool is_taken = From(self)->Start(*call);
          RunUntilIdle();
          return is_taken;
        },
    .end_transport = [](void* self) { From(self)->EndTransport(); },
    .least_limit = 1,        // Zero turns its limit off.
    .most_limit = 16 << 20,  // It allocates what a header declares.
    .resume_writing = [](void* self) { From(self)->ResumeWriting(); },
    .send_from_callback =
        [](void* self, const wsfuzz_call* call) {
          return From(self)->Start(*call);
        },
    .handshake = &kHandshake,
    .deflate = &kDeflate};

}  // namespace
}  // namespace wsfuzz::peers

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  return &wsfuzz::peers::kEndpoint;
}
