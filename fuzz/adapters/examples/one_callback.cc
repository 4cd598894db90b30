// An adapter for a library that ends every connection with one callback, as a
// browser does: with the peer's code after a Close, and with 1006 after a
// failure. No valid Close carries 1006, so the code tells the two apart.
//
// If a library passes a code that a peer may send too, such as 1002, test
// whether it calls the end clean. If it does not say, report nothing from the
// callback and declare WSFUZZ_TRAIT_HIDES_CLOSE. The library is then judged by
// the Close that it writes.

#include <wsfuzz/endpoint.h>

#include "browser_socket.h"

namespace {

void* Open(const wsfuzz_config* config, wsfuzz_host* host) {
  BrowserSocket::Callbacks callbacks;
  callbacks.on_end = [host](uint16_t code, std::string_view reason) {
    if (code == 1006) {
      wsfuzz_report_failure(host);
    } else {
      wsfuzz_report_close(host, code, reason.data(), reason.size());
    }
  };
  callbacks.on_message = [host](bool is_text, std::string_view message) {
    wsfuzz_report(host, is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY,
                  message.data(), message.size());
  };
  callbacks.write = [host](std::string_view bytes) {
    return wsfuzz_write(host, bytes.data(), bytes.size());
  };
  callbacks.random_byte = [next = uint8_t{1}]() mutable { return next++; };
  return new BrowserSocket(config->role == WSFUZZ_SERVER, config->limit,
                           callbacks);
}

BrowserSocket* From(void* self) { return static_cast<BrowserSocket*>(self); }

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
      .name = "browser",
      .traits = WSFUZZ_TRAIT_NO_FRAGMENTS | WSFUZZ_TRAIT_NO_PING_CALLS |
                WSFUZZ_TRAIT_HIDES_PINGS | WSFUZZ_TRAIT_HIDES_PONGS,
      .connection = {Open, Receive, Destroy},
      .send = Send};
  return &kEndpoint;
}
