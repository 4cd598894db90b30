#ifndef WSFUZZ_TOOLS_COMMAND_TESTS_FUZZING_FIXTURE_H_
#define WSFUZZ_TOOLS_COMMAND_TESTS_FUZZING_FIXTURE_H_

#include <map>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "tools/command/findings/scenario_file.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/tests/support.h"

namespace wsfuzz {

// Its campaign is in .wsfuzz, and starts from no seed, so that runs are short.
class CampaignFixture : public CommandTest {
 protected:
  using Words = std::vector<std::string>;

  static constexpr char kRsvMutant[] =
      "--impl=mutant:rsv-unchecked-on-continuation";
  static constexpr char kRsvCase[] =
      "recv text more \"abcdef\"\nrecv cont rsv1 \"ghi\"\n";

  static Words RunWith(Words words) {
    words.insert(words.begin(), {"run", "--no-seeds", "--jobs=1", "--json"});
    return words;
  }

  static Ended Fuzz(Words words) { return Wsfuzz(RunWith(std::move(words))); }

  static Words Statuses(const Ended& ended) {
    Words statuses;
    const Json json = ended.json();
    for (const Json& finding : json["findings"]) {
      statuses.push_back(finding["status"]);
    }
    return statuses;
  }

  static void WriteInput(const Path& path, std::string_view text) {
    Write("input.ws", text);
    ASSERT_EQ(WriteScenarioFile(path, Form::kEngine,
                                ScenarioFile::Read("input.ws")->scenario()),
              absl::OkStatus());
  }

  static std::map<Path, std::string> Contents(const Path& folder) {
    std::map<Path, std::string> contents;
    for (const Path& file : FilesBelow(folder)) {
      contents[file.lexically_relative(folder)] = Read(file);
    }
    return contents;
  }

  // As the first release wrote it. Never change it.
  static void CopyFormatOne() {
    std::filesystem::copy(InCheckout("tools/command/tests/fuzzing/format-1"),
                          ".wsfuzz", std::filesystem::copy_options::recursive);
  }

  // The wait is long, for the command may have to build first.
  template <typename Condition>
  static bool Eventually(Condition condition) {
    const absl::Time end = absl::Now() + absl::Minutes(10);
    while (!condition() && absl::Now() < end) {
      absl::SleepFor(absl::Milliseconds(20));
    }
    return condition();
  }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_TESTS_FUZZING_FIXTURE_H_
