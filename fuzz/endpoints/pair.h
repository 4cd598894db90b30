// A client and a server joined by queues.

#ifndef WSFUZZ_FUZZ_ENDPOINTS_PAIR_H_
#define WSFUZZ_FUZZ_ENDPOINTS_PAIR_H_

#include <array>

#include "fuzz/endpoints/trace.h"
#include "fuzz/scenario/script.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// What one endpoint met, and what it did.
struct Side {
  Script script;
  Trace trace;
};

struct Pair {
  std::array<Side, 2> sides;  // By role.
  // False if the two were still answering each other when play was cut off.
  bool drained = true;
};

// Plays the steps, then passes on what is queued until nothing is.
Pair PlayPair(const wsfuzz_endpoint& endpoint, const Scenario& scenario);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_ENDPOINTS_PAIR_H_
