// Shows wslay's deviations through its own API, with nothing of wsfuzz.

#include <gtest/gtest.h>
#include <wslay/wslay.h>

#include <algorithm>
#include <string>
#include <vector>

namespace {

using namespace std::string_literals;  // NOLINT(google-build-using-namespace)

struct Outcome {
  std::string unread;
  std::vector<std::string> received;  // The payloads.
  std::string sent;
};

// A server's frames are plain to read. Each input is masked with a zero key.
Outcome ServerGiven(const std::vector<std::string>& reads,
                    bool closes_first = false) {
  const wslay_event_callbacks callbacks = {
      .recv_callback = [](wslay_event_context_ptr context, uint8_t* out, size_t,
                          int, void* self) -> ssize_t {
        std::string bytes;
        bytes.swap(static_cast<Outcome*>(self)->unread);
        std::copy(bytes.begin(), bytes.end(), out);
        if (!bytes.empty()) return static_cast<ssize_t>(bytes.size());
        wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
        return -1;
      },
      .send_callback =
          [](wslay_event_context_ptr, const uint8_t* data, size_t size, int,
             void* self) {
            static_cast<Outcome*>(self)->sent.append(data, data + size);
            return static_cast<ssize_t>(size);
          },
      .on_msg_recv_callback =
          [](wslay_event_context_ptr, const wslay_event_on_msg_recv_arg* got,
             void* self) {
            static_cast<Outcome*>(self)->received.emplace_back(
                got->msg, got->msg + got->msg_length);
          }};
  Outcome outcome;
  wslay_event_context_ptr context = nullptr;
  wslay_event_context_server_init(&context, &callbacks, &outcome);
  if (closes_first) {
    EXPECT_EQ(wslay_event_queue_close(context, 1000, nullptr, 0), 0);
    EXPECT_EQ(wslay_event_send(context), 0);
  }
  for (const std::string& read : reads) {
    outcome.unread = read;
    EXPECT_EQ(wslay_event_recv(context), 0);
    EXPECT_EQ(wslay_event_send(context), 0);
  }
  wslay_event_context_free(context);
  return outcome;
}

constexpr char kCloseWith1007[] = "\x88\x02\x03\xef";

TEST(Wslay, TakesAndEchoesABadReasonThatComesInALaterRead) {
  const std::string start = "\x88\x83\0\0\0\0\x03\xe8"s;
  EXPECT_EQ(ServerGiven({start + "\xff"}).sent, kCloseWith1007);
  const Outcome cut = ServerGiven({start, "\xff"});
  EXPECT_EQ(cut.received, std::vector{"\x03\xe8\xff"s});
  EXPECT_EQ(cut.sent, "\x88\x03\x03\xe8\xff");
}

TEST(Wslay, RefusesAGoodReasonThatComesInALaterRead) {
  const std::string start = "\x88\x85\0\0\0\0\x03\xe8"s;
  const std::string euro = "\xe2\x82\xac";
  EXPECT_EQ(ServerGiven({start + euro}).received.size(), 1U);
  const Outcome cut = ServerGiven({start, euro});
  EXPECT_TRUE(cut.received.empty());
  EXPECT_EQ(cut.sent, kCloseWith1007);
}

TEST(Wslay, ThenAlsoBlamesAGoodReasonForABadCode) {
  EXPECT_EQ(ServerGiven({"\x88\x85\0\0\0\0\x03\xe7"s, "\xe2\x82\xac"}).sent,
            kCloseWith1007);
}

TEST(Wslay, TakesACloseBodyOfOneByte) {
  const Outcome outcome = ServerGiven({"\x88\x81\0\0\0\0x"s});
  EXPECT_EQ(outcome.received, std::vector{"x"s});
  EXPECT_EQ(outcome.sent, "\x88\0"s);
}

TEST(Wslay, AnswersNoPingAfterItsOwnClose) {
  const std::string ping = "\x89\x80\0\0\0\0"s;
  EXPECT_EQ(ServerGiven({ping}).sent, "\x8a\0"s);
  EXPECT_EQ(ServerGiven({ping}, /*closes_first=*/true).sent,
            "\x88\x02\x03\xe8");
}

}  // namespace
