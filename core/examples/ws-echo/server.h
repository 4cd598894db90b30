// The listening socket, and the one thread that serves all sessions.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_SERVER_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_SERVER_H_

#include <csignal>
#include <unordered_set>

#include "boost/asio/basic_signal_set.hpp"
#include "session.h"

namespace wsfuzz::echo {

class Server {
 public:
  // Throws boost::system::system_error if it cannot listen.
  Server(const Tcp::endpoint& endpoint, Timeouts timeouts);

  Tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  // Returns after SIGINT or SIGTERM, once every session has ended.
  void Run();

 private:
  void Accept();
  void RetryAccept(error_code error);
  void Stop();

  Timeouts timeouts_;
  std::unordered_set<Session*> sessions_;  // Outlives their owner, `io_`.
  asio::io_context io_{1};
  asio::basic_signal_set<Executor> signals_{io_, SIGINT, SIGTERM};
  Tcp::acceptor::rebind_executor<Executor>::other acceptor_;
  Timer retry_{io_};
  error_code last_accept_error_;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_SERVER_H_
