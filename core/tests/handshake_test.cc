#include "wsfuzz/core/handshake.h"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "../src/sha1.h"
#include "gtest/gtest.h"
#include "support.h"

namespace wsfuzz::core {
namespace {

using namespace std::string_view_literals;
using Happened = HandshakeEvent::Type;

// The key and the accept value are those of RFC 6455, 1.3.
constexpr std::string_view kSampleKey = "dGhlIHNhbXBsZSBub25jZQ==";
constexpr Nonce kSampleNonce = {'t', 'h', 'e', ' ', 's', 'a', 'm', 'p',
                                'l', 'e', ' ', 'n', 'o', 'n', 'c', 'e'};
constexpr std::string_view kRequest =
    "GET /chat HTTP/1.1\r\n"
    "Host: example.com\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    "Sec-WebSocket-Version: 13\r\n\r\n";
constexpr std::string_view kResponse =
    "HTTP/1.1 101 Switching Protocols\r\n"
    "Upgrade: websocket\r\n"
    "Connection: Upgrade\r\n"
    "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n\r\n";
constexpr std::string_view kOffered[] = {"chat", "superchat"};

Bytes Replaced(std::string_view head, std::string_view from,
               std::string_view to) {
  return Bytes(head).replace(head.find(from), from.size(), to);
}

Bytes WithLines(std::string_view head, std::string_view lines) {
  return Replaced(head, "\r\n\r\n", "\r\n" + Bytes(lines) + "\r\n\r\n");
}

// Calls `send` with no room, with a byte too little and with just enough.
// Returns what it wrote, or "refused".
template <typename Send>
Bytes SentBy(Send send) {
  const SendResult asked = send(std::span<uint8_t>());
  if (asked.status != SendStatus::kNeedRoom) return "refused";
  std::vector<uint8_t> output(asked.room_needed - 1, '?');
  EXPECT_EQ(send(output).status, SendStatus::kNeedRoom);
  EXPECT_EQ(Copy(output), Bytes(output.size(), '?'));
  output = std::vector<uint8_t>(asked.room_needed);
  EXPECT_EQ(send(output).written, output.size());
  return Copy(output);
}

// Feeds `bytes` in reads of `chop`, until something happens.
template <typename Receive>
HandshakeEvent FeedHead(std::string_view bytes, size_t chop, Receive receive) {
  HandshakeEvent event;
  size_t taken = 0;
  while (event.type == Happened::kNone && taken < bytes.size()) {
    const std::span<const uint8_t> piece = View(bytes.substr(taken, chop));
    event = receive(std::vector<uint8_t>(piece.begin(), piece.end()));
    taken += event.consumed;
  }
  event.consumed = taken;
  return event;
}

// Each refusal first finds no room.
struct TestServer {
  explicit TestServer(std::string_view bytes, size_t chop = SIZE_MAX,
                      size_t limit = 1024)
      : buffer(limit), handshake(buffer) {
    event = FeedHead(bytes, chop, [&](std::span<const uint8_t> read) {
      const HandshakeEvent first = handshake.Receive(read, {});
      if (first.type != Happened::kNeedRoom) return first;
      EXPECT_EQ(first.consumed, 0U);
      EXPECT_LE(first.room_needed, kMaxRefusalSize);
      std::vector<uint8_t> output(first.room_needed);
      const HandshakeEvent second = handshake.Receive(read, output);
      refusal = Copy(std::span(output).first(second.written));
      return second;
    });
  }

  Bytes Accept(const Acceptance& acceptance = {}) {
    return SentBy([&](std::span<uint8_t> output) {
      return handshake.Accept(acceptance, output);
    });
  }

  Bytes Refuse(uint16_t status, std::span<const Field> fields = {}) {
    return SentBy([&](std::span<uint8_t> output) {
      return handshake.Refuse(status, fields, output);
    });
  }

  std::string Outcome() const {
    if (event.type == Happened::kRequest) return "valid";
    return RuleId(event.rule) + (" " + std::to_string(event.status));
  }

