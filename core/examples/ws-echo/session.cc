#include "session.h"

#include <utility>

namespace wsfuzz::echo {

Session::Session(Socket socket, Timeouts timeouts,
                 std::unordered_set<Session*>& live)
    : socket_(std::move(socket)),
      deadline_(socket_.get_executor()),
      timeouts_(timeouts),
      live_(live) {
  live_.insert(this);
}

Session::~Session() { live_.erase(this); }

void Session::Start() {
  error_code error;
  socket_.set_option(Tcp::no_delay(true), error);
  if (!error) socket_.non_blocking(true, error);
  if (error) return;
  DropAfter(timeouts_.handshake);
  Step();
}

void Session::GoAway() {
  error_code ignored;
  if (handshake_) socket_.close(ignored);
  if (!echo_) return;
  echo_->GoAway(output_);
  DropAfter(timeouts_.close);
  socket_.cancel(ignored);  // Ends the wait, so that the Close is written.
}

void Session::Step() {
  // Back-pressure: a peer is not read until it has taken what it is owed.
  if (output_.empty() && !Read()) return;
  if (!output_.empty() && !Write()) return;
  // A wait that fails needs no care: the next read or write fails too.
  socket_.async_wait(output_.empty() ? Socket::wait_read : Socket::wait_write,
                     [self = shared_from_this()](error_code) { self->Step(); });
}

bool Session::Read() {
  uint8_t buffer[64 << 10];
  error_code error;
  const size_t size = socket_.read_some(asio::buffer(buffer), error);
  if (error) return error == asio::error::would_block;
  Receive({buffer, size});
  return true;
}

bool Session::Write() {
  error_code error;
  written_ += socket_.write_some(asio::buffer(output_) + written_, error);
  if (error) return error == asio::error::would_block;
  if (written_ == output_.size()) {
    output_ = std::vector<uint8_t>();  // clear() would keep the memory.
    written_ = 0;
  }
  // Each write renews the timeout, since a slow reader is not a dead one.
  if (!handshake_ && !echo_) Finish();
  return true;
}

void Session::Receive(std::span<uint8_t> input) {
  if (handshake_) {
    const std::optional<core::Connection> connection =
        handshake_->Receive(input, output_);
    if (handshake_->refused()) return Finish();
    if (!connection) return;
    echo_.emplace(*connection, handshake_->deflate());
    handshake_.reset();
    deadline_.expires_at(Timer::time_point::max());
  }
  if (!echo_) return;
  echo_->Receive(input, output_);
  if (echo_->closed()) Finish();
}

void Session::Finish() {
  handshake_.reset();
  echo_.reset();
  DropAfter(timeouts_.close);
  // The server ends TCP first (7.1.1), but reads on to the peer's end: closing
  // with input unread sends a reset, which can destroy our last bytes.
  error_code ignored;
  if (output_.empty()) socket_.shutdown(Socket::shutdown_send, ignored);
}

void Session::DropAfter(std::chrono::milliseconds timeout) {
  deadline_.expires_after(timeout);
  deadline_.async_wait([weak = weak_from_this()](error_code) {
    // The error cannot tell: a deadline may be moved just after it has passed.
    const std::shared_ptr<Session> self = weak.lock();
    if (self && self->deadline_.expiry() <= Timer::clock_type::now()) {
      error_code ignored;
      self->socket_.close(ignored);
    }
  });
}

}  // namespace wsfuzz::echo
