// wslay's event API as an endpoint.

#include <wsfuzz/endpoint.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <span>

namespace {

struct Connection {
  wsfuzz_host* host;
  wslay_event_context_ptr context = nullptr;
  std::span<const uint8_t> unread;
  uint8_t next_key_byte = 1;
};

Connection& From(void* self) { return *static_cast<Connection*>(self); }

constexpr wslay_event_callbacks kCallbacks = {
    .recv_callback = [](wslay_event_context_ptr context, uint8_t* out,
                        size_t room, int, void* self) -> ssize_t {
      std::span<const uint8_t>& unread = From(self).unread;
      const size_t size = std::min(room, unread.size());
      std::copy_n(unread.begin(), size, out);
      unread = unread.subspan(size);
      if (size == 0) wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return size == 0 ? -1 : static_cast<ssize_t>(size);
    },
    .send_callback = [](wslay_event_context_ptr context, const uint8_t* data,
                        size_t size, int, void* self) -> ssize_t {
      const size_t taken = wsfuzz_write(From(self).host, data, size);
      if (taken > 0 || size == 0) return static_cast<ssize_t>(taken);
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    },
    .genmask_callback =
        [](wslay_event_context_ptr, uint8_t* key, size_t size, void* self) {
          std::generate_n(key, size,
                          [&] { return From(self).next_key_byte++; });
          return 0;
        },
    .on_msg_recv_callback =
        [](wslay_event_context_ptr, const wslay_event_on_msg_recv_arg* got,
           void* self) {
          const std::span body(got->msg, got->msg_length);
          if (got->opcode == WSLAY_CONNECTION_CLOSE) {
            const auto reason = body.subspan(std::min<size_t>(body.size(), 2));
            return wsfuzz_report_close(From(self).host, got->status_code,
                                       reason.data(), reason.size());
          }
          const auto type = got->opcode == WSLAY_TEXT_FRAME ? WSFUZZ_EVENT_TEXT
                            : got->opcode == WSLAY_PING     ? WSFUZZ_EVENT_PING
                            : got->opcode == WSLAY_PONG     ? WSFUZZ_EVENT_PONG
                                                        : WSFUZZ_EVENT_BINARY;
          wsfuzz_report(From(self).host, type, body.data(), body.size());
        }};

void* Open(const wsfuzz_config* config, wsfuzz_host* host) {
  auto* self = new Connection{host};
  (config->role == WSFUZZ_SERVER
       ? wslay_event_context_server_init
       : wslay_event_context_client_init)(&self->context, &kCallbacks, self);
  wslay_event_config_set_max_recv_msg_length(self->context, config->limit);
  return self;
}

void Receive(void* self, uint8_t* data, size_t size) {
  auto* context = From(self).context;
  From(self).unread = {data, size};
  const bool is_error = wslay_event_recv(context) != 0;
  wslay_event_send(context);
  if (is_error || (!wslay_event_want_read(context) &&
                   !wslay_event_get_close_received(context))) {
    wsfuzz_report_failure(From(self).host);
  }
}

bool Queue(void* self, const wsfuzz_call* call) {
  auto* context = From(self).context;
  const wslay_event_msg message = {call->opcode, call->data, call->size};
  const int error =
      call->opcode == WSLAY_CONNECTION_CLOSE
          ? wslay_event_queue_close(context, call->code, call->data, call->size)
          : wslay_event_queue_msg(context, &message);
  return error == 0;
}

bool Send(void* self, const wsfuzz_call* call) {
  return Queue(self, call) && wslay_event_send(From(self).context) == 0;
}

void ResumeWriting(void* self) {
  if (wslay_event_send(From(self).context) != 0) {
    wsfuzz_report_failure(From(self).host);
  }
}

void Destroy(void* self) {
  wslay_event_context_free(From(self).context);
  delete &From(self);
}

}  // namespace

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  static constexpr wsfuzz_endpoint kEndpoint = {
      .version = WSFUZZ_ENDPOINT_VERSION,
      .size = sizeof(wsfuzz_endpoint),
      .name = "wslay",
      .traits = WSFUZZ_TRAIT_NO_FRAGMENTS | WSFUZZ_TRAIT_CHECKS_STATE |
                WSFUZZ_TRAIT_FIXED_KEYS | WSFUZZ_TRAIT_LIMIT_BINDS_CONTROL,
      .connection = {Open, Receive, Destroy},
      .send = Send,
      .most_limit = 16 << 20,  // It allocates what a header declares.
      .resume_writing = ResumeWriting,
      .send_from_callback = Queue};
  return &kEndpoint;
}
