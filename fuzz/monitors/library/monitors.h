// The monitors for an endpoint that is not exact. They compare a library's acts
// with the duties in its reading, and know nothing of its freedoms.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_

#include <string_view>

#include "fuzz/endpoints/pair.h"
#include "fuzz/monitors/library/reading.h"
#include "fuzz/monitors/verdict.h"

namespace wsfuzz::library {

// One connection's run, with its stream cut into `reads`. `script` must be
// fitted to the library. C-01 and C-07 compare the verdicts on several runs.
void JudgeConnection(const wsfuzz_endpoint& endpoint, const Script& script,
                     std::span<const Reads> reads, const Trace& trace,
                     Verdict& verdict);

// S-06 and F-11.
void JudgePair(const wsfuzz_endpoint& endpoint, const Pair& pair,
               Verdict& verdict);

// Whether the objection is to the delivered messages or to the outcome.
bool ConcernsDelivery(const Objection& objection);

// The monitors' view of a verdict.
class Jury {
 public:
  Jury(const Reading& reading, Verdict& verdict)
      : reading_(reading), verdict_(verdict) {}

  void Arose(Id id, size_t times = 1);

  // Unless told otherwise, what was observed is what the read at `at` brought.
  void Object(Ground ground, Id id, Moment at, std::string_view clause,
              std::string_view expected, std::string_view observed = {});

 private:
  const Reading& reading_;
  Verdict& verdict_;
};

void JudgeReceiving(const Reading& reading, Jury& jury);
void JudgeSending(const Reading& reading, Jury& jury);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_MONITORS_H_
