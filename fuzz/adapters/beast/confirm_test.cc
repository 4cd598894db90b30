// Shows Beast's deviation through its own API, with nothing of wsfuzz.

#include <gtest/gtest.h>

#include <boost/beast/_experimental/test/stream.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <string>

namespace {

namespace beast = boost::beast;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

struct Outcome {
  beast::error_code error;
  bool is_text = false;
  std::string message;
};

// Each input is masked with a zero key.
Outcome ServerGiven(const std::string& frames) {
  boost::asio::io_context context;
  beast::websocket::stream<beast::test::stream, /*deflateSupported=*/false>
      server(context);
  beast::test::stream client = connect(server.next_layer());
  server.next_layer().append(
      "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
      "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
      "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  server.accept();
  server.next_layer().append(frames);
  client.close();
  Outcome outcome;
  beast::flat_buffer message;
  server.read(message, outcome.error);
  outcome.is_text = server.got_text();
  outcome.message = beast::buffers_to_string(message.data());
  return outcome;
}

TEST(Beast, DeliversHalfACharacterIfTheLastFragmentIsEmpty) {
  EXPECT_EQ(ServerGiven("\x01\x80\0\0\0\0\x80\x81\0\0\0\0\xe2"s).error,
            beast::websocket::error::bad_frame_payload);
  const Outcome outcome = ServerGiven("\x01\x81\0\0\0\0\xe2\x80\x80\0\0\0\0"s);
  EXPECT_FALSE(outcome.error) << outcome.error.message();
  EXPECT_TRUE(outcome.is_text);
  EXPECT_EQ(outcome.message, "\xe2");
}

}  // namespace
