// A transport in memory, with what Beast asks of a stream.

#ifndef WSFUZZ_FUZZ_ADAPTERS_BEAST_MEMORY_STREAM_H_
#define WSFUZZ_FUZZ_ADAPTERS_BEAST_MEMORY_STREAM_H_

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/buffers_range.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/error.hpp>
#include <boost/beast/core/role.hpp>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace wsfuzz::peers {

namespace asio = boost::asio;
namespace beast = boost::beast;

class MemoryStream {
 public:
  using executor_type = asio::io_context::executor_type;

  explicit MemoryStream(asio::io_context& context) : context_(context) {}

  // Returns how many of the bytes the transport took.
  std::function<size_t(std::string_view)> on_write;

  void Feed(std::string_view bytes) {
    unread_.erase(0, std::exchange(taken_, 0)).append(bytes);
    FinishRead();
  }

  void End() {
    ended_ = true;
    FinishRead();
    if (writer_) {
      Post(std::exchange(writer_, nullptr), asio::error::broken_pipe, 0);
    }
  }

  // A write waits for as long as the transport takes none of it.
  void FinishWrite() {
    if (!writer_) return;
    const size_t size = on_write(unwritten_);
    if (size > 0 || unwritten_.empty()) {
      Post(std::exchange(writer_, nullptr), {}, size);
    }
  }

  executor_type get_executor() { return context_.get_executor(); }

  // The synchronous calls serve the upgrade, which never has to wait.
  template <typename Buffers>
  size_t read_some(const Buffers& buffers, beast::error_code& error) {
    const size_t size =
        asio::buffer_copy(buffers, asio::buffer(unread_) + taken_);
    taken_ += size;
    error = {};
    if (size == 0 && asio::buffer_size(buffers) > 0) error = asio::error::eof;
    return size;
  }

  template <typename Buffers>
  size_t write_some(const Buffers& buffers, beast::error_code& error) {
    error = {};
    return on_write(beast::buffers_to_string(buffers));
  }

  // Beast requires the throwing forms to be declared, but calls neither.
  template <typename Buffers>
  size_t read_some(const Buffers& buffers);
  template <typename Buffers>
  size_t write_some(const Buffers& buffers);

  template <typename Buffers, typename Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    room_ = {};
    for (const asio::mutable_buffer room : beast::buffers_range_ref(buffers)) {
      if (room_.size() == 0) room_ = room;
    }
    reader_ = Shared(std::forward<Handler>(handler));
    FinishRead();
  }

  template <typename Buffers, typename Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    unwritten_ = beast::buffers_to_string(buffers);
    writer_ = Shared(std::forward<Handler>(handler));
    FinishWrite();
  }

  template <typename Handler>
  friend void async_teardown(beast::role_type /*role*/, MemoryStream& stream,
                             Handler&& handler) {
    asio::post(stream.context_,
               [done = std::forward<Handler>(handler)]() mutable {
                 done(beast::error_code());
               });
  }

  friend void beast_close_socket(MemoryStream& stream) { stream.End(); }

 private:
  using Completion = std::function<void(beast::error_code, size_t)>;

  // Beast's handlers cannot be copied, as std::function requires.
  template <typename Handler>
  static Completion Shared(Handler handler) {
    return
        [shared = std::make_shared<Handler>(std::move(handler))](
            beast::error_code error, size_t size) { (*shared)(error, size); };
  }

  void Post(Completion completion, beast::error_code error, size_t size) {
    asio::post(context_, [done = std::move(completion), error, size] {
      done(error, size);
    });
  }

  void FinishRead() {
    const bool must_wait = taken_ == unread_.size() && room_.size() > 0;
    if (!reader_ || (must_wait && !ended_)) return;
    beast::error_code error;
    const size_t size = read_some(room_, error);
    Post(std::exchange(reader_, nullptr), error, size);
  }

  asio::io_context& context_;
  std::string unread_;
  size_t taken_ = 0;
  bool ended_ = false;
  asio::mutable_buffer room_;
  Completion reader_;
  std::string unwritten_;
  Completion writer_;
};

}  // namespace wsfuzz::peers

#endif  // WSFUZZ_FUZZ_ADAPTERS_BEAST_MEMORY_STREAM_H_
