// Why a library refused a valid frame. Its close code is only its opinion, so
// one thing after another is changed until it takes the frame.

#ifndef WSFUZZ_FUZZ_HARNESS_LIBRARY_REFUSAL_H_
#define WSFUZZ_FUZZ_HARNESS_LIBRARY_REFUSAL_H_

#include "fuzz/harness/library/trial.h"

namespace wsfuzz::library {

// `list` ends with the refused frame, and keeps its cuts if the refusal depends
// on them.
void NameCauseOfRefusal(const Executor& executor, FrameList list,
                        Finding& refusal);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_HARNESS_LIBRARY_REFUSAL_H_
