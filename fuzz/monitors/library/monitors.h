// The monitors for an endpoint that is not exact. They compare a library's acts
// with the expectations in its reference parse, which holds all its freedoms.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_

#include <algorithm>
#include <string_view>

#include "fuzz/monitors/library/reference_parse.h"
#include "fuzz/monitors/verdict.h"

namespace wsfuzz::library {

// One connection's run, with its stream cut into `reads`. `script` must be
// fitted to the library. C-01 and C-07 compare the verdicts on several runs.
void JudgeConnection(const Profile& profile, const Script& script,
                     std::span<const Reads> reads, const Trace& trace,
                     Verdict& verdict);

// S-06 and F-11.
void JudgePair(const Profile& profile, const Pair& pair, Verdict& verdict);

// One of the catalogue's `violations`.
struct Clause {
  Id id;
  std::string_view text;
  Grade grade;
};

constexpr std::optional<Clause> FindClause(Id id, std::string_view text) {
  for (const auto& [listed, grade] : PropertyOf(id).violations) {
    if (listed == text) return Clause{id, listed, grade};
  }
  return std::nullopt;
}

template <size_t kSize>
struct Literal {
  // NOLINTNEXTLINE(google-explicit-constructor)
  constexpr Literal(const char (&given)[kSize]) {
    std::copy_n(given, kSize, text);
  }
  char text[kSize]{};
};

// A compile error unless the catalogue lists it.
template <Id kId, Literal kText>
inline constexpr Clause kClause = FindClause(kId, kText.text).value();

// The monitors' view of a verdict.
class Reporter {
 public:
  Reporter(const ReferenceParse& parse, Verdict& verdict)
      : parse_(parse), verdict_(verdict) {}

  void Exercised(Id id, size_t times = 1) {
    verdict_.CountExercised(id, times);
  }

  // Unless told otherwise, what was observed is what the read at `at` brought.
  // `suffix` follows the clause in the signature.
  void Report(const Clause& clause, Moment at, std::string_view expected,
              std::string_view observed = {}, std::string_view suffix = {});

 private:
  const ReferenceParse& parse_;
  Verdict& verdict_;
};

void JudgeReceiving(const ReferenceParse& parse, Reporter& reporter);
void JudgeSending(const ReferenceParse& parse, Reporter& reporter);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_
