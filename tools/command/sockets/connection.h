// TCP, with no waiting but in Pause().

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_CONNECTION_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_CONNECTION_H_

#include <netinet/in.h>

#include <optional>
#include <vector>

#include "absl/time/time.h"
#include "fuzz/base/bytes.h"
#include "tools/command/sockets/url.h"
#include "tools/command/support/files.h"

namespace wsfuzz::sockets {

union Address {
  sockaddr any;
  sockaddr_in four;
  sockaddr_in6 six;

  // The two families keep it in the same place.
  uint16_t port() const { return ntohs(four.sin_port); }
  void set_port(uint16_t port) { four.sin_port = htons(port); }
};

// `localhost` stands for both loopback addresses, whatever a resolver says.
absl::StatusOr<std::vector<Address>> AddressesOf(const Url& url);

// Binds `address`, and sets its port if that is 0. Fails with errno.
std::optional<Descriptor> Bind(Address& address);

class Connection {
 public:
  // Fails with errno, which is EINPROGRESS after `timeout`.
  static std::optional<Connection> Dial(const Address& address,
                                        absl::Duration timeout);
  static std::optional<Connection> Accept(const Descriptor& listener,
                                          absl::Duration timeout);

  // Gives how many of the bytes there was room for.
  size_t Send(ByteView bytes);
  void EndSending();
  // Takes all that has come. Gives whether there was any, or the end.
  bool Receive();
  void Drop(size_t start, size_t end);  // Of `received`.
  // Until there is something to receive, or with `to_send` room to send.
  void Pause(absl::Duration timeout, bool to_send = false) const;

  // Nothing more will be received.
  bool is_over() const { return has_ended || is_flooded(); }
  bool is_flooded() const { return received.size() > most_received; }

  Bytes received;
  size_t most_received = 1 << 20;
  uint64_t sent = 0;
  bool has_ended = false;
  bool was_reset = false;
  Address own_address{};
  Address far_address{};

 private:
  explicit Connection(Descriptor socket);

  Descriptor socket_;
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_CONNECTION_H_
