// Boost.Beast: synchronous calls, deflate support compiled in only where it is
// used, and one message buffer that is used again and again.

#include <boost/asio/io_context.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "contender.h"

namespace wsfuzz::bench {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;

constexpr std::string_view kUpgradeRequest =
    "GET / HTTP/1.1\r\n"
    "Host: localhost\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    "Sec-WebSocket-Extensions: permessage-deflate\r\n"
    "Sec-WebSocket-Version: 13\r\n\r\n";

// The harness as one of Beast's synchronous streams.
class Stream {
 public:
  using executor_type = asio::io_context::executor_type;

  Stream(asio::io_context& context, Harness& harness)
      : context_(context), harness_(harness) {}

  executor_type get_executor() { return context_.get_executor(); }

  template <typename Buffers>
  size_t read_some(const Buffers& buffers, beast::error_code& error) {
    size_t size = 0;
    for (const asio::mutable_buffer buffer :
         beast::buffers_range_ref(buffers)) {
      size = harness_.ReadInto(buffer.data(), buffer.size());
      if (size != 0) break;
    }
    error = {};
    if (size == 0) error = asio::error::eof;
    return size;
  }

  template <typename Buffers>
  size_t write_some(const Buffers& buffers, beast::error_code& error) {
    size_t size = 0;
    for (const asio::const_buffer buffer : beast::buffers_range_ref(buffers)) {
      harness_.Write(buffer.data(), buffer.size());
      size += buffer.size();
    }
    error = {};
    return size;
  }

  // Beast requires the throwing forms to be declared, but calls neither.
  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);

  friend void teardown(beast::role_type /*role*/, Stream& /*stream*/,
                       beast::error_code& error) {
    error = {};
  }

 private:
  asio::io_context& context_;
  Harness& harness_;
};

template <bool kDeflate>
class Beast : public Contender {
 public:
  explicit Beast(Harness& harness)
      : harness_(harness), socket_(context_, harness) {
    socket_.set_option(
        beast::websocket::permessage_deflate{.server_enable = kDeflate});
    socket_.accept(asio::buffer(kUpgradeRequest), error_);
    socket_.read_message_max(kMessageLimit);
    socket_.auto_fragment(false);
    socket_.text(harness.workload().is_text);
    message_.reserve(kMessageLimit);
  }

  void ReceiveAll() override {
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      socket_.read(message_, error_);
      if (error_) return;
      harness_.Deliver(message_.data().data(), message_.size());
      message_.clear();
    }
  }

  void SendAll() override {
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      socket_.write(asio::buffer(harness_.workload().message), error_);
    }
  }

  // Both use one stream again and again, which spares Beast its construction.
  void AcceptAll() override {
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      socket_.accept(error_);
      if (error_) return;
      harness_.Opened();
    }
  }

  void ConnectAll() override {
    for (size_t i = 0; i < harness_.workload().count; ++i) {
      socket_.handshake(kHost, kPath, error_);
      if (error_) return;
      harness_.Opened();
    }
  }

 private:
  Harness& harness_;
  asio::io_context context_;
  beast::websocket::stream<Stream, kDeflate> socket_;
  beast::flat_buffer message_;
  beast::error_code error_;
};

}  // namespace

std::unique_ptr<Contender> MakeBeast(Harness& harness) {
  if (harness.workload().is_compressed()) {
    return std::make_unique<Beast<true>>(harness);
  }
  return std::make_unique<Beast<false>>(harness);
}

}  // namespace wsfuzz::bench
