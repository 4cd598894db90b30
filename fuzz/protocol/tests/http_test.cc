#include "fuzz/protocol/http.h"

#include <gtest/gtest.h>

#include "fuzz/protocol/handshake_key.h"

namespace wsfuzz::http {
namespace {

using Samples = std::initializer_list<std::string_view>;

void ExpectGrammar(bool (*matches)(std::string_view), Samples good,
                   Samples bad) {
  for (const std::string_view text : good) EXPECT_TRUE(matches(text)) << text;
  for (const std::string_view text : bad) EXPECT_FALSE(matches(text)) << text;
}

TEST(Http, Grammar) {
  ExpectGrammar(IsToken, {"a", "A-1.b~"}, {"", "a b", "a/b", "a,", "\xe9"});
  ExpectGrammar(IsHost, {"a", "a.b:80", "a:", "[::1]:9", "%41"},
                {"", ":80", "a:b", "a b", "[]", "[::1", "%4", "u@a"});
  ExpectGrammar(IsTarget, {"/", "/a?b=%41/", "http://a", "HTTPS://a:1?b"},
                {"", "*", "a", "/#a", "/%zz", "ws://a/", "http:///"});
  ExpectGrammar(IsExtension, {"a", "a;b", "a ; b = c;d", R"(a;b="\c")"},
                {"", "a;", ";b", "a b", "a;b=", R"(a;b="c d")", R"(a;b="c)",
                 R"(a;b="")"});
  ExpectGrammar(IsHandshakeKey,
                {"AAECAwQFBgcICQoLDA0ODw==", "+/+/+/+/+/+/+/+/+/+/+x=="},
                {"", "AAECAwQFBgcICQoLDA0ODw",
                 "AAECAwQFBgcICQoLDA0ODxA=", "AAECAwQFBg=ICQoLDA0ODw=="});
}

// RFC 6455, 1.3, and RFC 4648, 10.
TEST(Http, KeysAreAsInTheRfcs) {
  EXPECT_EQ(AcceptValue("dGhlIHNhbXBsZSBub25jZQ=="),
            "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
  EXPECT_EQ(Base64(AsBytes("foob")), "Zm9vYg==");
  EXPECT_EQ(Base64(AsBytes("fooba")), "Zm9vYmE=");
}

TEST(Http, AHeadEndsAtItsEmptyLine) {
  const std::string_view bytes =
      "HTTP/1.1 101 A\r\nb: 1, ,2 \r\nB:3\r\n\r\nrest";
  const Head head(bytes);
  EXPECT_FALSE(head.is_odd());
  EXPECT_EQ(head.Status(), 101);
  EXPECT_EQ(head.List("B"), (std::vector<std::string_view>{"1", "2", "3"}));
  EXPECT_EQ(head.rest, "rest");
  for (size_t size = 0; size < head.size; ++size) {
    EXPECT_FALSE(Head(bytes.substr(0, size)).is_complete) << size;
  }
}

TEST(Http, NoOddLineStartsAField) {
  for (const char* bytes :
       {"-\r\nA: 1\r\n B: 2\r\n\r\n", "-\r\nA: 1\rB: 2\r\n\r\n"}) {
    EXPECT_TRUE(Head(bytes).is_lax);
    EXPECT_FALSE(Head(bytes).Has("B"));
  }
  EXPECT_TRUE(Head("-\r\nA : 1\r\n\r\n").has_blank_before_colon);
  EXPECT_TRUE(Head("-\r\nA\r\n\r\n").is_malformed);
}

TEST(Http, AnInterimResponseIsSkipped) {
  EXPECT_EQ(
      FinalResponse("HTTP/1.1 100 A\r\n\r\nHTTP/1.1 101 B\r\n\r\n").Status(),
      101);
}

}  // namespace
}  // namespace wsfuzz::http
