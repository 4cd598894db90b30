// Measures the figures in docs/model.md: processor time for a connection that
// receives, or sends, one masked text message, and for a server's handshake.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string_view>
#include <vector>

#include "model_endpoint.h"

namespace {

constexpr uint8_t kKey[4] = {};

wsfuzz_host host = {
    .report = [](wsfuzz_host*, const wsfuzz_event*) {},
    .allocate = [](wsfuzz_host*, size_t size) { return std::malloc(size); },
    .release = [](wsfuzz_host*, void* memory) { std::free(memory); }};

template <typename Use>
double MicrosecondsPerConnection(wsfuzz_role role, Use use,
                                 const wsfuzz_opening* opening = nullptr) {
  const wsfuzz_receiver& connection = wsfuzz_get_model()->connection;
  const wsfuzz_config config = {
      .role = role, .limit = UINT64_MAX, .keys = kKey, .key_count = 1};
  // Batches double, so that reading the clock does not count.
  for (int count = 1;; count *= 2) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < count; ++i) {
      void* self = opening == nullptr ? connection.open(&config, &host)
                                      : wsfuzz_get_model()->handshake->open(
                                            &config, opening, &host);
      use(self);
      connection.destroy(self);
    }
    const double seconds =
        static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (seconds > 0.5) return 1e6 * seconds / count;
  }
}

}  // namespace

int main() {
  const wsfuzz_endpoint& model = *wsfuzz_get_model();
  std::printf("%10s %14s %14s\n", "bytes", "receive (us)", "send (us)");
  for (const size_t size : {16U, 512U, 1U << 16, 1U << 20, 1U << 24}) {
    const std::vector<uint8_t> text(size, 'a');
    const wsfuzz_header header = {
        .length = size, .opcode = 1, .fin = true, .masked = true};
    std::vector<uint8_t> frame(size + 14);
    frame.resize(model.encoder->encode_frame({}, &header, text.data(),
                                             frame.data(), frame.size()));
    const wsfuzz_call call = {
        .opcode = 1, .fin = true, .data = text.data(), .size = size};
    const double receive =
        MicrosecondsPerConnection(WSFUZZ_SERVER, [&](void* self) {
          model.connection.receive(self, frame.data(), frame.size());
        });
    const double send = MicrosecondsPerConnection(
        WSFUZZ_CLIENT, [&](void* self) { model.send(self, &call); });
    std::printf("%10zu %14.1f %14.1f\n", size, receive, send);
  }

  constexpr std::string_view kRequest =
      "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
      "Connection: Upgrade\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
      "Sec-WebSocket-Version: 13\r\n\r\n";
  std::vector<uint8_t> request(kRequest.begin(), kRequest.end());
  const wsfuzz_opening opening = {.head_limit = request.size()};
  const double handshake = MicrosecondsPerConnection(
      WSFUZZ_SERVER,
      [&](void* self) {
        model.connection.receive(self, request.data(), request.size());
      },
      &opening);
  std::printf("%10s %14.1f\n", "handshake", handshake);
}
