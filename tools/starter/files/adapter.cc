// Translates between wsfuzz and your library, and adds no protocol logic.
// wsfuzz/include/wsfuzz/endpoint.h explains each entry and trait.

#include <wsfuzz/endpoint.h>

#include <optional>

#include "example_handshake.h"

namespace {

ExampleSocket::Callbacks CallbacksFor(wsfuzz_host* host) {
  ExampleSocket::Callbacks callbacks;
  callbacks.write = [=](std::string_view bytes) {
    return wsfuzz_write(host, bytes.data(), bytes.size());
  };
  callbacks.on_message = [=](bool is_text, std::string_view message) {
    wsfuzz_report(host, is_text ? WSFUZZ_EVENT_TEXT : WSFUZZ_EVENT_BINARY,
                  message.data(), message.size());
  };
  callbacks.on_close = [=](uint16_t code, std::string_view reason) {
    wsfuzz_report_close(host, code, reason.data(), reason.size());
  };
  callbacks.on_error = [=] { wsfuzz_report_failure(host); };
  // True randomness would make findings hard to repeat.
  callbacks.random_byte = [next = uint8_t{1}]() mutable { return next++; };
  return callbacks;
}

struct Connection : ExampleSocket {
  using ExampleSocket::ExampleSocket;
  std::optional<example::Handshake> handshake;
};

Connection* From(void* self) { return static_cast<Connection*>(self); }

// A connection just after its opening handshake.
void* Open(const wsfuzz_config* config, wsfuzz_host* host) {
  return new Connection(config->role == WSFUZZ_SERVER, config->limit,
                        CallbacksFor(host));
}

std::string Text(wsfuzz_string of) { return {of.data, of.size}; }

// One just before it.
void* OpenEarly(const wsfuzz_config* config, const wsfuzz_opening* opening,
                wsfuzz_host* host) {
  Connection* self = From(Open(config, host));
  example::Handshake& handshake = self->handshake.emplace(CallbacksFor(host));
  handshake.on_open = [=](std::string_view name) {
    wsfuzz_report(host, WSFUZZ_EVENT_OPEN, name.data(), name.size());
  };
  for (size_t i = 0; i < opening->subprotocol_count; ++i) {
    handshake.subprotocols.insert(Text(opening->subprotocols[i]));
  }
  if (config->role == WSFUZZ_SERVER) return self;
  handshake.Connect(Text(opening->host), Text(opening->path));
  return self;
}

void Receive(void* self, uint8_t* data, size_t size) {
  std::string_view bytes(reinterpret_cast<char*>(data), size);
  if (From(self)->handshake) bytes = From(self)->handshake->Feed(bytes);
  From(self)->Feed(bytes);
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

void ResumeWriting(void* self) { From(self)->Flush(); }

void Destroy(void* self) { delete From(self); }

}  // namespace

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  static constexpr wsfuzz_handshake kHandshake = {OpenEarly};
  static constexpr wsfuzz_endpoint kEndpoint = {
      .version = WSFUZZ_ENDPOINT_VERSION,
      .size = sizeof(wsfuzz_endpoint),
      .name = "example",
      .traits = WSFUZZ_TRAIT_NO_FRAGMENTS | WSFUZZ_TRAIT_NO_PING_CALLS |
                WSFUZZ_TRAIT_HIDES_PINGS | WSFUZZ_TRAIT_HIDES_PONGS,
      .connection = {Open, Receive, Destroy},
      .send = Send,
      // Leave out those that your library has no use for.
      .resume_writing = ResumeWriting,
      .send_from_callback = Send,
      .handshake = &kHandshake};
  return &kEndpoint;
}
