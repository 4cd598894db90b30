// An open libwebsockets connection over a local socket. The library has no
// transport in memory.

#ifndef WSFUZZ_FUZZ_ADAPTERS_LIBWEBSOCKETS_UPGRADED_H_
#define WSFUZZ_FUZZ_ADAPTERS_LIBWEBSOCKETS_UPGRADED_H_

#include <libwebsockets.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace wsfuzz::peers {

// Gets the callbacks of one connection, and holds the far end of its socket.
class LwsLink {
 public:
  LwsLink() = default;
  LwsLink(const LwsLink&) = delete;
  LwsLink& operator=(const LwsLink&) = delete;

  virtual ~LwsLink() {
    close(far_end_);
    if (wsi_ == nullptr) return;
    lws_set_opaque_user_data(wsi_, nullptr);
    // The hang-up makes the library free the connection.
    for (int turn = 0; turn < kHandshakeTurns; ++turn) Turn();
  }

  // Does the opening handshake.
  void Upgrade(bool is_server) {
    is_server ? AskForUpgrade() : GrantUpgrade();
    Require(is_open_, "the handshake");
  }

  // One turn of the event loop, which does not wait.
  static void Turn() { lws_service(Context(), /*timeout_ms=*/-1); }

  // Returns what the library has written since the last call.
  std::string TakeWritten() const {
    std::string written;
    std::array<char, 4096> piece;
    for (;;) {
      const ssize_t size =
          recv(far_end_, piece.data(), piece.size(), MSG_DONTWAIT);
      if (size <= 0) return written;
      written.append(piece.data(), static_cast<size_t>(size));
    }
  }

  // Returns how many of the bytes the socket took.
  size_t Offer(std::string_view bytes) const {
    const ssize_t size =
        send(far_end_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    return size < 0 ? 0 : static_cast<size_t>(size);
  }

  void EndTransport() const { shutdown(far_end_, SHUT_WR); }

  // Null once the library has freed the connection.
  lws* wsi() const { return wsi_; }

 private:
  static constexpr int kHandshakeTurns = 4;
  // It must hold all that a client receives in a fuzzed scenario.
  static constexpr size_t kClientBuffer = 512 << 10;

  // Called once the connection is open. Returns false to close it.
  virtual bool OnCallback(lws_callback_reasons reason,
                          std::string_view data) = 0;

  static int Dispatch(lws* wsi, lws_callback_reasons reason, void* /*user*/,
                      void* data, size_t size) {
    auto* self = static_cast<LwsLink*>(
        wsi == nullptr ? nullptr : lws_get_opaque_user_data(wsi));
    if (self == nullptr) return 0;
    if (reason == LWS_CALLBACK_WSI_DESTROY) {
      self->wsi_ = nullptr;
    } else if (self->is_open_) {
      const std::string_view bytes(static_cast<char*>(data),
                                   data == nullptr ? 0 : size);
      return self->OnCallback(reason, bytes) ? 0 : -1;
    } else {
      self->is_open_ = reason == LWS_CALLBACK_ESTABLISHED ||
                       reason == LWS_CALLBACK_CLIENT_ESTABLISHED;
    }
    return 0;
  }

  // One context serves all connections, because making one is slow.
  static lws_context* Context() {
    static constexpr std::array<lws_protocols, 3> kProtocols = {
        {{.name = "server", .callback = Dispatch},
         {.name = "client",
          .callback = Dispatch,
          .rx_buffer_size = kClientBuffer}}};
    static lws_context* const kContext = [] {
      lws_set_log_level(0, nullptr);
      lws_context_creation_info info = {};
      info.port = CONTEXT_PORT_NO_LISTEN_SERVER;
      info.protocols = kProtocols.data();
      info.options = LWS_SERVER_OPTION_VALIDATE_UTF8;
      info.gid = static_cast<decltype(info.gid)>(-1);
      info.uid = static_cast<decltype(info.uid)>(-1);
      info.fd_limit_per_thread = 32;
      // Otherwise it takes its proxy from the environment.
      info.http_proxy_address = "";
      return lws_create_context(&info);
    }();
    Require(kContext != nullptr, "making a context");
    return kContext;
  }

  static void Require(bool succeeded, const char* step) {
    if (succeeded) return;
    std::fprintf(stderr, "libwebsockets: %s failed\n", step);
    std::exit(2);
  }

  // Gives the library one part of the handshake, and returns its next.
  std::string Exchange(std::string_view head) const {
    Offer(head);
    for (int turn = 0; turn < kHandshakeTurns; ++turn) Turn();
    return TakeWritten();
  }

  void AskForUpgrade() {
    std::array<int, 2> ends = {};
    Require(
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0,
        "socketpair");
    far_end_ = ends[0];
    wsi_ = lws_adopt_socket(Context(), ends[1]);
    Require(wsi_ != nullptr, "adopting a socket");
    lws_set_opaque_user_data(wsi_, this);
    Exchange(
        "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
        "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  }

  // A client cannot adopt a socket, so it connects to one in the abstract
  // namespace, under a name that the kernel picks.
  void Connect() {
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    sockaddr_un name = {.sun_family = AF_UNIX};
    socklen_t size = sizeof(name);
    auto* generic = reinterpret_cast<sockaddr*>(&name);
    Require(bind(listener, generic, sizeof(name.sun_family)) == 0 &&
                listen(listener, 1) == 0 &&
                getsockname(listener, generic, &size) == 0,
            "listening on a local socket");
    const std::string address = std::string("+@") + &name.sun_path[1];
    lws_client_connect_info info = {};
    info.context = Context();
    info.address = address.c_str();
    info.host = "localhost";
    info.path = "/";
    info.local_protocol_name = "client";
    info.opaque_user_data = this;
    wsi_ = lws_client_connect_via_info(&info);
    far_end_ = accept(listener, nullptr, nullptr);
    close(listener);
    Require(wsi_ != nullptr && far_end_ >= 0, "connecting");
  }

  void GrantUpgrade() {
    Connect();
    constexpr std::string_view kField = "Sec-WebSocket-Key: ";
    const std::string request = Exchange("");
    const size_t field = request.find(kField);
    Require(field != std::string::npos, "the client's request");
    const std::string text = request.substr(field + kField.size(), 24) +
                             "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<unsigned char, 20> digest = {};
    lws_SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
             digest.data());
    std::array<char, 32> proof = {};
    lws_b64_encode_string(reinterpret_cast<char*>(digest.data()), digest.size(),
                          proof.data(), proof.size());
    Exchange(std::string("HTTP/1.1 101 Switching Protocols\r\n"
                         "Upgrade: websocket\r\nConnection: Upgrade\r\n"
                         "Sec-WebSocket-Accept: ") +
             proof.data() + "\r\n\r\n");
  }

  lws* wsi_ = nullptr;
  int far_end_ = -1;
  bool is_open_ = false;
};

}  // namespace wsfuzz::peers

#endif  // WSFUZZ_FUZZ_ADAPTERS_LIBWEBSOCKETS_UPGRADED_H_
