// Shows WebSocket++'s deviations through its own API, with no harness and no
// adapter.

#include <gtest/gtest.h>

#include <vector>

#include "edited_head.h"
#include "upgraded.h"

namespace wsfuzz::peers {
namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

// A server's inputs are masked with a zero key.
class Websocketpp : public testing::Test {
 protected:
  void Open(bool is_server) {
    using Handle = const ws::connection_hdl&;
    link = Upgraded(is_server, /*limit=*/1000);
    link->set_write_handler([this](Handle, const char* data, size_t size) {
      sent.append(data, size);
      return ws::lib::error_code();
    });
    link->set_message_handler(
        [this](Handle, const Config::message_type::ptr& message) {
          EXPECT_EQ(message->get_opcode(), ws::frame::opcode::text);
          texts.push_back(message->get_payload());
        });
  }

  void Read(const std::string& bytes) {
    link->read_all(bytes.data(), bytes.size());
  }

  void TearDown() override { link->eof(); }

  Link link;
  std::string sent;
  std::vector<std::string> texts;
};

TEST_F(Websocketpp, DeliversAFragmentedTextThatEndsInsideACharacter) {
  Open(/*is_server=*/true);
  Read("\x01\x80\0\0\0\0\x80\x81\0\0\0\0\xe2"s);
  EXPECT_EQ(texts, std::vector{"\xe2"s});
  EXPECT_EQ(sent, "");
}

TEST_F(Websocketpp, CallsALongFormAnInternalError) {
  Open(/*is_server=*/true);
  Read("\x81\xfe\0\0\0\0\0\0"s);
  EXPECT_EQ(sent.substr(0, 1), "\x88");
  EXPECT_EQ(sent.substr(2, 2), "\x03\xf3");  // 1011
}

TEST_F(Websocketpp, AnswersABadCloseAfterItsOwn) {
  Open(/*is_server=*/true);
  link->close(ws::close::status::normal, "");
  Read("\x88\x81\0\0\0\0x"s);
  EXPECT_EQ(sent.substr(0, 5), "\x88\x02\x03\xe8\x88");
}

TEST_F(Websocketpp, AnswersNoPingAfterItsOwnClose) {
  const std::string ping = "\x89\x80\0\0\0\0"s;
  Open(/*is_server=*/true);
  Read(ping);
  link->close(ws::close::status::normal, "");
  Read(ping);
  EXPECT_EQ(sent, "\x8a\0\x88\x02\x03\xe8"s);
}

TEST_F(Websocketpp, AClientTellsTheCodeOfASecondClose) {
  for (const int code : {1001, 1006}) {
    Open(/*is_server=*/false);
    Read("\x88\x02\x03\xe8\x88\x02\x03"s + static_cast<char>(code));
    link->eof();
    EXPECT_EQ(link->get_remote_close_code(), code);
  }
}

// One side of a handshake. A server speaks the subprotocol `chat`.
struct Shaking {
  Shaking() : Shaking(Silent<ws::server<Config>>().get_connection()) {}
  explicit Shaking(const char* url) : Shaking(ClientFor(url)) {}
  explicit Shaking(Link own) : link(std::move(own)) {
    link->set_write_handler(
        [this](const ws::connection_hdl&, const char* data, size_t size) {
          sent.append(data, size);
          return ws::lib::error_code();
        });
    link->set_validate_handler([this](const ws::connection_hdl&) {
      ws::lib::error_code error;
      link->select_subprotocol("chat", error);
      link->append_header("X-A", field);
      return true;
    });
    link->start();
  }
  ~Shaking() { link->eof(); }

  static Link ClientFor(const char* url) {
    ws::lib::error_code error;
    Link client = Silent<ws::client<Config>>().get_connection(url, error);
    client->add_subprotocol("chat");
    return client;
  }

  std::string Read(const std::string& head) const {
    link->read_all(head.data(), head.size());
    return sent;
  }

  bool OpensOn(const HeadEdit& edit) const {
    Read(edit.ApplyTo(Shaking().Read(sent)));
    return link->get_state() == ws::session::state::open;
  }

