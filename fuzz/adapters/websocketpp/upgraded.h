// An open WebSocket++ connection on the library's iostream transport.

#ifndef WSFUZZ_FUZZ_ADAPTERS_WEBSOCKETPP_UPGRADED_H_
#define WSFUZZ_FUZZ_ADAPTERS_WEBSOCKETPP_UPGRADED_H_

#include <string>
#include <websocketpp/client.hpp>
#include <websocketpp/config/core_client.hpp>
#include <websocketpp/extensions/permessage_deflate/enabled.hpp>
#include <websocketpp/server.hpp>

namespace wsfuzz::peers {

namespace ws = websocketpp;

// Whether the handshakes from now on have permessage-deflate. The library makes
// that choice by a type, and a second type would double the time to compile.
inline bool compresses = false;

struct Deflate : ws::extensions::permessage_deflate::enabled<void> {
  static bool is_implemented() { return compresses; }
};

// The configuration that draws mask keys. It serves a server as well.
struct Config : ws::config::core_client {
  using permessage_deflate_type =
      Deflate;  // NOLINT(readability-identifier-naming)
};
using Link = ws::connection<Config>::ptr;

template <typename Endpoint>
Endpoint& Silent() {
  static Endpoint endpoint;
  endpoint.clear_access_channels(ws::log::alevel::all);
  endpoint.clear_error_channels(ws::log::elevel::all);
  return endpoint;
}

// Has a client and a server shake hands, and keeps one. The caller must give
// it a write handler.
inline Link Upgraded(bool is_server, size_t limit) {
  compresses = false;
  ws::lib::error_code error;
  const Link server = Silent<ws::server<Config>>().get_connection();
  const Link client =
      Silent<ws::client<Config>>().get_connection("ws://localhost", error);
  std::string written;
  for (const Link& link : {server, client}) {
    link->set_max_message_size(limit);
    link->set_write_handler(
        [&](const ws::connection_hdl&, const char* data, size_t size) {
          written.append(data, size);
          return ws::lib::error_code();
        });
    link->start();
  }
  for (const Link& link : {server, client}) {
    const std::string bytes = std::exchange(written, "");
    link->read_all(bytes.data(), bytes.size());
  }
  (is_server ? client : server)->eof();
  return is_server ? server : client;
}

}  // namespace wsfuzz::peers

#endif  // WSFUZZ_FUZZ_ADAPTERS_WEBSOCKETPP_UPGRADED_H_
