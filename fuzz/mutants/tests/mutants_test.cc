// Each mutant's reproducer shows the mutant's own ID on it, and nothing on the
// real core or the real starter. Build the target `mutants` first.

#include <gtest/gtest.h>
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/base/setup.h"
#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/tests/configuration_of.h"
#include "fuzz/ipc/environment.h"
#include "fuzz/mutants/tests/library_mutants.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

using Path = std::filesystem::path;

std::vector<Path> Patches() {
  std::vector<Path> patches;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(WSFUZZ_MUTANT_SOURCES)) {
    if (entry.path().extension() == ".patch") patches.push_back(entry.path());
  }
  std::sort(patches.begin(), patches.end());
  return patches;
}

std::string OwnId(const Path& patch) { return patch.parent_path().filename(); }

// The words after `label` in the head of the patch.
std::vector<std::string> Field(const Path& patch, std::string_view label) {
  std::ifstream file(patch);
  std::vector<std::string> words;
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(label)) continue;
    std::istringstream rest(line.substr(label.size()));
    for (std::string word; rest >> word;) words.push_back(word);
  }
  return words;
}

// Prints the finding as a sanitizer would, and exits. An endless loop ends by
// SIGVTALRM, which counts processor time and so ignores the machine's load.
[[noreturn]] void PlayOn(const Path& library, const Scenario& scenario) {
  setenv(environment::kImplementation, library.c_str(), /*replace=*/1);
  const Configuration config = ConfigurationFromEnvironment();
  const itimerval patience = {.it_value = {.tv_sec = 2}};
  setitimer(ITIMER_VIRTUAL, &patience, nullptr);
  const Verdict verdict = Examine(config, scenario).verdict;
  const std::string finding =
      verdict.clean() ? "nothing" : verdict.violations()[0].Signature();
  std::fputs(Cat("SUMMARY: wsfuzz: ", finding, "\n").c_str(), stderr);
  std::_Exit(1);
}

class MutantTest : public testing::TestWithParam<Path> {
 protected:
  void SetUp() override {
    const Path path = Path(GetParam()).replace_extension(".ws");
    std::ostringstream text;
    ASSERT_TRUE(text << std::ifstream(path).rdbuf()) << path << " is missing";
    const auto read = ReadTextForm(text.str());
    ASSERT_TRUE(std::holds_alternative<Scenario>(read))
        << path << ": " << std::get<TextMistake>(read).cause;
    reproducer_ = std::get<Scenario>(read);
  }

  Scenario reproducer_;
};

TEST_P(MutantTest, HeadIsComplete) {
  EXPECT_FALSE(Field(GetParam(), "Fault: ").empty());
  const std::vector<std::string> expected = Field(GetParam(), "Expected: ");
  ASSERT_FALSE(expected.empty());
  EXPECT_EQ(expected[0], OwnId(GetParam()));
  EXPECT_LE(expected.size(), 3U);

  const KernelPath path = reproducer_.settings.kernels;
  std::vector<std::string> needs;
  if (path > KernelPath::kPortable) needs.emplace_back(Name(path));
  EXPECT_EQ(Field(GetParam(), "Needs: "), needs);
}

TEST_P(MutantTest, RealCoreIsClean) {
  const Verdict verdict =
      Examine(ConfigurationFromEnvironment(), reproducer_).verdict;
  EXPECT_TRUE(verdict.clean()) << verdict.violations()[0].Explanation();
}

TEST_P(MutantTest, RealStarterIsClean) {
  if (!IsOfStarter(ContentsOrExit(GetParam().c_str()))) return;
  const wsfuzz_endpoint starter = LoadTable(WSFUZZ_STARTER);
  const Verdict verdict =
      Examine(ConfigurationOf(starter), reproducer_).verdict;
  EXPECT_TRUE(verdict.clean()) << verdict.violations()[0].Explanation();
}

TEST_P(MutantTest, ShowsItsOwnId) {
  const KernelPath path = reproducer_.settings.kernels;
  if (!ConfigurationFromEnvironment().impl->profile().kernel_paths.Has(path)) {
    GTEST_SKIP() << GetParam().stem() << " needs the " << Name(path)
                 << " path, which this processor lacks";
  }
  const Path library = Path(WSFUZZ_MUTANT_LIBRARIES) /
                       Cat("mutant_", GetParam().stem().string(), ".so");
  const std::string id = OwnId(GetParam());
  if (id == "timeout") {
    EXPECT_EXIT(PlayOn(library, reproducer_),
                testing::KilledBySignal(SIGVTALRM), "");
  } else {
    EXPECT_DEATH(PlayOn(library, reproducer_),
                 Cat("SUMMARY: [A-Za-z]+: ", id, " "));
  }
}

std::string TestName(const testing::TestParamInfo<Path>& info) {
  std::string name = info.param.stem();
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Each, MutantTest, testing::ValuesIn(Patches()),
                         TestName);

TEST(MutantsTest, EveryPropertyHasOne) {
  const std::vector<Path> patches = Patches();
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const std::string_view id = kProperties[i].id;
    const auto is_of_id = [&](const Path& patch) { return OwnId(patch) == id; };
    EXPECT_TRUE(std::any_of(patches.begin(), patches.end(), is_of_id)) << id;
  }
}

}  // namespace
}  // namespace wsfuzz
