// How a connection or a pair is played and judged, if it is not exact.

#ifndef WSFUZZ_FUZZ_TARGETS_LIBRARY_H_
#define WSFUZZ_FUZZ_TARGETS_LIBRARY_H_

#include <vector>

#include "fuzz/endpoints/pair.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/scenario/scenario.h"
#include "fuzz/targets/protocol_coverage.h"
#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// As PlayAndJudge(). The sides' scripts hold just what the library was given.
std::vector<Side> PlayAndJudgeLibrary(const wsfuzz_endpoint& endpoint,
                                      const Scenario& scenario,
                                      Verdict& verdict,
                                      FeatureSink hit_feature);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TARGETS_LIBRARY_H_
