// Shows Beast's deviations through its own API, with nothing of wsfuzz.

#include <gtest/gtest.h>

#include <boost/beast/_experimental/test/stream.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <optional>
#include <string>

#include "edited_head.h"

namespace {

namespace beast = boost::beast;
using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

// A server's inputs are masked with a zero key.
class Beast : public testing::Test {
 protected:
  Beast() {
    server.next_layer().append(kValidRequest);
    server.accept();
    client.clear();
  }

  // The transport ends behind the frames, so that no call blocks.
  void Give(const std::string& frames) {
    server.next_layer().append(frames);
    client.close();
  }

  void StartRead() {
    server.async_read(message, [this](beast::error_code result, size_t) {
      read_result = result;
      read_text = server.got_text();
    });
  }

  void StartClose() {
    server.async_close(
        beast::websocket::close_code::normal,
        [this](beast::error_code result) { close_result = result; });
  }

  // Closes from the handler of the first message, and reads on, as the manual
  // of async_close says to.
  void CloseAtFirstMessage() {
    server.async_read(message, [this](beast::error_code, size_t) {
      StartClose();
      StartRead();
    });
    context.poll();
  }

  std::optional<beast::error_code> read_result;
  std::optional<beast::error_code> close_result;
  bool read_text = false;
  boost::asio::io_context context;
  beast::websocket::stream<beast::test::stream> server{context};
  beast::test::stream client = connect(server.next_layer());
  beast::flat_buffer message;
  beast::error_code error;
};

TEST_F(Beast, RefusesHalfACharacterInTheLastFragment) {
  Give("\x01\x80\0\0\0\0\x80\x81\0\0\0\0\xe2"s);
  server.read(message, error);
  EXPECT_EQ(error, beast::websocket::error::bad_frame_payload);
}

TEST_F(Beast, DeliversHalfACharacterIfTheLastFragmentIsEmpty) {
  Give("\x01\x81\0\0\0\0\xe2\x80\x80\0\0\0\0"s);
  server.read(message, error);
  EXPECT_FALSE(error) << error.message();
  EXPECT_TRUE(server.got_text());
  EXPECT_EQ(beast::buffers_to_string(message.data()), "\xe2");
}

TEST_F(Beast, AnswersNoPingAfterItsOwnClose) {
  const std::string ping = "\x89\x80\0\0\0\0"s;
  Give(ping + "\x82\x80\0\0\0\0"s + ping + "\x88\x80\0\0\0\0"s);
  server.read(message);
  server.close(beast::websocket::close_code::normal, error);
  EXPECT_FALSE(error) << error.message();
  EXPECT_EQ(client.str(), "\x8a\0\x88\x02\x03\xe8"s);
}

TEST_F(Beast, TellsTheNextMessagesTypeWhileItCloses) {
  const std::string binary = "\x82\x80\0\0\0\0"s;
  server.next_layer().append(binary + "\x81\x81\0\0\0\0a"s + binary);
  CloseAtFirstMessage();
  EXPECT_EQ(read_result, beast::error_code());
  EXPECT_EQ(beast::buffers_to_string(message.data()), "a");
  EXPECT_FALSE(read_text);
}

TEST_F(Beast, FailsAnAssertionIfAReadAndACloseShareAMessage) {
  const std::string text = "\x81\x80\0\0\0\0"s;
  server.next_layer().append(text + "\x01\x81\0\0\0\0a"s + text);
  EXPECT_DEATH(CloseAtFirstMessage(), "rd_remain > 0");
}

TEST_F(Beast, TellsOfNoErrorForABadCloseWhileItsOwnIsBeingWritten) {
  server.next_layer().write_size(1);
  server.next_layer().append("\x88\x81\0\0\0\0a"s);
  StartClose();
  StartRead();
  client.close();
  context.poll();
  EXPECT_EQ(close_result, beast::error_code());
  EXPECT_EQ(read_result,
            beast::error_code(boost::asio::error::operation_aborted));
}

TEST_F(Beast, CompletesNothingAfterBadTextWhileItCloses) {
  server.next_layer().append("\x81\x82\0\0\0\0"s);
  StartRead();
  context.poll();
  StartClose();
  context.poll();
  Give("\x80"s);
  context.poll();
  EXPECT_EQ(close_result, std::nullopt);
  EXPECT_EQ(read_result, std::nullopt);
}

// One side of a handshake, and the other end of its transport.
struct Shaking {
  explicit Shaking(const std::string& field = "a") {
    socket.set_option(beast::websocket::stream_base::decorator(
        [=](beast::http::fields& head) { head.insert("X-A", field); }));
  }

  std::string Serve(const std::string& request) {
    socket.next_layer().append(request);
    socket.async_accept([](beast::error_code) {});
    context.poll();
    return std::string(peer.str());
  }

  std::string Request(const char* path = "/") {
    socket.async_handshake("localhost", path, [this](beast::error_code error) {
      is_open = !error;
    });
    context.poll();
    return std::string(peer.str());
  }

  bool OpensOn(const HeadEdit& edit) {
    peer.write_some(
        boost::asio::buffer(edit.ApplyTo(Shaking().Serve(Request()))));
    context.restart();
    context.poll();
    return is_open;
  }

