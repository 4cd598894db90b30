// An adapter for a library that streams a message in pieces: wslay, with its
// buffering turned off. Link it with -lwslay.
//
// wsfuzz judges whole messages, so the adapter joins the pieces, and reports
// the message only when the library says that it has ended. A control frame may
// arrive between two pieces, so its payload stays out of the message.

#include <wsfuzz/endpoint.h>
#include <wslay/wslay.h>

#include <string>
#include <string_view>

namespace {

struct Connection {
  wsfuzz_host* host;
  wslay_event_context_ptr context = nullptr;
  std::string_view unread;
  bool is_in_data_frame = false;
  std::string message;  // The pieces so far.
  uint8_t next_key_byte = 1;
};

Connection& From(void* self) { return *static_cast<Connection*>(self); }

void OnFrame(wslay_event_context_ptr,
             const wslay_event_on_frame_recv_start_arg* frame, void* self) {
  From(self).is_in_data_frame = !wslay_is_ctrl_frame(frame->opcode);
}

void OnPiece(wslay_event_context_ptr,
             const wslay_event_on_frame_recv_chunk_arg* piece, void* self) {
  if (!From(self).is_in_data_frame) return;
  From(self).message.append(piece->data, piece->data + piece->data_length);
}

// A message or a control frame has ended. Only a control frame comes with its
// payload.
void OnEnd(wslay_event_context_ptr, const wslay_event_on_msg_recv_arg* end,
           void* self) {
  Connection& c = From(self);
  if (!wslay_is_ctrl_frame(end->opcode)) {
    const bool is_text = end->opcode == WSLAY_TEXT_FRAME;
    wsfuzz_report(c.host, is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY,
                  c.message.data(), c.message.size());
    c.message.clear();
  } else if (end->opcode == WSLAY_CONNECTION_CLOSE) {
    const size_t code_size = end->msg_length < 2 ? end->msg_length : 2;
    wsfuzz_report_close(c.host, end->status_code, end->msg + code_size,
                        end->msg_length - code_size);
  } else {
    wsfuzz_report(
        c.host,
        end->opcode == WSLAY_PING ? WSFUZZ_EVENT_PING : WSFUZZ_EVENT_PONG,
        end->msg, end->msg_length);
  }
}

ssize_t Read(wslay_event_context_ptr context, uint8_t* out, size_t room, int,
             void* self) {
  const size_t size =
      From(self).unread.copy(reinterpret_cast<char*>(out), room);
  From(self).unread.remove_prefix(size);
  if (size == 0) wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
  return size == 0 ? -1 : static_cast<ssize_t>(size);
}

ssize_t Write(wslay_event_context_ptr, const uint8_t* data, size_t size, int,
              void* self) {
  wsfuzz_report(From(self).host, WSFUZZ_EVENT_SENT, data, size);
  return static_cast<ssize_t>(size);
}

int MakeKey(wslay_event_context_ptr, uint8_t* key, size_t size, void* self) {
  for (size_t i = 0; i < size; ++i) key[i] = From(self).next_key_byte++;
  return 0;
}

void* Open(const wsfuzz_config* config, wsfuzz_host* host) {
  const wslay_event_callbacks callbacks = {Read,    Write,   MakeKey, OnFrame,
                                           OnPiece, nullptr, OnEnd};
  auto* c = new Connection{host};
  (config->role == WSFUZZ_SERVER
       ? wslay_event_context_server_init
       : wslay_event_context_client_init)(&c->context, &callbacks, c);
  wslay_event_config_set_no_buffering(c->context, 1);
  return c;
}

void Receive(void* self, uint8_t* data, size_t size) {
  Connection& c = From(self);
  c.unread = {reinterpret_cast<char*>(data), size};
  const bool is_error = wslay_event_recv(c.context) != 0;
  wslay_event_send(c.context);
  if (is_error || (!wslay_event_want_read(c.context) &&
                   !wslay_event_get_close_received(c.context))) {
    wsfuzz_report_failure(c.host);
  }
}

bool Send(void* self, const wsfuzz_call* call) {
  auto* context = From(self).context;
  const wslay_event_msg message = {call->opcode, call->data, call->size};
  const int error =
      call->opcode == WSLAY_CONNECTION_CLOSE
          ? wslay_event_queue_close(context, call->code, call->data, call->size)
          : wslay_event_queue_msg(context, &message);
  return error == 0 && wslay_event_send(context) == 0;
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
      .name = "wslay, streaming",
      // When a library streams, bounding a message is up to the application.
      .traits = WSFUZZ_TRAIT_NO_LIMIT | WSFUZZ_TRAIT_NO_FRAGMENTS,
      .connection = {Open, Receive, Destroy},
      .send = Send};
  return &kEndpoint;
}
