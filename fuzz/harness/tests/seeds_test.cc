// The files of seeds/ and dictionaries/.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/tests/support.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {
namespace {

std::string Contents(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

void Replay(const std::filesystem::path& path, Verdict::Counts& exercised) {
  SCOPED_TRACE(path.string());
  const std::string text = Contents(path);
  EXPECT_TRUE(text.starts_with("# "))
      << "a seed begins by saying what it shows";
  const auto read = ReadTextForm(text);
  const auto* seed = std::get_if<Scenario>(&read);
  ASSERT_TRUE(seed) << std::get<TextMistake>(read).cause;
  EXPECT_EQ(Name(seed->settings.target),
            path.parent_path().filename().string());
  EXPECT_EQ(DecodeEngineForm(EncodeEngineForm(*seed)), *seed);

  for (const Target target : kAllTargets) {
    if (!SharesSeeds(target, seed->settings.target)) continue;
    Scenario scenario = *seed;
    Aim(scenario, target);
    const Verdict verdict =
        Examine(ConfigurationFromEnvironment(), scenario).verdict;
    EXPECT_TRUE(verdict.clean())
        << Name(target) << ": " << verdict.violations()[0].Explanation();
    for (size_t i = 0; i < kPropertyCount; ++i) {
      exercised[i] += verdict.exercised()[i];
    }
  }
}

// Whether the line is name="\xNN...", within libFuzzer's 64 bytes.
bool IsDictionaryEntry(std::string_view line) {
  const size_t name_end =
      line.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_");
  if (name_end == std::string_view::npos) return false;
  line.remove_prefix(name_end);
  if (!line.starts_with("=\"")) return false;
  line.remove_prefix(2);
  size_t size = 0;
  for (; line.starts_with("\\x") && line.size() > 4 &&
         line.find_first_not_of("0123456789abcdef", 2) == 4;
       ++size) {
    line.remove_prefix(4);
  }
  return line == "\"" && size >= 1 && size <= 64;
}

TEST(Seeds, AllReplayCleanAndTogetherExerciseEveryProperty) {
  Verdict::Counts exercised{};
  for (const std::string_view target : kTargetNames) {
    for (const auto& file :
         std::filesystem::directory_iterator(Cat(WSFUZZ_SEEDS, "/", target))) {
      Replay(file.path(), exercised);
    }
  }
  for (size_t i = 0; i < kPropertyCount; ++i) {
    EXPECT_GT(exercised[i], 0U) << kProperties[i].id;
  }
}

TEST(Dictionaries, EachTargetHasOneThatBothEnginesRead) {
  for (const std::string_view target : kTargetNames) {
    const std::string text =
        Contents(Cat(WSFUZZ_DICTIONARIES, "/", target, ".dict"));
    size_t entries = 0;
    for (const std::string_view line : Split(text, '\n')) {
      if (line.empty() || line.starts_with('#')) continue;
      EXPECT_TRUE(IsDictionaryEntry(line)) << target << ": " << line;
      ++entries;
    }
    EXPECT_GT(entries, 0U) << target;
  }
}

}  // namespace
}  // namespace wsfuzz