  boost::asio::io_context context;
  beast::websocket::stream<beast::test::stream> socket{context};
  beast::test::stream peer = connect(socket.next_layer());
  bool is_open = false;
};

std::string AnswerTo(const HeadEdit& edit) {
  return Shaking().Serve(edit.ApplyTo(kValidRequest));
}

TEST(BeastHandshake, UpgradesInvalidRequests) {
  for (const HeadEdit& edit : std::initializer_list<HeadEdit>{
           {"websocket", "websocket/1"},
           {"websocket", "websocket, a b"},

           {"localhost", ""},
           {"/ ", "* "},
           {"AAAAAAAAAAAAAAAAAAAAAA==", "a"},
           AddedLine("Host: a"),
           AddedLine("Sec-WebSocket-Key: a"),
           AddedLine("Sec-WebSocket-Version: 8"),
           AddedLine("Sec-WebSocket-Protocol:"),
           AddedLine("Sec-WebSocket-Extensions:")}) {
    EXPECT_TRUE(IsUpgrade(AnswerTo(edit))) << edit.to;
  }
}

TEST(BeastHandshake, RefusesValidRequests) {
  EXPECT_TRUE(IsUpgrade(AnswerTo({})));
  for (const HeadEdit& edit : std::initializer_list<HeadEdit>{
           {"1.1", "1.2"},
           {"websocket", "a/1, websocket"},
           {"Connection:", "Connection: a\r\nConnection:"},
           AddedLine("X-A: " + std::string(2000, 'a'))}) {
    EXPECT_FALSE(IsUpgrade(AnswerTo(edit))) << edit.to;
  }
  EXPECT_EQ(AnswerTo({"1.1", "1"}), "");
}

TEST(BeastHandshake, OpensOnInvalidResponses) {
  for (const HeadEdit& edit : std::initializer_list<HeadEdit>{
           {"websocket", "websocket/1"},
           AddedLine("Upgrade: websocket"),
           AddedLine("Sec-WebSocket-Accept: a"),
           AddedLine("Sec-WebSocket-Protocol: a"),
           AddedLine("Sec-WebSocket-Extensions:"),
           AddedLine("Sec-WebSocket-Extensions: a")}) {
    EXPECT_TRUE(Shaking().OpensOn(edit)) << edit.to;
  }
  EXPECT_FALSE(Shaking().OpensOn({"1.1", "1.2"}));
}

TEST(BeastHandshake, LetsAStringAddALine) {
  EXPECT_TRUE(Shaking().Request("/\r\nB").starts_with("GET /\r\nB"));
  EXPECT_NE(Shaking("a\r\nB: b").Serve(kValidRequest).find("\r\nB: b\r\n"),
            std::string::npos);
}

// As a client, it offers server_no_context_takeover.
struct Compressing : Shaking {
  Compressing() {
    socket.set_option(beast::websocket::permessage_deflate{
        .server_enable = true,
        .client_enable = true,
        .server_no_context_takeover = true});
  }

  // What a server makes of one compressed binary message.
  std::string Inflate(const std::string& payload) {
    Serve(AddedDeflate().ApplyTo(kValidRequest));
    socket.next_layer().append("\xc2"s +
                               static_cast<char>(0x80 + payload.size()) +
                               "\0\0\0\0"s + payload);
    peer.close();
    beast::flat_buffer message;
    beast::error_code error;
    socket.read(message, error);
    return error ? "failed" : beast::buffers_to_string(message.data());
  }
};

TEST(BeastCompression, AnswersWithALargerWindowThanIsAskedFor) {
  const std::string answer = Compressing().Serve(
      AddedDeflate("; server_max_window_bits=8").ApplyTo(kValidRequest));
  EXPECT_NE(answer.find("server_max_window_bits=9"), std::string::npos);
}

TEST(BeastCompression, TakesUpBadOffers) {
  const auto answer = [](const char* parameters) {
    return Compressing().Serve(AddedDeflate(parameters).ApplyTo(kValidRequest));
  };
  EXPECT_EQ(answer("; a").find("permessage-deflate"), std::string::npos);
  for (const char* parameters : {"; a, b", "; a@"}) {
    EXPECT_NE(answer(parameters).find("permessage-deflate"), std::string::npos)
        << parameters;
  }
}

TEST(BeastCompression, OverlooksWhatTheOnlyValidOfferAsksFor) {
  Shaking server;
  server.socket.set_option(
      beast::websocket::permessage_deflate{.server_enable = true});
  const std::string answer = server.Serve(
      AddedDeflate("; a, permessage-deflate; server_no_context_takeover")
          .ApplyTo(kValidRequest));
  EXPECT_NE(answer.find("permessage-deflate\r\n"), std::string::npos);
}

TEST(BeastCompression, OpensOnInvalidAnswers) {
  for (const char* parameters :
       {"", "; server_no_context_takeover; a",
        "; server_no_context_takeover, permessage-deflate"}) {
    EXPECT_TRUE(Compressing().OpensOn(AddedDeflate(parameters))) << parameters;
  }
}

TEST(BeastCompression, FailsOnAFinalBlock) {
  EXPECT_EQ(Compressing().Inflate("\0\1\0\xfe\xffx\0"s), "x");
  EXPECT_EQ(Compressing().Inflate("\1\1\0\xfe\xffx\0"s), "failed");
}

TEST(BeastCompression, TakesAMessageWithNoBlock) {
  EXPECT_EQ(Compressing().Inflate(""), "");
}

}  // namespace
