#include <string>
#include <string_view>

#include "client.h"
#include "gtest/gtest.h"

namespace wsfuzz::echo {
namespace {

using namespace std::string_view_literals;

constexpr int kRsv1 = 0x40;
// "Hello", and "Hello" again by a match, as in RFC 7692, 7.2.3.2.
constexpr std::string_view kHello = "\xf2\x48\xcd\xc9\xc9\x07\x00"sv;
constexpr std::string_view kHelloAgain = "\xf2\x00\x11\x00\x00"sv;

class CompressionTest : public testing::Test {
 protected:
  static std::string With(std::string_view head, std::string_view extensions) {
    return std::string(head.substr(0, head.size() - 2)) +
           "Sec-WebSocket-Extensions: " + std::string(extensions) + "\r\n\r\n";
  }

  void Open(std::string_view offer = "permessage-deflate",
            std::string_view answer = "permessage-deflate") {
    client.Send(With(kRequest, offer));
    const std::string accepted = With(kAccepted, answer);
    ASSERT_EQ(client.Read(accepted.size()), accepted);
  }

  RunningServer server;
  Client client{server};
};

TEST_F(CompressionTest, EchoesCompressedAndKeepsItsContext) {
  Open("permessage-deflate; client_max_window_bits");
  client.SendInChops(ClientFrame(kRsv1 | 0x1, kHello.substr(0, 3)) +
                         ClientFrame(kPing, "") +
                         ClientFrame(kFin, kHello.substr(3)),
                     1);
  EXPECT_TRUE(
      client.Gets(ServerFrame(kPong, "") + ServerFrame(kRsv1 | kText, kHello)));
  EXPECT_TRUE(client.Echoes("\0"sv, kRsv1 | kBinary));
  client.Send(ClientFrame(kText, "Hello"));
  EXPECT_TRUE(client.Gets(ServerFrame(kRsv1 | kText, kHelloAgain)));
}

TEST_F(CompressionTest, GrantsAllOfTheFirstValidOffer) {
  const std::string all =
      "permessage-deflate; server_no_context_takeover; "
      "client_no_context_takeover; server_max_window_bits=10; "
      "client_max_window_bits=11";
  Open("permessage-deflate; x, " + all + ", permessage-deflate", all);
  EXPECT_TRUE(client.Echoes(kHello, kRsv1 | kText));
  EXPECT_TRUE(client.Echoes(kHello, kRsv1 | kText));
  client.Send(ClientFrame(kRsv1 | kText, kHelloAgain));
  EXPECT_EQ(client.ReadToEnd(), ServerFrame(kClose, Code(1002)));
}

TEST_F(CompressionTest, StopsABombAtTheLimit) {
  Open();
  [[maybe_unused]] const size_t before = server.Mebibytes("VmHWM");
  // A fixed block: the letter a, and then eight matches of 258 bytes in each 13
  // bytes, for 1 GiB.
  std::string bomb = "\x4a\x1c";
  for (size_t size = 0; size < 1024 * kMiB; size += size_t{8} * 258) {
    bomb += "\x05\xa3\x60\x14\x8c\x82\x51\x30\x0a\x46\xc1\x28\x18";
  }
  client.Send(ClientFrame(kRsv1 | 0x2, bomb));
  EXPECT_EQ(client.ReadToEnd(), ServerFrame(kClose, Code(1009)));
#ifndef WS_ECHO_SANITIZED
  // The limit is 16 MiB, and a buffer that grows is held twice for a moment.
  EXPECT_LT(server.Mebibytes("VmHWM"), before + 40);
#endif
}

}  // namespace
}  // namespace wsfuzz::echo
