#include "tools/command/sockets/connection.h"

#include <linux/tcp.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace wsfuzz::sockets {
namespace {

template <typename Value>
void SetOption(const Descriptor& socket, int level, int name, Value value) {
  setsockopt(socket.get(), level, name, &value, sizeof value);
}

Descriptor NewSocket(const Address& address) {
  return Descriptor(
      socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

bool PollOne(int descriptor, int events, absl::Duration timeout) {
  pollfd wanted{descriptor, static_cast<int16_t>(events)};
  const timespec time =
      absl::ToTimespec(std::max(timeout, absl::ZeroDuration()));
  return ppoll(&wanted, 1, &time, nullptr) > 0;
}

}  // namespace

absl::StatusOr<std::vector<Address>> AddressesOf(const Url& url) {
  // With no name, getaddrinfo gives the loopback addresses.
  const char* name = url.host == "localhost" ? nullptr : url.host.c_str();
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  const int error = getaddrinfo(name, Cat(url.port).c_str(), &hints, &list);
  if (error != 0) return Error(url.host, ": ", gai_strerror(error));
  std::vector<Address> addresses;
  for (const addrinfo* each = list; each; each = each->ai_next) {
    // IPv4 goes first, as not every machine has the other.
    Address& address = *addresses.emplace(
        each->ai_family == AF_INET ? addresses.begin() : addresses.end());
    std::memcpy(&address, each->ai_addr, each->ai_addrlen);
  }
  freeaddrinfo(list);
  return addresses;
}

std::optional<Descriptor> Bind(Address& address) {
  Descriptor socket = NewSocket(address);
  if (socket.get() < 0) return std::nullopt;
  SetOption(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  socklen_t size = sizeof address;
  if (bind(socket.get(), &address.any, size) != 0) return std::nullopt;
  getsockname(socket.get(), &address.any, &size);
  return socket;
}

std::optional<Connection> Connection::Dial(const Address& address,
                                           absl::Duration timeout) {
  Descriptor socket = NewSocket(address);
  if (socket.get() < 0) return std::nullopt;
  SetOption(socket, SOL_SOCKET, SO_SNDTIMEO, absl::ToTimeval(timeout));
  if (connect(socket.get(), &address.any, sizeof address) != 0) {
    return std::nullopt;
  }
  return Connection(std::move(socket));
}

std::optional<Connection> Connection::Accept(const Descriptor& listener,
                                             absl::Duration timeout) {
  if (!PollOne(listener.get(), POLLIN, timeout)) return std::nullopt;
  Descriptor socket(accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
  if (socket.get() < 0) return std::nullopt;
  return Connection(std::move(socket));
}

Connection::Connection(Descriptor socket) : socket_(std::move(socket)) {
  SetOption(socket_, IPPROTO_TCP, TCP_NODELAY, 1);
  // Closing resets it. Thousands of ports in TIME_WAIT would leave none.
  SetOption(socket_, SOL_SOCKET, SO_LINGER, linger{.l_onoff = 1});
  socklen_t size = sizeof(Address);
  getsockname(socket_.get(), &own_address.any, &size);
  getpeername(socket_.get(), &far_address.any, &size);
}

size_t Connection::Send(ByteView bytes) {
  const ssize_t size = send(socket_.get(), bytes.data(), bytes.size(),
                            MSG_NOSIGNAL | MSG_DONTWAIT);
  if (size < 0) {
    was_reset |= errno != EAGAIN;
    return 0;
  }
  sent += static_cast<size_t>(size);
  return static_cast<size_t>(size);
}

void Connection::EndSending() { shutdown(socket_.get(), SHUT_WR); }

bool Connection::Receive() {
  bool has_news = false;
  while (!is_over()) {
    uint8_t block[1 << 16];
    const ssize_t size = recv(socket_.get(), block, sizeof block, MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN) break;
    has_news = true;
    has_ended = size <= 0;
    was_reset |= size < 0;
    if (size > 0) Append(received, {block, static_cast<size_t>(size)});
  }
  // Nagle's algorithm holds the far end's next bytes until we acknowledge.
  if (has_news) SetOption(socket_, IPPROTO_TCP, TCP_QUICKACK, 1);
  return has_news;
}

void Connection::Drop(size_t start, size_t end) {
  received.erase(received.begin() + static_cast<ptrdiff_t>(start),
                 received.begin() + static_cast<ptrdiff_t>(end));
}

void Connection::Pause(absl::Duration timeout, bool to_send) const {
  PollOne(socket_.get(), POLLIN | (to_send ? POLLOUT : 0), timeout);
}

}  // namespace wsfuzz::sockets
