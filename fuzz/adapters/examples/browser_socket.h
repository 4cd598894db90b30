// The starter's example library, with one callback for every end.

#ifndef WSFUZZ_FUZZ_ADAPTERS_EXAMPLES_BROWSER_SOCKET_H_
#define WSFUZZ_FUZZ_ADAPTERS_EXAMPLES_BROWSER_SOCKET_H_

#include "example_socket.h"

class BrowserSocket : public ExampleSocket {
 public:
  struct Callbacks {
    std::function<size_t(std::string_view bytes)> write;
    std::function<void(bool is_text, std::string_view message)> on_message;
    std::function<void(uint16_t code, std::string_view reason)> on_end;
    std::function<uint8_t()> random_byte;
  };

  BrowserSocket(bool is_server, uint64_t limit, const Callbacks& call)
      : ExampleSocket(is_server, limit,
                      {call.write, call.on_message, call.on_end,
                       [call] { call.on_end(1006, ""); }, call.random_byte}) {}
};

#endif  // WSFUZZ_FUZZ_ADAPTERS_EXAMPLES_BROWSER_SOCKET_H_
