// A small WebSocket library that stands in for yours.

#ifndef EXAMPLE_SOCKET_H_
#define EXAMPLE_SOCKET_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

class ExampleSocket {
 public:
  struct Callbacks {
    // Returns how many of the bytes the transport took.
    std::function<size_t(std::string_view bytes)> write;
    std::function<void(bool is_text, std::string_view message)> on_message;
    std::function<void(uint16_t code, std::string_view reason)> on_close;
    std::function<void()> on_error;
    std::function<uint8_t()> random_byte;
  };

  ExampleSocket(bool is_server, uint64_t limit, Callbacks callbacks)
      : is_server_(is_server), limit_(limit), call_(std::move(callbacks)) {}

  // Takes bytes from the peer. It answers Pings and Closes by itself.
  void Feed(std::string_view bytes);

  // Writes on, once a transport that took too little has room again.
  void Flush();

  // These trust their caller, who may be `on_message`. A code of zero stands
  // for none.
  void SendMessage(bool is_text, std::string_view message);
  void Close(uint16_t code, std::string_view reason);

 private:
  // Returns the size of the first frame, or zero if it cannot be had.
  size_t TakeFrame(std::string_view bytes);
  bool IsAllowed(int opcode, bool fin, uint64_t length) const;
  void TakeData(int opcode, bool fin, std::string_view payload);
  void TakeClose(std::string_view body);
  void Fail(uint16_t code);
  void Write(int opcode, std::string_view payload);

  const bool is_server_;
  const uint64_t limit_;
  const Callbacks call_;
  std::string unread_;
  std::string unsent_;
  int message_type_ = 0;  // Zero between messages.
  std::string message_;
  bool sent_close_ = false;
  bool ended_ = false;
};

#endif  // EXAMPLE_SOCKET_H_
