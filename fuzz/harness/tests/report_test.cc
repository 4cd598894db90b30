// Whether ClusterFuzz tells our findings apart. It compares crash states, which
// for us are the assertion's text and the top two frames.

#include "fuzz/harness/report.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

using CrashState = std::array<std::string, 3>;

// ClusterFuzz blanks long numbers, and keeps 80 characters of a line. Here
// every digit is blanked, which keeps less apart.
CrashState StateOf(std::string assertion, Id id) {
  std::replace_if(
      assertion.begin(), assertion.end(),
      [](char c) { return c >= '0' && c <= '9'; }, '0');
  return {assertion.substr(0, 80),
          Cat("wsfuzz::violated::", PropertyOf(id).name).substr(0, 80),
          "wsfuzz::AbortOverViolation"};
}

double Likeness(const std::string& a, const std::string& b) {
  std::vector<size_t> edits(b.size() + 1);
  std::iota(edits.begin(), edits.end(), 0);
  for (const char letter : a) {
    size_t diagonal = edits[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replacing = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = edits[j];
      edits[j] = std::min({replacing, edits[j] + 1, edits[j - 1] + 1});
    }
  }
  return 1 - static_cast<double>(edits.back()) /
                 static_cast<double>(a.size() + b.size());
}

bool IsOneBug(const CrashState& a, const CrashState& b) {
  if (a == b) return true;
  if (a[0].find("FuzzerHash=") != std::string::npos) return false;
  size_t equal_lines = 0;
  double likeness = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    if (a[i] == b[i]) ++equal_lines;
    likeness += Likeness(a[i], b[i]) / 3;
  }
  return equal_lines >= 2 || likeness > 0.8;
}

TEST(ClusterFuzz, WouldMergeFindingsThatAreToldInWordsAlone) {
  const CrashState accepted = StateOf("wrongly accepted", Id::kC01);
  EXPECT_TRUE(IsOneBug(accepted, StateOf("no Pong", Id::kC01)));
  EXPECT_TRUE(IsOneBug(accepted, StateOf("wrongly accepted", Id::kC07)));
}

TEST(ClusterFuzz, KeepsEverySignatureApart) {
  const std::string long_clause(80, 'x');
  std::vector<CrashState> states;
  for (size_t i = 0; i < kProperties.size(); ++i) {
    for (const std::string& clause :
         {Cat("wrongly accepted"), Cat("wrongly reported"), Cat("code 1002"),
          Cat("code 1007"), long_clause + "a", long_clause + "b"}) {
      const Violation finding{.id = static_cast<Id>(i), .clause = clause};
      const CrashState state = StateOf(AssertionText(finding), finding.id);
      for (const CrashState& other : states) {
        ASSERT_FALSE(IsOneBug(state, other)) << state[0] << "\n" << other[0];
      }
      states.push_back(state);
    }
  }
}

// A changed line would make a new bug of each that ClusterFuzz has on file.
TEST(ClusterFuzz, SeesOneLineForASignatureWhateverTheInput) {
  EXPECT_EQ(AssertionText({.id = Id::kF07,
                           .clause = "wrongly accepted",
                           .expected = "this",
                           .observed = "that"}),
            "FuzzerHash=gzpraten Reserved bits are zero: wrongly accepted");
}

}  // namespace
}  // namespace wsfuzz
