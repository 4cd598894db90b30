#include "wsfuzz/core/connection.h"

namespace wsfuzz::core {

Connection Connection::Server(const Options& options) {
  return Connection(Role::kServer, {}, options);
}

Connection Connection::Client(KeySource keys, const Options& options) {
  return Connection(Role::kClient, keys, options);
}

Connection::Connection(Role role, KeySource keys, const Options& options)
    : incoming_{.decoder = FrameDecoder(role, options.kernels)},
      limit_(options.limit),
      keys_(keys) {}

Event Connection::EndTransport() {
  if (state_ == State::kClosed) return {};
  state_ = State::kClosed;
  return {.type = EventType::kClose, .code = kCloseTransportLost};
}

}  // namespace wsfuzz::core
