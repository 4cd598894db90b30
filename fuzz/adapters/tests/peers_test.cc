// Each peer shows the deviations that are kept in its folder, and no other.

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

  const Path root = WSFUZZ_SOURCE_DIR;
  const Path folder = root / "fuzz/adapters" / GetParam();
  Configuration config;
};

TEST_P(Peers, ShowJustTheKnownDeviations) {
  std::set<std::string> known;
  for (const Waiver& waiver : config.waivers.entries) {
    known.insert(waiver.pattern);
  }
  EXPECT_EQ(ShownIn(folder, /*each_shows=*/true), known);
  for (const char* target : {"server", "client", "pair"}) {
    for (const std::string& signature :
         ShownIn(root / "seeds" / target, /*each_shows=*/false)) {
      EXPECT_TRUE(known.contains(signature)) << signature;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, Peers,
                         testing::Values("wslay", "beast", "websocketpp"));

}  // namespace
}  // namespace wsfuzz
