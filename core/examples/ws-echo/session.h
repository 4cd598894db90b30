// One client's socket, from its request to its end.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_SESSION_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_SESSION_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

#include "boost/asio/io_context.hpp"
#include "boost/asio/ip/tcp.hpp"
#include "boost/asio/steady_timer.hpp"
#include "echo.h"
#include "handshake.h"

namespace wsfuzz::echo {

namespace asio = boost::asio;
using boost::system::error_code;
using Tcp = asio::ip::tcp;
// Naming the executor spares each handler the type-erased default.
using Executor = asio::io_context::executor_type;
using Socket = Tcp::socket::rebind_executor<Executor>::other;
using Timer = asio::steady_timer::rebind_executor<Executor>::other;

struct Timeouts {
  std::chrono::milliseconds handshake;
  std::chrono::milliseconds close;
};

// A session waits until its socket is ready and only then reads or writes, so
// an idle one holds no buffer. That one wait is also what keeps it alive.
class Session : public std::enable_shared_from_this<Session> {
 public:
  // It is a member of `live` for as long as it exists.
  Session(Socket socket, Timeouts timeouts, std::unordered_set<Session*>& live);
  ~Session();

  void Start();
  // Says goodbye, since the server is stopping.
  void GoAway();

 private:
  void Step();
  // These two return false if the transport has ended.
  bool Read();
  bool Write();
  void Receive(std::span<uint8_t> input);
  void Finish();
  void DropAfter(std::chrono::milliseconds timeout);

  Socket socket_;
  Timer deadline_;
  Timeouts timeouts_;
  std::unordered_set<Session*>& live_;

  // One after the other. With neither, all that is to be sent is in `output_`.
  std::unique_ptr<Handshake> handshake_ = std::make_unique<Handshake>();
  std::optional<Echo> echo_;

  std::vector<uint8_t> output_;
  size_t written_ = 0;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_SESSION_H_
