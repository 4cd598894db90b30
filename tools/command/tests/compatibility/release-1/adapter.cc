// Translates between wsfuzz and your library, and adds no protocol logic.
// wsfuzz/include/wsfuzz/endpoint.h explains each entry and trait.

#include <wsfuzz/endpoint.h>

#include "example_socket.h"

namespace {

// A connection just after its opening handshake.
void* Open(const wsfuzz_config* config, wsfuzz_host* host) {
  const auto report = [host](wsfuzz_event_type type, std::string_view data) {
    wsfuzz_report(host, type, data.data(), data.size());
  };
  ExampleSocket::Callbacks callbacks;
  callbacks.write = [=](std::string_view bytes) {
    report(WSFUZZ_EVENT_SENT, bytes);
  };
  callbacks.on_message = [=](bool is_text, std::string_view message) {
    report(is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY, message);
  };
  callbacks.on_close = [=](uint16_t code, std::string_view reason) {
    wsfuzz_report_close(host, code, reason.data(), reason.size());
  };
  callbacks.on_error = [=] { wsfuzz_report_failure(host); };
  // True randomness would make findings hard to repeat.
  callbacks.random_byte = [next = uint8_t{1}]() mutable { return next++; };
  return new ExampleSocket(config->role == WSFUZZ_SERVER, config->limit,
                           callbacks);
}

ExampleSocket* From(void* self) { return static_cast<ExampleSocket*>(self); }

void Receive(void* self, uint8_t* data, size_t size) {
  From(self)->Feed({reinterpret_cast<char*>(data), size});
}

bool Send(void* self, const wsfuzz_call* call) {
  const std::string data(call->data, call->data + call->size);
  if (call->opcode == 8) {
    From(self)->Close(call->has_code ? call->code : 0, data);
  } else {
    From(self)->SendMessage(/*is_text=*/call->opcode == 1, data);
  }
  return true;
}

void Destroy(void* self) { delete From(self); }

}  // namespace

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  static constexpr wsfuzz_endpoint kEndpoint = {
      .version = WSFUZZ_ENDPOINT_VERSION,
      .size = sizeof(wsfuzz_endpoint),
      .name = "example",
      .traits = WSFUZZ_TRAIT_NO_FRAGMENTS | WSFUZZ_TRAIT_NO_PING_CALLS |
                WSFUZZ_TRAIT_HIDES_PINGS | WSFUZZ_TRAIT_HIDES_PONGS,
      .connection = {Open, Receive, Destroy},
      .send = Send};
  return &kEndpoint;
}
