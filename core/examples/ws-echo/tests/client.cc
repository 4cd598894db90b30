#include "client.h"

#include <arpa/inet.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>
#include <system_error>

namespace wsfuzz::echo {
namespace {

size_t Checked(ssize_t result, const char* call) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), call);
  return static_cast<size_t>(result);
}

std::string BigEndian(uint64_t value, int size) {
  std::string bytes;
  while (size-- > 0) bytes += static_cast<char>(value >> (8 * size));
  return bytes;
}

std::string Header(int first_byte, size_t mask_bit, size_t length) {
  const std::string first(1, static_cast<char>(first_byte));
  if (length < 126) return first + BigEndian(mask_bit | length, 1);
  if (length < 65536) {
    return first + BigEndian(mask_bit | 126, 1) + BigEndian(length, 2);
  }
  return first + BigEndian(mask_bit | 127, 1) + BigEndian(length, 8);
}

}  // namespace

std::string ClientFrame(int first_byte, std::string_view payload) {
  constexpr char kKey[] = "\x5a\x01\x73\x2c";
  std::string masked(payload);
  char* bytes = masked.data();
  for (size_t i = 0, size = masked.size(); i < size; ++i) {
    bytes[i] = static_cast<char>(bytes[i] ^ kKey[i % 4]);
  }
  return Header(first_byte, 0x80, payload.size()) + kKey + masked;
}

std::string ServerFrame(int first_byte, std::string_view payload) {
  return Header(first_byte, 0, payload.size()).append(payload);
}

std::string Code(uint16_t code) { return BigEndian(code, 2); }

std::string Pattern(size_t size) {
  std::string bytes;
  for (char letter = '!'; letter < '!' + 89; ++letter) bytes += letter;
  while (bytes.size() < size) bytes += bytes;
  return bytes.substr(0, size);
}

Client::Client(const RunningServer& server)
    : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience = {.tv_sec = kPatienceMs / 1000};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  const sockaddr_in address = {
      .sin_family = AF_INET,
      .sin_port = htons(static_cast<uint16_t>(server.port())),
      .sin_addr = {htonl(INADDR_LOOPBACK)}};
  Checked(connect(socket_, reinterpret_cast<const sockaddr*>(&address),
                  sizeof(address)),
          "connect");
}

Client::~Client() { close(socket_); }

void Client::Open() {
  Send(kRequest);
  if (!Gets(kAccepted)) throw std::runtime_error("no upgrade");
}

void Client::Send(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(Checked(
        send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL), "send"));
  }
}

void Client::SendInChops(std::string_view bytes, size_t chop) {
  for (size_t at = 0; at < bytes.size(); at += chop) {
    Send(bytes.substr(at, chop));
    if (chop == 1) usleep(100);  // Lets the server read each byte alone.
  }
}

size_t Client::Flood(std::string_view bytes, size_t limit) {
  size_t sent = 0;
  pollfd wanted = {.fd = socket_, .events = POLLOUT};
  while (sent < limit && poll(&wanted, 1, 200) == 1) {
    const std::string_view rest = bytes.substr(sent % bytes.size());
    sent += Checked(
        send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT),
        "send");
  }
  return sent;
}

void Client::EndSending() { Checked(shutdown(socket_, SHUT_WR), "shutdown"); }

std::string Client::Read(size_t size) {
  std::string bytes(size, '\0');
  size_t filled = 0;
  while (filled < size) {
    const size_t count =
        Checked(recv(socket_, &bytes[filled], size - filled, 0), "recv");
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

std::string Client::ReadToEnd() {
  std::string bytes;
  for (std::string more; !(more = Read(1 << 16)).empty();) bytes += more;
  return bytes;
}

bool Client::Echoes(std::string_view payload, int first_byte) {
  Send(ClientFrame(first_byte, payload));
  return Gets(ServerFrame(first_byte, payload));
}

bool Client::GetsDropped() {
  for (int waited_ms = 0; waited_ms < kPatienceMs; waited_ms += 10) {
    if (send(socket_, "x", 1, MSG_NOSIGNAL) < 0) return errno != EAGAIN;
    usleep(10'000);
  }
  return false;
}

}  // namespace wsfuzz::echo
