// Each peer shows its known deviations, and no other. Those of frames are kept
// in its folder, and those of the handshake are in the suite.

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/ipc/environment.h"
#include "fuzz/scenario/text_form.h"
#include "fuzz/suite/suite.h"

namespace wsfuzz {
namespace {

using Path = std::filesystem::path;

class Peers : public testing::TestWithParam<const char*> {
 protected:
  Peers() {
    setenv(environment::kImplementation,
           Cat(WSFUZZ_ADAPTERS, "/peer_", GetParam(), "/libfuzzer.so").c_str(),
           /*replace=*/1);
    setenv(environment::kWaivers, (folder / "known.waivers").c_str(),
           /*replace=*/1);
    config = ConfigurationFromEnvironment();
  }

  // The signatures that the scenarios of a folder show.
  std::set<std::string> ShownIn(const Path& scenarios, bool each_shows) const {
    std::set<std::string> signatures;
    for (const auto& file : std::filesystem::directory_iterator(scenarios)) {
      if (file.path().extension() != ".ws") continue;
      std::ostringstream text;
      text << std::ifstream(file.path()).rdbuf();
      const Verdict verdict =
          Examine(config, std::get<Scenario>(ReadTextForm(text.str()))).verdict;
      EXPECT_FALSE(each_shows && verdict.clean()) << file.path();
      for (const Violation& violation : verdict.violations()) {
        signatures.insert(violation.Signature());
      }
    }
    return signatures;
  }

  std::set<std::string> ShownByHandshakes() const {
    std::set<std::string> signatures;
    if (!config.impl->profile().Has(Capability::kHandshake)) return {};
    for (const Role role : {Role::kServer, Role::kClient}) {
      for (const SuiteCase& each : SystematicSuite(role)) {
        if (!each.scenario.settings.handshake) continue;
        const Verdict verdict = Examine(config, each.scenario).verdict;
        for (const Violation& violation : verdict.violations()) {
          signatures.insert(violation.Signature());
        }
      }
    }
    return signatures;
  }

  const Path root = WSFUZZ_SOURCE_DIR;
  const Path folder = root / "fuzz/adapters" / GetParam();
  Configuration config;
};

TEST_P(Peers, ShowJustTheKnownDeviations) {
  std::set<std::string> known;
  for (const Waiver& waiver : config.waivers.entries) {
    // A crash is left to the library's confirm_test.cc.
    if (FindId(waiver.pattern.substr(0, waiver.pattern.find(' ')))) {
      known.insert(waiver.pattern);
    }
  }
  std::set<std::string> shown = ShownIn(folder, /*each_shows=*/true);
  shown.merge(ShownByHandshakes());
  EXPECT_EQ(shown, known);
  for (const char* target : {"server", "client", "pair"}) {
    for (const std::string& signature :
         ShownIn(root / "seeds" / target, /*each_shows=*/false)) {
      EXPECT_TRUE(known.contains(signature)) << signature;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Peers,
                         testing::Values("wslay", "beast", "websocketpp",
                                         "libwebsockets"));

}  // namespace
}  // namespace wsfuzz
