#include "server.h"

#include <chrono>
#include <iostream>
#include <memory>
#include <new>
#include <utility>

namespace wsfuzz::echo {

Server::Server(const Tcp::endpoint& endpoint, Timeouts timeouts)
    : timeouts_(timeouts), acceptor_(io_, endpoint) {}

void Server::Run() {
  signals_.async_wait([this](error_code, int) { Stop(); });
  Accept();
  while (!io_.stopped()) {
    try {
      io_.run();
    } catch (const std::bad_alloc&) {
      // Unwinding has destroyed the session that asked. The others go on.
      std::cerr << "ws-echo: out of memory, so a connection was dropped\n";
    }
  }
}

void Server::Accept() {
  acceptor_.async_accept([this](error_code error, Socket socket) {
    if (!acceptor_.is_open()) return;
    if (error) return RetryAccept(error);
    last_accept_error_.clear();
    Accept();
    std::make_shared<Session>(std::move(socket), timeouts_, sessions_)->Start();
  });
}

// An error such as a lack of descriptors lasts, so trying at once would spin.
void Server::RetryAccept(error_code error) {
  if (std::exchange(last_accept_error_, error) != error) {
    std::cerr << "ws-echo: cannot accept for now: " + error.message() + "\n";
  }
  retry_.expires_after(std::chrono::milliseconds(100));
  retry_.async_wait([this](error_code) { Accept(); });
}

void Server::Stop() {
  signals_.clear();  // A second signal ends the process at once.
  acceptor_.close();
  for (Session* session : sessions_) session->GoAway();
}

}  // namespace wsfuzz::echo
