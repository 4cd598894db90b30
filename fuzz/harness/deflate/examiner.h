// How the frames are judged after a handshake that had compression in it.

#ifndef WSFUZZ_FUZZ_HARNESS_DEFLATE_EXAMINER_H_
#define WSFUZZ_FUZZ_HARNESS_DEFLATE_EXAMINER_H_

#include <vector>

#include "fuzz/harness/handshake/trial.h"
#include "fuzz/harness/protocol_coverage.h"

namespace wsfuzz::deflate {

inline bool Concerns(const handshake::Trial& trial) {
  return trial.handshake().deflate || trial.verdict.compression;
}

// One finding for each cause, in `own` and in the variants that it calls for.
// The verdict gets only the counts of what was exercised.
std::vector<library::Finding> ExamineFrames(const Executor& executor,
                                            const handshake::Trial& own,
                                            Verdict& verdict,
                                            FeatureSink hit_feature);

// D-03. A client may refuse any answer, but not for client_no_context_takeover.
std::optional<library::Finding> ExamineRefusal(const Executor& executor,
                                               const handshake::Trial& own);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_HARNESS_DEFLATE_EXAMINER_H_
