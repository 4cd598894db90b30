#ifndef WSFUZZ_TOOLS_COMMAND_TESTS_SOCKETS_FIXTURE_H_
#define WSFUZZ_TOOLS_COMMAND_TESTS_SOCKETS_FIXTURE_H_

#include <fcntl.h>

#include <cstdlib>
#include <set>

#include "tools/command/tests/fuzzing/fixture.h"

namespace wsfuzz {

class SocketFixture : public CampaignFixture {
 protected:
  using Signatures = std::set<std::string>;

  static constexpr char kServer[] = "--impl=ws://127.0.0.1:0/";
  static constexpr char kClient[] = "--impl=listen://127.0.0.1:0/";
  // A prompt program is watched, so a short wait makes no test less sure.
  static constexpr char kBrisk[] = "--patience=0.1";
  // What planted.py's worse habits wait for.
  static constexpr char kTrigger[] = "recv binary \"!\"\n";

  // Only Debian's own interpreters look for Debian's modules unasked.
  SocketFixture() { setenv("NODE_PATH", "/usr/share/nodejs", /*replace=*/0); }
  static std::string Python() {
    return exists(Path("/usr/bin/python3")) ? "/usr/bin/python3" : "python3";
  }

  static std::string Program(const char* name) {
    return InCheckout("tools/command/tests/sockets/programs") / name;
  }

  static Words Spawning(Words words, const Words& command) {
    words.insert(words.end(), {"--spawn", "--"});
    words.insert(words.end(), command.begin(), command.end());
    return words;
  }

  static Words Planted(Words habits, const char* port = "{port}") {
    habits.insert(habits.begin(), {Python(), Program("planted.py"), port});
    return habits;
  }

  // Checks these scenarios on planted.py.
  static Ended CheckPlanted(const Words& habits, const Words& scenarios,
                            Words flags = {kServer, kBrisk}) {
    std::filesystem::remove_all("cases");
    for (size_t i = 0; i < scenarios.size(); ++i) {
      Write(Cat("cases/", i, ".ws"), scenarios[i]);
    }
    flags.insert(flags.begin(),
                 {"check", "--json", "--strict", "--seeds=cases"});
    return Wsfuzz(Spawning(flags, Planted(habits)));
  }

  // A planted.py that the command does not start.
  struct Unspawned {
    Child child;
    std::string port;

    std::string flag() const {
      return Cat("--impl=ws://127.0.0.1:", port, "/");
    }
  };
  static Unspawned StartPlanted(const Words& habits) {
    const Descriptor output =
        Descriptor::Open("port", O_WRONLY | O_CREAT | O_TRUNC).value();
    Child child = Child::Start({.arguments = Planted(habits, "0"),
                                .output = output.get(),
                                .is_under_test = true})
                      .value();
    EXPECT_TRUE(Eventually([] { return Read("port").ends_with('\n'); }));
    return {std::move(child), Cat(std::stoi(Read("port")))};
  }

  static Signatures SignaturesIn(const Ended& ended) {
    EXPECT_LT(ended.status, 2) << ended.errors;
    Signatures signatures;
    const Json json = ended.json();
    for (const Json& finding : json["findings"]) {
      signatures.insert(finding["signature"].get<std::string>());
    }
    return signatures;
  }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_TESTS_SOCKETS_FIXTURE_H_
