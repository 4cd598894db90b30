// WebSocket++'s connection as an endpoint. It answers Pings and Closes, which
// the frame processor below it does not.

#include <wsfuzz/endpoint.h>

#include "upgraded.h"

namespace wsfuzz::peers {
namespace {

using Handle = const ws::connection_hdl&;

std::string TextOf(const wsfuzz_string& string) {
  return {string.data, string.size};
}

// Null if the library refuses a string of the application.
Link Unstarted(bool is_server, const wsfuzz_opening& opening) {
  if (is_server) return Silent<ws::server<Config>>().get_connection();
  ws::lib::error_code error;
  const Link link = Silent<ws::client<Config>>().get_connection(
      "ws://" + TextOf(opening.host) + TextOf(opening.path), error);
  for (size_t i = 0; i < opening.subprotocol_count && !error; ++i) {
    link->add_subprotocol(TextOf(opening.subprotocols[i]), error);
  }
  return error ? nullptr : link;
}

class Connection {
 public:
  Connection(Link link, wsfuzz_host* host)
      : host_(host), link_(std::move(link)) {
    if (!link_) return;
    link_->set_write_handler([this](Handle, const char* data, size_t size) {
      Report(WSFUZZ_EVENT_SENT, {data, size});
      return ws::lib::error_code();
    });
    link_->set_message_handler(
        [this](Handle, const Config::message_type::ptr& message) {
          const bool is_text = message->get_opcode() == ws::frame::opcode::text;
          Report(is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY,
                 message->get_payload());
        });
    link_->set_ping_handler([this](Handle, const std::string& payload) {
      Report(WSFUZZ_EVENT_PING, payload);
      return true;
    });
    link_->set_pong_handler([this](Handle, const std::string& payload) {
      Report(WSFUZZ_EVENT_PONG, payload);
    });
    link_->set_close_handler([this](Handle) { ReportClose(); });
  }

  ~Connection() { EndTransport(); }

  void ShakeHands(const wsfuzz_config& config, const wsfuzz_opening& opening) {
    if (!link_ || (!link_->is_server() && !AddFields(opening))) {
      link_.reset();
      return wsfuzz_report_failure(host_);
    }
    link_->set_max_message_size(static_cast<size_t>(config.limit));
    link_->set_validate_handler([this, &opening](Handle) {
      ws::lib::error_code error;
      for (size_t i = 0;
           i < opening.subprotocol_count && link_->get_subprotocol().empty();
           ++i) {
        link_->select_subprotocol(TextOf(opening.subprotocols[i]), error);
      }
      return AddFields(opening);
    });
    link_->set_open_handler([this](Handle) {
      Report(WSFUZZ_EVENT_OPEN, link_->get_subprotocol());
    });
    link_->set_fail_handler([this](Handle) { wsfuzz_report_failure(host_); });
    link_->start();
  }

  void Receive(const char* data, size_t size) {
    if (!link_) return;
    // A client calls its close handler only when the transport ends.
    const size_t taken = link_->read_all(data, size);
    if (link_->get_remote_close_code() != ws::close::status::abnormal_close) {
      ReportClose();
    } else if (taken < size) {
      wsfuzz_report_failure(host_);
    }
  }

  void EndTransport() {
    if (link_) link_->eof();
  }

  bool Send(const wsfuzz_call& call) {
    const std::string data(call.data, call.data + call.size);
    const auto opcode = static_cast<ws::frame::opcode::value>(call.opcode);
    ws::lib::error_code error;
    if (opcode == ws::frame::opcode::close) {
      link_->close(call.has_code ? call.code : ws::close::status::no_status,
                   data, error);
    } else if (opcode == ws::frame::opcode::ping) {
      link_->ping(data, error);
    } else if (opcode == ws::frame::opcode::pong) {
      link_->pong(data, error);
    } else {
      error = link_->send(data, opcode);
    }
    return !error;
  }

 private:
  bool AddFields(const wsfuzz_opening& opening) try {
    if (!link_->is_server() && opening.origin.size > 0) {
      link_->append_header("Origin", TextOf(opening.origin));
    }
    for (size_t i = 0; i < opening.field_count; ++i) {
      link_->append_header(TextOf(opening.fields[i].name),
                           TextOf(opening.fields[i].value));
    }
    return true;
  } catch (const ws::http::exception&) {
    return false;
  }

  void Report(wsfuzz_event_type type, std::string_view data) {
    wsfuzz_report(host_, type, data.data(), data.size());
  }

  void ReportClose() {
    if (std::exchange(reported_close_, true)) return;
    const std::string& reason = link_->get_remote_close_reason();
    wsfuzz_report_close(host_, link_->get_remote_close_code(), reason.data(),
                        reason.size());
  }

  wsfuzz_host* host_;
  Link link_;
  bool reported_close_ = false;
};

Connection* From(void* self) { return static_cast<Connection*>(self); }

bool SendEntry(void* self, const wsfuzz_call* call) {
  return From(self)->Send(*call);
}

// The library has no settings for the parameters of compression.
void* Open(const wsfuzz_config* config, const wsfuzz_opening* opening,
           const wsfuzz_deflate_options* options, wsfuzz_host* host) {
  compresses = options != nullptr;
  auto* self =
      new Connection(Unstarted(config->role == WSFUZZ_SERVER, *opening), host);
  self->ShakeHands(*config, *opening);
  return self;
}

constexpr wsfuzz_handshake kHandshake = {
    .open = [](const wsfuzz_config* config, const wsfuzz_opening* opening,
               wsfuzz_host* host) {
      return Open(config, opening, nullptr, host);
    }};
constexpr wsfuzz_deflate kDeflate = {.open = Open};

constexpr wsfuzz_endpoint kEndpoint = {
    .version = WSFUZZ_ENDPOINT_VERSION,
    .size = sizeof(wsfuzz_endpoint),
    .name = "websocketpp",
    .traits = WSFUZZ_TRAIT_NO_FRAGMENTS | WSFUZZ_TRAIT_CHECKS_STATE,
    .connection = {
        .open = [](const wsfuzz_config* config, wsfuzz_host* host) -> void* {
          return new Connection(Upgraded(config->role == WSFUZZ_SERVER,
                                         static_cast<size_t>(config->limit)),
                                host);
        },
        .receive =
            [](void* self, uint8_t* data, size_t size) {
              From(self)->Receive(reinterpret_cast<char*>(data), size);
            },
        .destroy = [](void* self) { delete From(self); }},
    .send = SendEntry,
    .end_transport = [](void* self) { From(self)->EndTransport(); },
    .most_limit = 16 << 20,  // It allocates what a header declares.
    // Its iostream transport has no short writes.
    .send_from_callback = SendEntry,
    .handshake = &kHandshake,
    .deflate = &kDeflate};

}  // namespace
}  // namespace wsfuzz::peers

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  return &wsfuzz::peers::kEndpoint;
}
