// A bare TCP client, and the bytes for it, made without the core.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_TESTS_CLIENT_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_TESTS_CLIENT_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "process.h"

namespace wsfuzz::echo {

// The key and the accept value are those of RFC 6455, 1.3.
inline constexpr std::string_view kRequest =
    "GET / HTTP/1.1\r\n"
    "Host: localhost\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    "Sec-WebSocket-Version: 13\r\n\r\n";
inline constexpr std::string_view kAccepted =
    "HTTP/1.1 101 Switching Protocols\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n";

inline constexpr size_t kMiB = size_t{1} << 20;

// First bytes of a frame.
inline constexpr int kFin = 0x80;
inline constexpr int kText = kFin | 0x1;
inline constexpr int kBinary = kFin | 0x2;
inline constexpr int kClose = kFin | 0x8;
inline constexpr int kPing = kFin | 0x9;
inline constexpr int kPong = kFin | 0xA;

std::string ClientFrame(int first_byte, std::string_view payload);
std::string ServerFrame(int first_byte, std::string_view payload);
std::string Code(uint16_t code);
// Bytes with a period that divides no buffer's size.
std::string Pattern(size_t size);

// A reset, or a wait past kPatienceMs, throws.
class Client {
 public:
  explicit Client(const RunningServer& server);
  Client(const Client&) = delete;
  ~Client();

  // Completes the opening handshake.
  void Open();
  void Send(std::string_view bytes);
  void SendInChops(std::string_view bytes, size_t chop);
  // Sends `bytes` over and over, until `limit` is reached or the server takes
  // no more. Returns how much went.
  size_t Flood(std::string_view bytes, size_t limit);
  void EndSending();

  // Shorter only if the server has ended TCP.
  std::string Read(size_t size);
  std::string ReadToEnd();
  // Whether `bytes` come next.
  bool Gets(std::string_view bytes) { return Read(bytes.size()) == bytes; }
  // Whether `payload` comes back.
  bool Echoes(std::string_view payload, int first_byte = kBinary);
  // Whether the server lets go of its socket while we keep sending.
  bool GetsDropped();

 private:
  int socket_;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_TESTS_CLIENT_H_
