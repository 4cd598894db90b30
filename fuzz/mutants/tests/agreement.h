// What the comparisons of a judge with its definition in Lean share. On each
// trace the two must agree, at each level, on whether it is allowed.

#ifndef WSFUZZ_FUZZ_MUTANTS_TESTS_AGREEMENT_H_
#define WSFUZZ_FUZZ_MUTANTS_TESTS_AGREEMENT_H_

#include <gtest/gtest.h>

#include <filesystem>

#include "fuzz/base/random.h"
#include "fuzz/monitors/library/finding.h"
#include "fuzz/mutants/tests/library_mutants.h"
#include "fuzz/mutants/tests/oracle.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/scenario/text_form.h"

namespace wsfuzz {

class AgreementTest : public testing::Test {
 protected:
  // No verdict may be rare, or the agreement would say little.
  ~AgreementTest() override {
    std::printf("allowed %zu, only by the MUSTs %zu, not at all %zu\n",
                verdicts_[0], verdicts_[1], verdicts_[2]);
    for (const size_t count : verdicts_) EXPECT_GT(count, compared() / 100);
  }

  size_t compared() const { return verdicts_[0] + verdicts_[1] + verdicts_[2]; }
  bool GoesOnTo(uint64_t count) const {
    constexpr int kMostShown = 5;
    return compared() < count && disagreements_ < kMostShown;
  }

  void ExpectAgreement(const std::vector<library::Finding>& findings,
                       const std::string& question, const Script& script) {
    size_t verdict = 0;
    std::string explanations;
    for (const Violation& finding : findings) {
      verdict = std::max<size_t>(
          verdict, finding.level == RequirementLevel::kMust ? 2 : 1);
      explanations += finding.Explanation();
    }
    ++verdicts_[verdict];
    constexpr std::string_view kAnswers[] = {
        R"("allowed":{"must":true,"strict":true})",
        R"("allowed":{"must":true,"strict":false})",
        R"("allowed":{"must":false,"strict":false})"};
    const std::string answer = oracle_.Ask(question);
    if (answer.find(kAnswers[verdict]) != std::string::npos) return;
    ++disagreements_;
    ADD_FAILURE() << WriteTextForm(Lift(script)) << question << "\n"
                  << explanations << "The oracle says: " << answer;
  }

  static std::vector<wsfuzz_endpoint> BuiltPeers() {
    std::vector<wsfuzz_endpoint> peers;
    for (const auto& folder :
         std::filesystem::directory_iterator(WSFUZZ_ADAPTERS)) {
      if (folder.path().filename().string().starts_with("peer_") &&
          exists(folder.path() / "libfuzzer.so")) {
        peers.push_back(LoadTable(folder.path() / "libfuzzer.so"));
      }
    }
    return peers;
  }

  Random random_{1};

 private:
  Oracle oracle_{std::getenv("WSFUZZ_ORACLE") ? std::getenv("WSFUZZ_ORACLE")
                                              : WSFUZZ_LAKES_ORACLE};
  size_t verdicts_[3] = {};
  int disagreements_ = 0;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTANTS_TESTS_AGREEMENT_H_
