// What the core's tests share: bytes written by hand, and an application that
// keeps a log.

#ifndef WSFUZZ_CORE_TESTS_SUPPORT_H_
#define WSFUZZ_CORE_TESTS_SUPPORT_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "wsfuzz/core/connection.h"
#include "wsfuzz/core/message_assembler.h"

namespace wsfuzz::core {

using Bytes = std::string;

// Pairs of hex digits. Spaces are skipped.
Bytes Hex(std::string_view digits);
std::span<const uint8_t> View(std::string_view bytes);
Bytes Copy(std::span<const uint8_t> bytes);

// The key of the examples in RFC 6455, 5.7.
inline constexpr std::string_view kRfcKey = "\x37\xfa\x21\x3d";

// These three build what an endpoint in role `to` receives, without the core.
// `length_size` is that of the extended length: 0, 2 or 8.
Bytes Header(Role to, uint8_t first_byte, uint64_t length, size_t length_size,
             std::string_view key = kRfcKey);
Bytes Frame(Role to, uint8_t first_byte, std::string_view payload,
            std::string_view key = kRfcKey);
Bytes Masked(std::string_view payload, std::string_view key);

Bytes CloseBody(uint16_t code, std::string_view reason = "");
Bytes EncodeUtf8(uint32_t scalar);

std::vector<KernelPath> AvailablePaths();
inline constexpr Role kRoles[] = {Role::kServer, Role::kClient};
Role PeerOf(Role role);

// The same numbers with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  size_t Below(size_t bound);
  Bytes Binary(size_t size);
  // At least `size` bytes, in runs of characters of one width.
  Bytes Text(size_t size);

 private:
  uint64_t state_;
};

// Drives a connection with exact-size buffers. Every call starts with no room,
// so each reply is first refused. As a client it masks with kRfcKey.
class Application {
 public:
  explicit Application(Role role, const Options& options = {});
  Application(const Application&) = delete;
  Application& operator=(const Application&) = delete;

  void Receive(std::string_view read);
  SendStatus Send(Opcode opcode, std::string_view payload,
                  Fin fin = Fin::kLast);
  SendStatus SendClose(uint16_t code, std::string_view reason = "");

  Connection& connection() { return connection_; }
  // One entry for each whole message or other event, such as "text hi",
  // "close 1000 bye" or "fail F-07 1002 at 1".
  const std::vector<std::string>& log() const { return log_; }
  // What was streamed of a message that has not ended.
  const Bytes& unfinished() const { return unfinished_; }
  const Bytes& sent() const { return sent_; }
  size_t keys_used() const { return keys_used_; }

 private:
  static MaskKey NextKey(void* context);
  template <typename Call>
  SendStatus SendWith(Call call);
  void Record(const Event& event);

  Connection connection_;
  std::vector<uint8_t> message_buffer_;
  MessageAssembler assembler_;
  std::vector<std::string> log_;
  Bytes unfinished_;
  Bytes sent_;
  size_t received_ = 0;
  size_t keys_used_ = 0;
};

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_TESTS_SUPPORT_H_
