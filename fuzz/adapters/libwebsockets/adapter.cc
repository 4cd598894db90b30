// libwebsockets as an endpoint. It streams a message in pieces, and may be
// written to only from its writable callback.

#include <sys/ioctl.h>
#include <wsfuzz/endpoint.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "upgraded.h"

namespace wsfuzz::peers {
namespace {

constexpr uint8_t kClose = 8;

lws_write_protocol WriteFlagsOf(const wsfuzz_call& call) {
  const int kind = call.opcode == 0   ? LWS_WRITE_CONTINUATION
                   : call.opcode == 1 ? LWS_WRITE_TEXT
                   : call.opcode == 2 ? LWS_WRITE_BINARY
                   : call.opcode == 9 ? LWS_WRITE_PING
                                      : LWS_WRITE_PONG;
  return static_cast<lws_write_protocol>(call.fin ? kind
                                                  : kind | LWS_WRITE_NO_FIN);
}

class Connection : public LwsLink {
 public:
  Connection(const wsfuzz_config& config, wsfuzz_host* host) : host_(host) {
    Upgrade(config.role == WSFUZZ_SERVER);
  }

  void Receive(std::string_view bytes) {
    // The socket takes a long read in parts.
    while (const size_t taken = Offer(bytes)) {
      bytes.remove_prefix(taken);
      RunUntilIdle();
    }
  }

  bool Send(const wsfuzz_call& call) {
    if (wsi() == nullptr) return false;
    pending_ = &call;
    lws_callback_on_writable(wsi());
    RunUntilIdle();
    return std::exchange(pending_, nullptr) == nullptr;
  }

  void LoseTransport() {
    lost_transport_ = true;
    EndTransport();
    RunUntilIdle();
  }

 private:
  bool OnCallback(lws_callback_reasons reason, std::string_view data) override {
    switch (reason) {
      case LWS_CALLBACK_RECEIVE:
      case LWS_CALLBACK_CLIENT_RECEIVE:
        message_ += data;
        if (lws_is_final_fragment(wsi()) != 0) {
          Report(lws_frame_is_binary(wsi()) != 0 ? WSFUZZ_EVENT_BINARY
                                                 : WSFUZZ_EVENT_TEXT,
                 std::exchange(message_, ""));
        }
        return true;
      case LWS_CALLBACK_RECEIVE_PONG:
      case LWS_CALLBACK_CLIENT_RECEIVE_PONG:
        Report(WSFUZZ_EVENT_PONG, data);
        return true;
      case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        ReportClose(data);
        return true;
      case LWS_CALLBACK_CLOSED:
      case LWS_CALLBACK_CLIENT_CLOSED:
        ReportEnd();
        return true;
      case LWS_CALLBACK_SERVER_WRITEABLE:
      case LWS_CALLBACK_CLIENT_WRITEABLE:
        return pending_ == nullptr || Write(*std::exchange(pending_, nullptr));
      default:
        return true;
    }
  }

  // Returns false to close the connection, which is how a Close is asked for.
  bool Write(const wsfuzz_call& call) {
    // The library puts the header in front of the payload.
    std::vector<uint8_t> buffer(LWS_PRE + call.size);
    uint8_t* payload = buffer.data() + LWS_PRE;
    std::copy_n(call.data, call.size, payload);
    if (call.opcode != kClose) {
      return lws_write(wsi(), payload, call.size, WriteFlagsOf(call)) >= 0;
    }
    // It cannot send a Close without a code: it would just drop the transport.
    const auto code = call.has_code ? static_cast<lws_close_status>(call.code)
                                    : LWS_CLOSE_STATUS_NORMAL;
    lws_close_reason(wsi(), code, payload, call.size);
    return false;
  }

  // The library does not tell whether it has work left. It does one step in a
  // turn, and a step that neither reads nor writes can lead to one that does.
  void RunUntilIdle() {
    constexpr int kIdleTurns = 3;
    for (int idle = 0; idle < kIdleTurns && wsi() != nullptr;) {
      const int unread = Unread();
      Turn();
      idle = ReportWritten() || Unread() != unread ? 0 : idle + 1;
    }
  }

  int Unread() const {
    int size = 0;
    if (wsi() != nullptr) ioctl(lws_get_socket_fd(wsi()), FIONREAD, &size);
    return size;
  }

  bool ReportWritten() {
    const std::string bytes = TakeWritten();
    if (bytes.empty()) return false;
    wsfuzz_report(host_, WSFUZZ_EVENT_SENT, bytes.data(), bytes.size());
    return true;
  }

  // What was written earlier in this turn is reported first.
  void Report(wsfuzz_event_type type, std::string_view data) {
    ReportWritten();
    wsfuzz_report(host_, type, data.data(), data.size());
  }

  void ReportClose(std::string_view body) {
    ReportWritten();
    reported_close_ = true;
    if (body.size() < 2) return wsfuzz_report_close(host_, 0, nullptr, 0);
    const auto code = static_cast<uint16_t>(static_cast<uint8_t>(body[0]) << 8 |
                                            static_cast<uint8_t>(body[1]));
    wsfuzz_report_close(host_, code, body.data() + 2, body.size() - 2);
  }

  // One callback tells of every end, and gives no cause.
  void ReportEnd() {
    ReportWritten();
    if (reported_close_) return;
    if (lost_transport_) return wsfuzz_report_close(host_, 1006, nullptr, 0);
    wsfuzz_report_failure(host_);
  }

  wsfuzz_host* host_;
  const wsfuzz_call* pending_ = nullptr;
  std::string message_;
  bool reported_close_ = false;
  bool lost_transport_ = false;
};

Connection* From(void* self) { return static_cast<Connection*>(self); }

constexpr wsfuzz_endpoint kEndpoint = {
    .version = WSFUZZ_ENDPOINT_VERSION,
    .size = sizeof(wsfuzz_endpoint),
    .name = "libwebsockets",
    .traits = WSFUZZ_TRAIT_NO_LIMIT | WSFUZZ_TRAIT_HIDES_PINGS,
    .connection =
        {.open = [](const wsfuzz_config* config, wsfuzz_host* host) -> void* {
           return new Connection(*config, host);
         },
         .receive =
             [](void* self, uint8_t* data, size_t size) {
               From(self)->Receive({reinterpret_cast<char*>(data), size});
             },
         .destroy = [](void* self) { delete From(self); }},
    .send = [](void* self,
               const wsfuzz_call* call) { return From(self)->Send(*call); },
    .end_transport = [](void* self) { From(self)->LoseTransport(); }};

}  // namespace
}  // namespace wsfuzz::peers

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  return &wsfuzz::peers::kEndpoint;
}
