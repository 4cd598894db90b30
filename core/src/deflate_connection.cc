#include "wsfuzz/core/deflate_connection.h"

#include <cstdint>

namespace wsfuzz::core {

DeflateConnection::DeflateConnection(const Connection& connection,
                                     const DeflateParameters& agreed,
                                     Inflater& inflater, Deflater& deflater)
    : inflater_(&inflater), deflater_(&deflater), connection_(connection) {
  const bool is_server = connection_.role() == Role::kServer;
  const bool server_keeps = !agreed.server_no_context_takeover;
  const bool client_keeps = !agreed.client_no_context_takeover;
  receiving_.keeps_window = is_server ? client_keeps : server_keeps;  // D-07
  sending_.keeps_window = is_server ? server_keeps : client_keeps;    // D-07
  const uint8_t bits =
      is_server ? agreed.server_max_window_bits : agreed.client_max_window_bits;
  if (bits != 0) sending_.window_bits = bits;  // D-08
}

}  // namespace wsfuzz::core
