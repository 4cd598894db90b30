#include <string>
#include <string_view>

#include "client.h"
#include "gtest/gtest.h"

namespace wsfuzz::echo {
namespace {

struct Change {
  std::string_view from;
  std::string_view to;
};

std::string RequestWith(Change change) {
  std::string request(kRequest);
  return request.replace(request.find(change.from), change.from.size(),
                         change.to);
}

// Padded with short lines, as a parser may bound only the line that it is in.
std::string RequestOfSize(size_t size) {
  std::string lines = "\r\n";
  while (kRequest.size() + lines.size() + 20 < size) lines += "A: b\r\n";
  lines += "A: ";
  lines.resize(size - kRequest.size(), 'b');
  return RequestWith({"\r\n\r\n", lines + "\r\n\r\n"});
}

std::string RefusalOf(const RunningServer& server, std::string_view request) {
  Client client(server);
  client.Send(request);
  return client.ReadToEnd();
}

TEST(HandshakeTest, AcceptsEachSpellingAndDeclinesEachOtherOffer) {
  const Change changes[] = {
      {"GET /", "GET /chat?room=1"},
      {"GET /", "GET HTTP://localhost/chat"},
      {"Upgrade: websocket", "uPGRADE:\tWebSocket "},
      {"Upgrade: websocket", "Upgrade: HTTP/2.0, websocket"},
      {"Connection: Upgrade", "connection: keep-alive,, uPgRaDe ,TE"},
      {"Connection: Upgrade", "Connection: keep-alive\r\nConnection: Upgrade"},
      {"Sec-WebSocket-Key: ", "sec-websocket-key:   "},
      {"Host", "Origin: null\r\nContent-Length: 0\r\nHost"},
      {"Host", "Sec-WebSocket-Protocol: chat, other\r\nHost"},
      {"Host", "Sec-WebSocket-Extensions: permessage-deflate; a, b\r\nHost"},
  };
  RunningServer server;
  for (const Change& change : changes) {
    Client client(server);
    client.Send(RequestWith(change));
    ASSERT_EQ(client.Read(kAccepted.size()), kAccepted) << change.to;
    EXPECT_TRUE(client.Echoes("hi")) << change.to;
  }
}

// The core's own tests go through the rules one by one.
TEST(HandshakeTest, AnswersABadRequestWith400) {
  const Change changes[] = {
      {"GET", "POST"},
      {"GET", "get"},
      {"GET / HTTP/1.1", "\x16\x03\x01"},
      {"HTTP/1.1", "HTTP/1.0"},
      {"\r\nHost", "\nHost"},
      {"Host", "Content-Length: 1\r\nHost"},
      {"Host", "Sec-WebSocket-Protocol: a b\r\nHost"},
      {"Host", "Sec-WebSocket-Extensions: a;\r\nHost"},
      {"websocket", "websockets"},
      {"ZQ==", "ZQA="},
      {"Sec-WebSocket-Version", "Other"},
  };
  RunningServer server;
  for (const Change& change : changes) {
    EXPECT_EQ(RefusalOf(server, RequestWith(change)).substr(0, 12),
              "HTTP/1.1 400")
        << change.from << " -> " << change.to;
  }
}

TEST(HandshakeTest, AnswersAnotherVersionWith426AndItsOwn) {
  RunningServer server;
  for (const char* version : {"8", "14", "130"}) {
    const std::string answer = RefusalOf(server, RequestWith({"13", version}));
    EXPECT_EQ(answer.substr(0, 12), "HTTP/1.1 426");
    EXPECT_NE(answer.find("\r\nSec-WebSocket-Version: 13\r\n"), answer.npos);
  }
}

TEST(HandshakeTest, BoundsTheRequestAt16KiB) {
  RunningServer server;
  Client client(server);
  client.Send(RequestOfSize(16384) + ClientFrame(kText, "hi"));
  EXPECT_TRUE(client.Gets(std::string(kAccepted) + ServerFrame(kText, "hi")));
  EXPECT_EQ(RefusalOf(server, RequestOfSize(16385)).substr(0, 12),
            "HTTP/1.1 431");
  EXPECT_EQ(RefusalOf(server, "GET /" + Pattern(kMiB)).substr(0, 12),
            "HTTP/1.1 431");
}

TEST(HandshakeTest, KeepsFramesBehindTheRequestHoweverItIsCut) {
  RunningServer server;
  const std::string sent = std::string(kRequest) + ClientFrame(kText, "early");
  for (size_t chop = 1; chop <= sent.size(); ++chop) {
    Client client(server);
    client.SendInChops(sent, chop);
    EXPECT_TRUE(
        client.Gets(std::string(kAccepted) + ServerFrame(kText, "early")))
        << chop;
  }
}

}  // namespace
}  // namespace wsfuzz::echo
