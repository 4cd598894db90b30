// Shows WebSocket++'s deviations through its own API, with no harness and no
// adapter.

#include <gtest/gtest.h>

#include <vector>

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

TEST_F(Websocketpp, AClientTellsTheCodeOfASecondClose) {
  for (const int code : {1001, 1006}) {
    Open(/*is_server=*/false);
    Read("\x88\x02\x03\xe8\x88\x02\x03"s + static_cast<char>(code));
    link->eof();
    EXPECT_EQ(link->get_remote_close_code(), code);
  }
}

}  // namespace
}  // namespace wsfuzz::peers
