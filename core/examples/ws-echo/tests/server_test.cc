#include <sys/resource.h>

#include <csignal>
#include <list>
#include <string>
#include <vector>

#include "client.h"
#include "gtest/gtest.h"

namespace wsfuzz::echo {
namespace {

class ResourceTest : public testing::Test {
  void SetUp() override {
#ifdef WS_ECHO_SANITIZED
    GTEST_SKIP() << "A sanitizer needs memory and descriptors of its own.";
#endif
  }
};

TEST_F(ResourceTest, ServesManyAtOnceAndReservesNothingForAHeader) {
  RunningServer server;
  const size_t before = server.Mebibytes("VmSize");
  const std::string announcement =
      ClientFrame(kBinary, Pattern(16 * kMiB)).substr(0, 20);
  std::list<Client> clients;
  for (int i = 0; i < 500; ++i) clients.emplace_back(server).Open();
  int number = 0;
  for (Client& client : clients) {
    client.Send(ClientFrame(kText, std::to_string(number++)) + announcement);
  }
  number = 0;
  for (Client& client : clients) {
    EXPECT_TRUE(client.Gets(ServerFrame(kText, std::to_string(number++))));
  }
  EXPECT_LT(server.Mebibytes("VmSize"), before + 8);
}

TEST_F(ResourceTest, KeepsNoMemoryForAMessageThatIsEchoed) {
  RunningServer server;
  const size_t before = server.Mebibytes("VmRSS");
  std::list<Client> clients;
  for (int i = 0; i < 32; ++i) {
    clients.emplace_back(server).Open();
    ASSERT_TRUE(clients.back().Echoes(Pattern(kMiB)));
  }
  EXPECT_LT(server.Mebibytes("VmRSS"), before + 16);
}

TEST_F(ResourceTest, StopsReadingAPeerThatDoesNotReadAndLosesNothing) {
  RunningServer server;
  const size_t before = server.Mebibytes("VmHWM");
  Client deaf(server);
  deaf.Open();
  const std::string frame = ClientFrame(kBinary, Pattern(50'000));
  const size_t sent = deaf.Flood(frame, 256 * kMiB);
  ASSERT_LT(sent, 256 * kMiB);
  EXPECT_LT(server.Mebibytes("VmHWM"), before + 8);

  Client other(server);
  other.Open();
  EXPECT_TRUE(other.Echoes("not held up"));
  const std::string echo = ServerFrame(kBinary, Pattern(50'000));
  for (size_t i = 0; i < sent / frame.size(); ++i) ASSERT_TRUE(deaf.Gets(echo));
}

TEST(ServerTest, OutlivesAPeerThatLeavesDuringAnEcho) {
  RunningServer server;
  {
    Client leaver(server);
    leaver.Open();
    leaver.Send(ClientFrame(kBinary, Pattern(8 * kMiB)));
    ASSERT_EQ(leaver.Read(1), "\x82");
  }
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(ServerTest, TimesOutARequestButNotAnOpenConnection) {
  RunningServer server("1000");
  Client open(server);
  open.Open();
  Client silent(server);
  Client trickling(server);
  trickling.Send("GET /");
  EXPECT_TRUE(trickling.GetsDropped());
  EXPECT_EQ(silent.ReadToEnd(), "");
  EXPECT_TRUE(open.Echoes("still here"));
}

TEST(ServerTest, DropsAPeerThatNeverEndsTcp) {
  RunningServer server(kNever, "20");
  Client closed(server);
  closed.Open();
  closed.Send(ClientFrame(kClose, ""));
  EXPECT_TRUE(closed.GetsDropped());
  Client refused(server);
  refused.Send("GET / HTTP/1.1\r\n\r\n");
  EXPECT_TRUE(refused.GetsDropped());
}

TEST_F(ResourceTest, AcceptsAgainAfterALackOfDescriptors) {
  RunningServer server;
  rlimit usual;
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none = {0, usual.rlim_max};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &none, nullptr), 0);
  Client client(server);
  EXPECT_EQ(server.ReadLine(),
            "ws-echo: cannot accept for now: Too many open files\n");
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_NOFILE, &usual, nullptr), 0);
  client.Open();
  EXPECT_TRUE(client.Echoes("at last"));
}

TEST_F(ResourceTest, DropsOnlyTheConnectionThatFindsNoMemory) {
  RunningServer server;
  Client modest(server);
  modest.Open();
  Client greedy(server);
  greedy.Open();
  const rlim_t size = (server.Mebibytes("VmSize") + 4) * kMiB;
  const rlimit tight = {size, size};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_AS, &tight, nullptr), 0);
  EXPECT_ANY_THROW(greedy.Echoes(Pattern(16 * kMiB)));
  EXPECT_EQ(server.ReadLine(),
            "ws-echo: out of memory, so a connection was dropped\n");
  EXPECT_TRUE(modest.Echoes("unharmed"));
}

TEST(ServerTest, SaysGoodbyeOnASignal) {
  for (const int signal : {SIGINT, SIGTERM}) {
    RunningServer server;
    Client silent(server);
    Client client(server);
    client.Open();
    kill(server.pid(), signal);
    EXPECT_TRUE(client.Gets(ServerFrame(kClose, Code(1001))));
    client.Send(ClientFrame(kText, "late") + ClientFrame(kClose, Code(1001)));
    EXPECT_EQ(client.ReadToEnd(), "");
    client.EndSending();
    EXPECT_EQ(server.Wait(), 0);
  }
}

TEST(ServerTest, StopsThoughAPeerNeitherReadsNorAnswers) {
  RunningServer server(kNever, "20");
  Client deaf(server);
  deaf.Open();
  deaf.Send(ClientFrame(kBinary, Pattern(16 * kMiB)));
  ASSERT_EQ(deaf.Read(1), "\x82");
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(ServerTest, EndsOnASecondSignal) {
  RunningServer server;
  Client client(server);
  client.Open();
  kill(server.pid(), SIGTERM);
  ASSERT_TRUE(client.Gets(ServerFrame(kClose, Code(1001))));
  kill(server.pid(), SIGTERM);
  EXPECT_EQ(server.Wait(), -SIGTERM);
}

TEST(ServerTest, NamesABusyPort) {
  RunningServer server;
  const std::string port = std::to_string(server.port());
  Process second({"--port", port});
  EXPECT_EQ(second.ReadLine(), "ws-echo: cannot listen on 127.0.0.1:" + port +
                                   ": Address already in use\n");
  EXPECT_EQ(second.Wait(), 2);
}

TEST(ServerTest, RefusesAWrongCall) {
  const std::vector<std::string> calls[] = {
      {"--port", "65536"},
      {"--port", "http"},
      {"--port", "0", "--address", "127.0.0.1.1"},
      {"--port", "0", "--close-timeout-ms", "0"},
      {"--port", "0", "--unknown"},
  };
  for (const std::vector<std::string>& call : calls) {
    Process process(call);
    EXPECT_NE(process.ReadLine().find(call.back()), std::string::npos);
    EXPECT_EQ(process.Wait(), 2) << call.back();
  }
}

}  // namespace
}  // namespace wsfuzz::echo
