#include "tools/command/sockets/connection.h"
#include "tools/command/tests/sockets/fixture.h"

namespace wsfuzz {
namespace {

class SocketMistakes : public SocketFixture {
 protected:
  static void ExpectMistake(const Ended& ended, const char* message) {
    EXPECT_EQ(ended.status, 2) << message;
    EXPECT_EQ(ended.output, "");
    EXPECT_THAT(ended.errors, testing::HasSubstr(message));
  }
};

TEST_F(SocketMistakes, InTheCall) {
  const std::pair<Words, const char*> calls[] = {
      {{"check", "--impl=wss://127.0.0.1:0/"}, "speaks no TLS"},
      {{"check", "--impl=http://127.0.0.1:0/"}, "a URL is ws://"},
      {{"check", kServer}, "port 0 is for --spawn"},
      {{"check", kServer, "--spawn"}, "--spawn needs a command"},
      {{"check", "--spawn", "--", "true"}, "need its URL"},
      {{"check", kServer, "--header=A: b\r\nC: d"}, "--header takes one line"},
      {{"check", kServer, "--protocol=a, b"}, "--protocol takes one name"},
      {{"run", kServer, "--no-model", "--engine=afl"}, "no other --engine"},
      {Spawning({"check", kServer}, {"./absent"}), "cannot start ./absent"},
      {Spawning({"check", kServer}, {"ls", "absent-file"}), "absent-file"}};
  for (const auto& [words, message] : calls) {
    ExpectMistake(Wsfuzz(words), message);
  }
}

TEST_F(SocketMistakes, NothingListens) {
  // The port is ours while it is bound, and refuses connections.
  sockets::Address address = sockets::AddressesOf({.host = "127.0.0.1"})->at(0);
  const std::optional<Descriptor> held = sockets::Bind(address);
  ASSERT_TRUE(held);
  ExpectMistake(
      Wsfuzz({"check", Cat("--impl=ws://127.0.0.1:", address.port())}),
      "nothing is listening");
}

TEST_F(SocketMistakes, AnotherProgramHasThePortOfTheOneToSpawn) {
  const Unspawned other = StartPlanted({});
  ExpectMistake(Wsfuzz(Spawning({"check", other.flag()}, Planted({}))),
                "Address already in use");
}

TEST_F(SocketMistakes, TheServerWantsAHeaderAndAProtocol) {
  ExpectMistake(CheckPlanted({"guarded"}, {kTrigger}),
                "refused the upgrade with `HTTP/1.1 403 \\x1b[31mForbidden`");
  const Ended ended = CheckPlanted(
      {"guarded"}, {kTrigger},
      {kServer, kBrisk, "--header", "X-Token: 7", "--protocol=chat"});
  EXPECT_EQ(ended.status, 0) << ended.errors;
}

TEST_F(SocketMistakes, TheServerClosesUnasked) {
  ExpectMistake(CheckPlanted({"unwelcoming"}, {kTrigger}), "closed with 4001");
}

}  // namespace
}  // namespace wsfuzz