  Link link;
  std::string field = "a";
  std::string sent;
};

std::string AnswerTo(const HeadEdit& edit) {
  return Shaking().Read(edit.ApplyTo(kValidRequest));
}

bool Holds(const std::string& head, const char* part) {
  return head.find(part) != std::string::npos;
}

TEST(WebsocketppHandshake, UpgradesInvalidRequests) {
  for (const HeadEdit& edit : std::initializer_list<HeadEdit>{
           {"websocket", "websockets"},
           {"websocket", "websocket, a b"},
           {"Connection: Upgrade", "Connection: Upgraded"},
           {"localhost", "a b"},
           {"/ ", "* "},
           {"AAAAAAAAAAAAAAAAAAAAAA==", "a"},
           {": 13", ": 013"},
           {"Host:", "X-A: a\r\n Host:"},
           AddedLine("Host: a"),
           AddedLine("Sec-WebSocket-Version: 8"),
           AddedLine("X-A : a"),
           AddedLine(": a"),
           AddedLine("Sec-WebSocket-Protocol:"),
           AddedLine("Sec-WebSocket-Extensions:")}) {
    EXPECT_TRUE(IsUpgrade(AnswerTo(edit))) << edit.to;
  }
  EXPECT_TRUE(Holds(AnswerTo(AddedLine("Sec-WebSocket-Protocol: chat, a b")),
                    "Protocol: chat"));
}

TEST(WebsocketppHandshake, AnswersTwoKeysWithTheValueOfNeither) {
  const std::string answer =
      AnswerTo(AddedLine("Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="));
  EXPECT_TRUE(IsUpgrade(answer));
  EXPECT_NE(answer, AnswerTo({}));
}

TEST(WebsocketppHandshake, RefusesWrongly) {
  EXPECT_TRUE(AnswerTo({"1.1", "1.2"}).starts_with("HTTP/1.1 400"));
  EXPECT_FALSE(
      IsUpgrade(AnswerTo(AddedLine("Sec-WebSocket-Extensions: a; p=\"1\", "))));
  const std::string answer = AnswerTo({": 13", ": 0"});
  EXPECT_TRUE(answer.starts_with("HTTP/1.1 500"));
  EXPECT_FALSE(Holds(answer, "Sec-WebSocket-Version"));
}

TEST(WebsocketppHandshake, OpensOnInvalidResponses) {
  for (const HeadEdit& edit : std::initializer_list<HeadEdit>{
           {"websocket", "websockets"},
           {"Connection: ", "Connection: no-"},
           {"Connection: ", "Connection: a b, "},
           {"1.1", "1.0"},
           {": chat", ": other"},
           {"Sec-WebSocket-Accept",
            "Sec-WebSocket-Accept:\r\nSec-WebSocket-Accept"},
           AddedLine("Upgrade: websocket"),
           AddedLine("Sec-WebSocket-Extensions:"),
           AddedLine("Sec-WebSocket-Extensions: a")}) {
    EXPECT_TRUE(Shaking("ws://localhost").OpensOn(edit)) << edit.to;
  }
}

TEST(WebsocketppHandshake, AClientDoesNotTellItsSubprotocol) {
  const Shaking client("ws://localhost");
  ASSERT_TRUE(client.OpensOn({": chat", ": chat"}));
  EXPECT_EQ(client.link->get_subprotocol(), "");
}

TEST(WebsocketppHandshake, DropsTheBracketsOfAnIpv6Host) {
  EXPECT_TRUE(Holds(Shaking("ws://[::1]").sent, "\r\nHost: ::1\r\n"));
}

TEST(WebsocketppHandshake, LetsAStringAddALine) {
  EXPECT_TRUE(Shaking("ws://localhost/\r\nB").sent.starts_with("GET /\r\nB"));
  Shaking server;
  server.field = "a\r\nB: b";
  EXPECT_TRUE(Holds(server.Read(kValidRequest), "\r\nB: b\r\n"));
}

class WebsocketppCompression : public testing::Test {
 protected:
  using Messages = std::vector<std::string>;

  WebsocketppCompression() { compresses = true; }
  ~WebsocketppCompression() override { compresses = false; }

  static std::string Frame(char first, const std::string& payload) {
    return first + (static_cast<char>(0x80 + payload.size()) + "\0\0\0\0"s) +
           payload;
  }

  // What a server delivers.
  static Messages Delivered(const std::string& frames, size_t limit = 100) {
    Messages messages;
    const Shaking server;
    server.link->set_max_message_size(limit);
    server.link->set_message_handler(
        [&](const ws::connection_hdl&, const Config::message_type::ptr& each) {
          messages.push_back(each->get_payload());
        });
    server.Read(AddedDeflate().ApplyTo(kValidRequest));
    server.Read(frames);
    return messages;
  }

  const std::string stored_x = "\0\1\0\xfe\xffx"s;
  const std::string final_x = "\1\1\0\xfe\xffx"s;
};

TEST_F(WebsocketppCompression, AnswersOffersWrongly) {
  EXPECT_TRUE(Holds(AnswerTo(AddedDeflate("; server_no_context_takeover"
                                          "; server_no_context_takeover")),
                    "permessage-deflate"));
  EXPECT_TRUE(Holds(AnswerTo(AddedDeflate("; server_max_window_bits=8")),
                    "server_max_window_bits=9"));
}

TEST_F(WebsocketppCompression, OpensOnInvalidAnswers) {
  for (const char* parameters :
       {"deflate; client_no_context_takeover", "deflate, permessage-deflate"}) {
    EXPECT_TRUE(Shaking("ws://localhost").OpensOn({"deflate", parameters}))
        << parameters;
  }
}

TEST_F(WebsocketppCompression, TakesRsv1OnAContinuation) {
  EXPECT_EQ(Delivered(Frame('\x42', stored_x) + Frame('\xc0', "\0"s)),
            Messages{"x"});
}

TEST_F(WebsocketppCompression, DropsWhatFollowsAFinalBlock) {
  EXPECT_EQ(Delivered(Frame('\xc2', stored_x + stored_x + '\0')),
            Messages{"xx"});
  EXPECT_EQ(Delivered(Frame('\xc2', final_x + stored_x + '\0')), Messages{"x"});
  // The byte 6 starts a block of the reserved type.
  EXPECT_EQ(Delivered(Frame('\xc2', final_x + '\6')), Messages{"x"});
}

TEST_F(WebsocketppCompression, InflatesPastItsLimit) {
  // A literal, and a match of 258 bytes.
  EXPECT_EQ(Delivered(Frame('\xc2', "\xaa\x18\x05\0\0"s)),
            Messages{std::string(259, 'x')});
}

TEST_F(WebsocketppCompression, AddsCompressedToInflatedBytesForItsLimit) {
  // The same 259 bytes, and then two empty blocks.
  const std::string frames =
      Frame('\x42', "\xaa\x18\x05\0"s) + Frame('\x80', "\0\0\0\xff\xff\0"s);
  EXPECT_EQ(Delivered(frames, 265), Messages{std::string(259, 'x')});
  EXPECT_EQ(Delivered(frames, 260), Messages{});
}

TEST_F(WebsocketppCompression, TakesAMessageWithNoBlock) {
  EXPECT_EQ(Delivered(Frame('\xc2', "")), Messages{""});
}

}  // namespace
}  // namespace wsfuzz::peers
