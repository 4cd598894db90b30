#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "tools/command/tests/scenarios/support.h"

namespace wsfuzz {
namespace {

class MinimizeTest : public ScenarioCommandTest {
 protected:
  static std::string InTraffic(std::string_view steps) {
    constexpr std::string_view kTraffic =
        "recv text more \"some\"\nwire ping 0102\nread 3\nrecv cont \"thing\"\n"
        "send binary 00ff*40\nrecv binary 0102030405*99 key 0a0b0c0d\n";
    return Cat("limit 70000\n", kTraffic, steps, "\n", kTraffic);
  }
};

TEST_F(MinimizeTest, WritesABugReportAndKeepsTheOriginal) {
  const std::string crash = EngineForm(InTraffic("recv close 3000 6162 ff 63"));
  Write("crash-1", crash);
  const Ended ended =
      Wsfuzz({"minimize", kReason, "crash-1", "-o", "min.ws", "--json"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_EQ(ended.json(), Json::parse(R"({
    "id": "M-08", "signature": "M-08 wrongly accepted in a close reason",
    "target": "server", "wire_bytes": 9, "steps": 1, "minimal": true,
    "reproducer": "min.ws"})"));
  EXPECT_EQ(StepsIn("min.ws"), "role server\nrecv close 3000 ff\n");
  for (const char* part :
       {"(RFC 6455, 8.1)", " at byte 9\n", "#   expected: fail 1007",
        "#   observed: close 3000 ff", "# Found in:  target server, mutant:",
        " replay --impl mutant:close-reason-unjudged min.ws\n"}) {
    EXPECT_TRUE(Has(Read("min.ws"), part));
  }
  EXPECT_EQ(Wsfuzz({"minimize", kReason, "crash-1", "-o", "./crash-1"}).status,
            2);
  EXPECT_EQ(Read("crash-1"), crash);
}

TEST_F(MinimizeTest, KeepsOnlyTheLineOfAHeadThatMatters) {
  const std::string line = "head set \"Sec-WebSocket-Accept: {accept-case}\"\n";
  Write("a.ws", Cat("role client\napp protocol 61\nhead read 7\n", line,
                    "head add \"X-A: \" 61*300\nrecv text 61\n"));
  EXPECT_EQ(Wsfuzz({"minimize", "--impl=mutant:accept-value-in-any-case",
                    "a.ws", "-o", "min.ws"})
                .status,
            0);
  EXPECT_EQ(StepsIn("min.ws"), "role client\n" + line);
}

TEST_F(MinimizeTest, SaysWhatItTriedOfAnInputThatIsClean) {
  Write("crash-1", EngineForm("recv text rsv3"));
  const Ended ended = Wsfuzz({"minimize", "crash-1", "-o", "min.ws"});
  EXPECT_EQ(ended.status, 2);
  EXPECT_TRUE(
      Has(ended.errors,
          "targets tried: server, client, pair, decoder, encoder, utf8, "
          "mask\n  build tried:   core with ASan and UBSan"));
  EXPECT_FALSE(std::filesystem::exists("min.ws"));
}

TEST_F(MinimizeTest, ShrinksACrash) {
  Write("a.ws", "recv ping 00\nsend close 1001 \"ab\"*62\neof\n");
  const Ended ended =
      Wsfuzz({"minimize", "--impl=mutant:close-reason-overflows-body", "a.ws",
              "-o", "min.ws", "--json"});
  EXPECT_TRUE(
      Has(ended.json()["signature"], "stack-buffer-overflow in SendClose"));
  EXPECT_EQ(StepsIn("min.ws"), "role server\nsend close 1000 \"a\"*124\n");
}

TEST_F(MinimizeTest, ShrinksAHang) {
  Write("a.ws", "target utf8\nrecv \"text\" e2\nrecv \"aaaa\"\n");
  const Ended ended =
      Wsfuzz({"minimize", "--impl=mutant:bad-continuation-loops-forever",
              "--timeout=0.2", "a.ws", "-o", "min.ws", "--json"});
  EXPECT_EQ(ended.json()["signature"], "timeout");
  EXPECT_EQ(ended.json()["wire_bytes"], 2);
}

TEST_F(MinimizeTest, JoinsThousandsOfFragments) {
  for (const int count : {300, 3'000}) {
    std::string text = "recv binary more 61\n";
    for (int i = 0; i < count; ++i) {
      text += Cat("recv cont more ", i % 2 == 0 ? "62*" : "63*", 70'000 / count,
                  "\n");
    }
    Write("a.ws", text + "recv cont 7a\n");
    const Json result =
        Wsfuzz({"minimize", "--impl=mutant:message-offset-in-16-bits", "a.ws",
                "-o", "min.ws", "--json"})
            .json();
    EXPECT_EQ(result["minimal"], true);
    EXPECT_LE(Read("min.ws").size(), 1'000U) << Read("min.ws");
    EXPECT_LE(result["steps"], 20);
  }
}

TEST_F(MinimizeTest, KeepsWhatItHasWhenTheTimeIsUp) {
  Write("a.ws", InTraffic("recv close 3000 ff"));
  const Ended ended = Wsfuzz(
      {"minimize", kReason, "a.ws", "-o", "min.ws", "--time=0s", "--json"});
  EXPECT_EQ(ended.status, 0);
  EXPECT_EQ(ended.json()["minimal"], false);
  EXPECT_TRUE(Has(ended.errors, "kept the smallest so far"));
  EXPECT_EQ(Wsfuzz({"replay", kReason, "min.ws"}).status, 1);

  const Ended sorted =
      Wsfuzz({"triage", kReason, "a.ws", "--time=0", "--json"});
  EXPECT_EQ(sorted.status, 1);
  EXPECT_EQ(sorted.json()["findings"][0]["minimal"], false);
}

TEST_F(MinimizeTest, ShowsProgressAndKeepsWhatItHasOnASignal) {
  constexpr char kHang[] = "--impl=mutant:bad-continuation-loops-forever";
  // Each try that hangs takes a while, so the signal comes long before the end.
  Write("a.ws", "target utf8\nrecv \"text\"*9000 e2\nrecv \"a\"*9000\n");
  for (const int signal : {SIGINT, SIGTERM}) {
    const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    ASSERT_EQ(unlockpt(terminal.get()), 0);
    const std::string output = Cat("min-", signal, ".ws");
    Child child = [&] {
      const Descriptor screen =
          Descriptor::Open(ptsname(terminal.get()), O_WRONLY | O_NOCTTY)
              .value();
      return Child::Start({.arguments = {WSFUZZ_COMMAND, "minimize", kHang,
                                         "--timeout=0.2", "a.ws", "-o", output},
                           .output = screen.get(),
                           .errors = screen.get()})
          .value();
    }();
    std::string shown;
    const auto awaits = [&](std::string_view part) {
      for (char c = 0; !shown.ends_with(part); shown += c) {
        if (read(terminal.get(), &c, 1) != 1) return false;
      }
      return true;
    };
    ASSERT_TRUE(awaits("after 2 tries of timeout")) << shown;
    child.Signal(signal);
    EXPECT_TRUE(awaits("kept the smallest so far")) << shown;
    EXPECT_EQ(child.Wait(), 0);
    EXPECT_EQ(Wsfuzz({"replay", kHang, "--timeout=0.2", output}).status, 1);
  }
}

}  // namespace
}  // namespace wsfuzz
