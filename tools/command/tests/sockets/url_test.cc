// Pure functions: nothing here resolves a name or opens a socket.

#include "tools/command/sockets/url.h"

#include "fuzz/base/random.h"
#include "tools/command/sockets/upgrade.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {
namespace {

bool IsAllowed(std::string_view text) {
  const absl::StatusOr<Url> url = ParseUrl(text);
  return url.ok() && CheckReach(*url, /*allow_remote=*/false).ok();
}

TEST(Url, IsTakenApart) {
  const std::pair<const char*, const char*> urls[] = {
      {"ws://127.0.0.1:9001/chat?room=1", "ws://127.0.0.1:9001/chat?room=1"},
      {"WS://LocalHost", "ws://localhost:80/"},
      {"listen://[::1]:0?a=/b", "ws://[::1]:0/?a=/b"}};
  for (const auto& [text, dialled] : urls) {
    EXPECT_EQ(ParseUrl(text).value().AsWs(), dialled);
  }
  EXPECT_EQ(ParseUrl("ws://localhost/")->role, Role::kServer);
  EXPECT_EQ(ParseUrl("listen://localhost/")->role, Role::kClient);
  for (const char* text :
       {"ws://", "ws://:1/", "ws://localhost:/", "ws://localhost:65536/",
        "ws://localhost:-1/", "ws://localhost:1x/", "ws://[::1/",
        "ws://[::1]1/", "ws://[localhost]/", "ws://localhost/a b",
        "ws://localhost/\r\nA: b", "ws://localhost/#a", "http://localhost/",
        "ws"}) {
    EXPECT_FALSE(ParseUrl(text).ok()) << text;
  }
  EXPECT_FALSE(IsUrl("build/adapters/mine"));
  EXPECT_FALSE(IsUrl("mutant:rsv3-unchecked"));
}

TEST(Url, OnlyLoopbackIsAllowedUnasked) {
  for (const char* host : {"127.0.0.1", "127.255.0.9", "localhost", "[::1]"}) {
    EXPECT_TRUE(IsAllowed(Cat("ws://", host, ":1/"))) << host;
  }
  // Addresses and names that are reserved for documentation, and look-alikes.
  for (const char* host :
       {"192.0.2.1", "[2001:db8::1]", "server.invalid", "0.0.0.0", "[::]",
        "127.0.0.1.invalid", "localhost.invalid", "0127.0.0.1", "127.1",
        "[::ffff:192.0.2.1]"}) {
    for (const char* scheme : {"ws://", "listen://"}) {
      const Url url = ParseUrl(Cat(scheme, host, ":1/")).value();
      EXPECT_THAT(Cat(View(CheckReach(url, /*allow_remote=*/false).message())),
                  testing::HasSubstr("--allow-remote"))
          << host;
      EXPECT_EQ(CheckReach(url, /*allow_remote=*/true), absl::OkStatus());
    }
  }
  EXPECT_FALSE(IsAllowed("ws://127.0.0.1@server.invalid/"));
  EXPECT_FALSE(IsAllowed("ws://server.invalid/127.0.0.1"));
  EXPECT_FALSE(IsAllowed("ws://server.invalid?localhost"));
}

std::string Jumble(Random& random, std::span<const std::string_view> pieces) {
  std::string text;
  for (uint64_t count = random.Below(9); count > 0; --count) {
    text += pieces[random.Below(pieces.size())];
  }
  return text;
}

TEST(Url, WhateverIsAcceptedReadsBackTheSameAndStaysOnOneLine) {
  constexpr std::string_view kPieces[] = {
      "localhost", "127.0.0.1", "[", "]", "::1", ":", "80", "/",
      "?",         "@",         "#", " ", "\n",  "%", "\\", "\xff"};
  Random random(1);
  size_t accepted = 0;
  for (int i = 0; i < 20000; ++i) {
    const absl::StatusOr<Url> url = ParseUrl("ws://" + Jumble(random, kPieces));
    if (!url.ok()) continue;
    ++accepted;
    EXPECT_EQ(ParseUrl(url->AsWs()).value().AsWs(), url->AsWs());
    EXPECT_EQ(url->AsWs().find_first_of(" \n"), std::string::npos);
  }
  EXPECT_GT(accepted, 100U);
}

TEST(Upgrade, AnswersTheKeyOfTheRfc) {
  const std::string response = sockets::PlainHead(
      Role::kClient,
      sockets::BindingsOfResponse(
          http::Head("GET /a?b HTTP/1.1\r\nUpgrade: websocket\r\n"
                     "sec-websocket-key:  dGhlIHNhbXBsZSBub25jZQ== \r\n"
                     "Sec-WebSocket-Protocol: Chat, other\r\n\r\n"),
          {}),
      {});
  EXPECT_THAT(response,
              testing::HasSubstr(": s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
  EXPECT_THAT(response, testing::EndsWith("Protocol: Chat\r\n\r\n"));
  EXPECT_EQ(sockets::CheckResponse(response), absl::OkStatus());
}

TEST(Upgrade, NoAnswerOfAProgramReachesTheTerminalRaw) {
  constexpr std::string_view kPieces[] = {"HTTP/1.1 ",
                                          "101",
                                          "\r\n",
                                          "\n",
                                          "Upgrade: websocket",
                                          ":",
                                          "\x1b",
                                          "Sec-WebSocket-Extensions: ",
                                          "GET / ",
                                          "Content-Length: 9"};
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const std::string received = Jumble(random, kPieces);
    const std::string_view head = sockets::HeadOf(received);
    EXPECT_TRUE(received.starts_with(head));
    EXPECT_EQ(
        View(sockets::CheckResponse(head).message()).find_first_of("\x1b\r\n"),
        std::string::npos);
  }
}

}  // namespace
}  // namespace wsfuzz