  std::vector<uint8_t> buffer;
  ServerHandshake handshake;
  HandshakeEvent event;
  Bytes refusal;
};

struct TestClient {
  explicit TestClient(const Offer& offer = {.host = "example.com",
                                            .subprotocols = kOffered})
      : request(SentBy([&](std::span<uint8_t> output) {
          return handshake.SendRequest(offer, kSampleNonce, output);
        })) {}

  HandshakeEvent Receive(std::string_view bytes, size_t chop = SIZE_MAX) {
    return FeedHead(bytes, chop, [&](std::span<const uint8_t> read) {
      return handshake.Receive(read);
    });
  }

  uint8_t buffer[256] = {};
  ClientHandshake handshake{buffer};
  Bytes request;
};

std::vector<std::string_view> Elements(const FieldList& list) {
  std::vector<std::string_view> elements;
  for (const std::string_view element : list) elements.push_back(element);
  return elements;
}

// A head with `from` replaced by `to`. With no `from`, `to` is added as lines.
struct HeadCase {
  std::string_view from;
  std::string_view to;
  std::string_view outcome;

  Bytes In(std::string_view head) const {
    return from.empty() ? WithLines(head, to) : Replaced(head, from, to);
  }
};

TEST(HandshakeTest, Sha1GivesTheDigestsOfRfc3174) {
  const auto digest = [](std::string_view piece, size_t times) {
    Sha1 fastest;
    Sha1 portable(/*portable_only=*/true);
    for (size_t i = 0; i < times; ++i) {
      fastest.Add(piece);
      portable.Add(piece);
    }
    const Sha1::Digest result = fastest.Finish();
    EXPECT_EQ(portable.Finish(), result);
    return Copy(result);
  };
  EXPECT_EQ(digest("abc", 1), Hex("a9993e364706816aba3e25717850c26c9cd0d89d"));
  EXPECT_EQ(
      digest("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq", 1),
      Hex("84983e441c3bd26ebaae4aa1f95129e5e54670f1"));
  EXPECT_EQ(digest(Bytes(100, 'a'), 10'000),
            Hex("34aa973cd4c4daa4f61eeb2bdbad27316534016f"));
  EXPECT_EQ(digest("01234567", 80),
            Hex("dea356a2cddd90c7a7ecedc5ebb563934f460452"));
}

TEST(HandshakeTest, KeyAndAcceptValueAreThoseOfRfc6455) {
  EXPECT_EQ(KeyFor(kSampleNonce).view(), kSampleKey);
  EXPECT_EQ(AcceptValueFor(kSampleKey).view(), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  Nonce ones;
  ones.fill(0xff);
  EXPECT_EQ(KeyFor(ones).view(), Bytes(21, '/') + "w==");
}

TEST(HandshakeTest, ServerJudgesEachRequest) {
  constexpr std::string_view kValid = "valid";
  const HeadCase cases[] = {
      {"1.1", "1.9", kValid},
      {"/chat", "//a:@%2f?b?/", kValid},
      {"/chat", "hTTps://[::1]:", kValid},
      {"/chat", "http://a:80?b", kValid},
      {"Upgrade: websocket", "uPGRADE:\th2/1 ,, WebSocket ", kValid},
      {"Connection: Upgrade", "Connection: TE\r\nconnection:uPgrade,", kValid},
      {kSampleKey, "AQIDBAUGBwgJCgsMDQ4PEC==", kValid},
      {"", "Content-Length: 0\r\nA:\r\nB: \x80\xff\t~", kValid},
      {"", "Sec-WebSocket-Protocol:\r\nSec-WebSocket-Protocol: a,a", kValid},
      {"", R"(Sec-WebSocket-Extensions: a ; b = "\c1" ;d ; e=f, g)", kValid},
      {"GET", "\r\nGET", "H-01 400"},
      {"GET", "get", "H-01 400"},
      {"GET ", "GET  ", "H-01 400"},
      {"1.1", "1.0", "H-01 400"},
      {"1.1", "2.1", "H-01 400"},
      {"1.1", "1.1 ", "H-01 400"},
      {"1.1", "1.1\r", "H-01 400"},
      {"/chat", "*", "H-01 400"},
      {"/chat", "/a#b", "H-01 400"},
      {"/chat", "/%2", "H-01 400"},
      {"/chat", "/%2g", "H-01 400"},
      {"/chat", "ws://a/", "H-01 400"},
      {"/chat", "http:///", "H-01 400"},
      {"/chat", "http://a@b/", "H-01 400"},
      {"Host", "Other", "H-01 400"},
      {"example.com", "", "H-01 400"},
      {"example.com", ":80", "H-01 400"},
      {"example.com", "a:8a", "H-01 400"},
      {"example.com", "[]", "H-01 400"},
      {"example.com", "[::1", "H-01 400"},
      {"example.com", "[::1]80", "H-01 400"},
      {"websocket", "websockets", "H-01 400"},
      {"websocket", "websocket/13", "H-01 400"},
      {"websocket", "websocket, a/", "H-01 400"},
      {": Upgrade", ": no-upgrade", "H-01 400"},
      {": Upgrade", ": Upgrade, a/b", "H-01 400"},
      {"", "Content-Length: 00", "H-01 400"},
      {"", "Content-Length: 1\r\nContent-Length: 0", "H-01 400"},
      {"", "Transfer-Encoding:", "H-01 400"},
      {"-Key", "-Other", "H-02 400"},
      {"ZQ==", "ZQ", "H-02 400"},
      {"ZQ==", "ZQA=", "H-02 400"},
      {"ZQ==", "Z===", "H-02 400"},
      {"ZQ==", "ZQ===", "H-02 400"},
      {"dGhl", "dG-l", "H-02 400"},
      {"", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==", "H-02 400"},
      {"-Version", "-Other", "H-03 400"},
      {"13", "", "H-03 400"},
      {"13", "013", "H-03 400"},
      {"13", "256", "H-03 400"},
      {"13", "1000", "H-03 400"},
      {"13", "13, 8", "H-03 400"},
      {"", "Sec-WebSocket-Version: 13", "H-03 400"},
      {"13", "0", "H-03 426"},
      {"13", "99", "H-03 426"},
      {"13", "255", "H-03 426"},
      {"13", "8\r\nSec-WebSocket-Key: second", "H-03 426"},
      {"", "Sec-WebSocket-Protocol: ,", "H-07 400"},
      {"", "Sec-WebSocket-Protocol: a b", "H-07 400"},
      {"", "Sec-WebSocket-Extensions:", "H-08 400"},
      {"", "Sec-WebSocket-Extensions: a;", "H-08 400"},
      {"", "Sec-WebSocket-Extensions: a=b", "H-08 400"},
      {"", "Sec-WebSocket-Extensions: a;b=", "H-08 400"},
      {"", "Sec-WebSocket-Extensions: a;b c", "H-08 400"},
      {"", R"(Sec-WebSocket-Extensions: a;b="")", "H-08 400"},
      {"", R"(Sec-WebSocket-Extensions: a;b="c d")", "H-08 400"},
      {"", R"(Sec-WebSocket-Extensions: a;b="c\")", "H-08 400"},
      {"", R"(Sec-WebSocket-Extensions: a;b="c"d)", "H-08 400"},
      {"Host:", "Host :", "H-10 400"},
      {"\r\nHost", "\nHost", "H-10 400"},
      {"", "host: example.com", "H-10 400"},
      {"", " folded", "H-10 400"},
      {"", ": a", "H-10 400"},
      {"", "\r", "H-10 400"},
      {"", "A: b\rC: d", "H-10 400"},
  };
  for (const HeadCase& test : cases) {
    for (const size_t chop : {size_t{1}, SIZE_MAX}) {
      EXPECT_EQ(TestServer(test.In(kRequest), chop).Outcome(), test.outcome)
          << test.from << " -> " << test.to;
    }
  }
}

TEST(HandshakeTest, ValueIsTextWithEachByteAtEachPlaceOfAWord) {
  for (int byte = 0; byte < 256; ++byte) {
    const bool is_text = byte == '\t' || (byte >= ' ' && byte != 0x7f);
    for (size_t place = 0; place < 19; ++place) {
      Bytes line = "A:" + Bytes(19, 'a') + "\r\n";
      line[2 + place] = static_cast<char>(byte);
      ASSERT_EQ(Fields(line).Find("a").has_value(), is_text) << byte;
    }
  }
}

TEST(HandshakeTest, ClientJudgesEachResponse) {
  const HeadCase cases[] = {
      {"1.1 101 Switching Protocols", "1.2 101 ", ""},
      {"Upgrade: websocket", "upgrade:\tWEBSOCKET ", ""},
      {": Upgrade", ": a\r\nConnection: ,upgrade", ""},
      {"", "Host: a\r\nHost: b\r\nContent-Length: 5", ""},
      {"", "Sec-WebSocket-Protocol: superchat", ""},
      {"1.1", "1.0", "H-06"},
      {"101", "200", "H-06"},
      {"101", "1010", "H-06"},
      {" Switching Protocols", "", "H-06"},
      {"Switching", "\x7f", "H-06"},
      {"websocket", "websocket,", "H-06"},
      {"", "Upgrade: websocket", "H-06"},
      {": Upgrade", ": Upgraded", "H-06"},
      {": Upgrade", ": Upgrade, a b", "H-06"},
      {"-Accept", "-Other", "H-06"},
      {"s3p", "S3p", "H-06"},
      {"xOo=", "xOo", "H-06"},
      {"xOo=", "xOo==", "H-06"},
      {"", "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=", "H-06"},
      {"", "Sec-WebSocket-Protocol:", "H-07"},
      {"", "Sec-WebSocket-Protocol: Chat", "H-07"},
      {"", "Sec-WebSocket-Protocol: chat,", "H-07"},
      {"", "Sec-WebSocket-Protocol: chat\r\nSec-WebSocket-Protocol:", "H-07"},
      {"", "Sec-WebSocket-Extensions:", "H-08"},
      {"", "A : b", "H-10"},
      {"", "A: b\n", "H-10"},
      {"", "A: \0"sv, "H-10"},
  };
  for (const HeadCase& test : cases) {
    for (const size_t chop : {size_t{1}, SIZE_MAX}) {
      const HandshakeEvent event =
          TestClient().Receive(test.In(kResponse), chop);
      EXPECT_EQ(RuleId(event.rule), test.outcome) << test.to;
      EXPECT_EQ(event.type,
                test.outcome.empty() ? Happened::kOpen : Happened::kFail);
    }
  }
}

TEST(HandshakeTest, NoCutTakesAByteAfterTheHead) {
  const Bytes after = "\r\n\x81\n";
  for (size_t chop = 1; chop <= kRequest.size() + after.size(); ++chop) {
    TestServer server(Bytes(kRequest) + after, chop);
    EXPECT_EQ(server.event.consumed, kRequest.size());
    EXPECT_EQ(server.handshake.Receive(View(after), {}).consumed, 0U);
    EXPECT_EQ(server.Accept(), kResponse);
    TestClient client;
    EXPECT_EQ(client.Receive(Bytes(kResponse) + after, chop).consumed,
              kResponse.size());
    EXPECT_EQ(client.handshake.Receive(View(after)).consumed, 0U);
  }
}

TEST(HandshakeTest, FailsAtTheFirstBytePastTheLimitOrABareLf) {
  for (const size_t chop : {size_t{1}, size_t{7}, SIZE_MAX}) {
    EXPECT_EQ(TestServer(kRequest, chop, kRequest.size()).Outcome(), "valid");
    for (size_t limit = 0; limit < kRequest.size(); ++limit) {
      const TestServer server(kRequest, chop, limit);
      EXPECT_EQ(server.Outcome(), "H-12 431");
      EXPECT_EQ(server.event.consumed, limit + 1);
    }
    EXPECT_EQ(TestServer("GET\nmore", chop).event.consumed, 4U);
    EXPECT_EQ(TestServer("\n", chop).Outcome(), "H-10 400");
    EXPECT_EQ(TestServer("GET\n", chop, 3).Outcome(), "H-12 431");
    EXPECT_EQ(TestClient().Receive(Bytes(300, 'a'), chop).consumed, 257U);
  }
}

TEST(HandshakeTest, ApplicationSeesTheRequestAndChoosesASubprotocol) {
  TestServer server(WithLines(Replaced(kRequest, "/chat", "/chat?a=b?"),
                              "Origin: null\r\n"
                              "Sec-WebSocket-Protocol: a, b\r\n"
                              "Sec-WebSocket-Extensions: x; y=1 , z\r\n"
                              "Cookie:  c \r\n"
                              "sec-websocket-protocol: ,c"));
  const Request& request = server.handshake.request();
  EXPECT_EQ(request.path, "/chat");
  EXPECT_EQ(request.query, "a=b?");
  EXPECT_EQ(request.host, "example.com");
  EXPECT_EQ(request.origin, "null");
  EXPECT_EQ(request.fields.Find("COOKIE"), "c");
  EXPECT_EQ(request.fields.Find("Other"), std::nullopt);
  EXPECT_EQ(Elements(request.subprotocols), std::vector({"a"sv, "b"sv, "c"sv}));
  EXPECT_EQ(Elements(request.extensions), std::vector({"x; y=1"sv, "z"sv}));

  const std::string_view spoken[] = {"", "A", "a, b", "c", "a"};
  EXPECT_EQ(ChooseSubprotocol(request, spoken), "c");
  EXPECT_EQ(ChooseSubprotocol(request, kOffered), "");
  EXPECT_EQ(server.Accept({.subprotocol = "A"}), "refused");
  EXPECT_FALSE(server.handshake.Upgrade());
  const Field fields[] = {{"A", " b"}, {"C", {}}};
  EXPECT_EQ(server.Accept({"c", fields}),
            WithLines(kResponse, "Sec-WebSocket-Protocol: c\r\nA:  b\r\nC: "));
  EXPECT_TRUE(server.handshake.Upgrade());
  EXPECT_EQ(server.Accept(), "refused");
  EXPECT_EQ(server.Refuse(403), "refused");
}

TEST(HandshakeTest, ServerWritesEachRefusal) {
  const Bytes plain = "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
  EXPECT_EQ(TestServer("\r\n").refusal, "HTTP/1.1 400 Bad Request" + plain);
  EXPECT_EQ(TestServer("G", 1, 0).refusal,
            "HTTP/1.1 431 Request Header Fields Too Large" + plain);
  EXPECT_EQ(TestServer(kRequest).Refuse(500),
            "HTTP/1.1 500 Internal Server Error" + plain);
  EXPECT_EQ(TestServer(Replaced(kRequest, "13", "8")).refusal,
            "HTTP/1.1 426 Upgrade Required\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade, close\r\nSec-WebSocket-Version: 13\r\n"
            "Content-Length: 0\r\n\r\n");

  TestServer server(kRequest);
  EXPECT_EQ(server.Refuse(299), "refused");
  EXPECT_EQ(server.Refuse(600), "refused");
  const Field location[] = {{"Location", "/new"}};
  const Bytes redirect = server.Refuse(307, location);
  EXPECT_EQ(redirect, WithLines("HTTP/1.1 307 " + plain, "Location: /new"));
  EXPECT_EQ(server.handshake.Receive(View(kRequest), {}).consumed,
            kRequest.size());
  EXPECT_EQ(server.Accept(), "refused");

  TestClient client;
  EXPECT_EQ(client.Receive(redirect).rule, Rule::kInvalidResponse);
  EXPECT_EQ(client.handshake.response().status, 307);
  EXPECT_EQ(client.handshake.response().fields.Find("location"), "/new");
  EXPECT_FALSE(client.handshake.Upgrade({}));
}

TEST(HandshakeTest, ClientWritesItsRequestAndLearnsTheSubprotocol) {
  EXPECT_EQ(TestClient({"example.com", "/chat"}).request, kRequest);
  const Field fields[] = {{"Cookie", "a=b"}};
  TestClient client({"example.com", "/chat", "http://a", kOffered, fields});
  EXPECT_EQ(client.request,
            WithLines(kRequest,
                      "Origin: http://a\r\n"
                      "Sec-WebSocket-Protocol: chat, superchat\r\n"
                      "Cookie: a=b"));
  client.Receive(WithLines(kResponse, "Sec-WebSocket-Protocol: superchat"));
  EXPECT_EQ(client.handshake.response().subprotocol, "superchat");
  EXPECT_TRUE(client.handshake.Upgrade({}));
}

TEST(HandshakeTest, NoStringOfTheApplicationAddsALine) {
  const std::string_view twice[] = {"a", "b", "a"};
  const std::string_view no_token[] = {"a", "b\r\nC: d"};
  const Offer offers[] = {{.host = ""},
                          {.host = "a\r\nB: c"},
                          {.host = "a", .path = ""},
                          {.host = "a", .path = "/ HTTP/1.1\r\nB:"},
                          {.host = "a", .origin = "b c"},
                          {.host = "a", .origin = "\x80"},
                          {.host = "a", .subprotocols = twice},
                          {.host = "a", .subprotocols = no_token}};
  for (const Offer& offer : offers) {
    EXPECT_EQ(TestClient(offer).request, "refused");
  }
  const Field fields[] = {{"", "a"},
                          {"A:", "b"},
                          {"A", "b\nC: d"},
                          {"A", "b\rC: d"},
                          {"A", "\0"sv},
                          {"hOST", "a"},
                          {"Origin", "a"},
                          {"Content-Length", "0"},
                          {"sec-websocket-", "a"}};
  for (const Field& field : fields) {
    const std::span one(&field, 1);
    EXPECT_EQ(TestClient({.host = "a", .fields = one}).request, "refused");
    EXPECT_EQ(TestServer(kRequest).Accept({.fields = one}), "refused");
    EXPECT_EQ(TestServer(kRequest).Refuse(403, one), "refused");
  }
}

TEST(HandshakeTest, EndOfTheTransportIsOneCloseWith1006) {
  TestServer server("GET");
  EXPECT_EQ(server.handshake.EndTransport().code, 1006);
  EXPECT_EQ(server.handshake.EndTransport().type, EventType::kNone);
  TestClient client;
  EXPECT_EQ(client.handshake.EndTransport().code, 1006);
  EXPECT_EQ(client.handshake.EndTransport().type, EventType::kNone);
  EXPECT_EQ(client.Receive(kResponse).type, Happened::kNone);
}

TEST(HandshakeTest, ChecksWorkOnParsedFields) {
  std::vector<Field> fields = {{"host", "a"},
                               {"upgrade", "websocket"},
                               {"connection", "upgrade"},
                               {"sec-websocket-version", " 13\t"},
                               {"sec-websocket-protocol", "chat"},
                               {"sec-websocket-key", kSampleKey}};
  const RequestLine line = {"GET", "http://b:81?c", "HTTP/1.1"};
  Request request;
  ASSERT_EQ(CheckRequest(line, Fields(fields), request), Rule::kNone);
  EXPECT_EQ(request.host, "b:81");
  EXPECT_EQ(request.path, "/");
  EXPECT_EQ(request.query, "c");
  EXPECT_EQ(ChooseSubprotocol(request, kOffered), "chat");

  const AcceptValue accept = AcceptValueFor(request.key);
  fields.push_back({"sec-websocket-accept", accept.view()});
  Response response = {.status = 101, .fields = Fields(fields)};
  EXPECT_EQ(CheckResponse(response, kSampleKey, kOffered), Rule::kNone);
  EXPECT_EQ(response.subprotocol, "chat");
  EXPECT_EQ(CheckResponse(response, kSampleKey, {}), Rule::kInvalidSubprotocol);

  fields.push_back({"a", "b\r\n"});
  EXPECT_EQ(CheckRequest(line, Fields(fields), request), Rule::kMalformedHead);
}

}  // namespace
}  // namespace wsfuzz::core
