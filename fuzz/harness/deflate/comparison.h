// Two exact endpoints may compress differently, and so are compared by what
// their frames inflate to.

#ifndef WSFUZZ_FUZZ_HARNESS_DEFLATE_COMPARISON_H_
#define WSFUZZ_FUZZ_HARNESS_DEFLATE_COMPARISON_H_

#include "fuzz/trace/trace.h"

namespace wsfuzz::deflate {

// The records of an exact endpoint, with each data frame that it sent holding
// what that frame inflates to. RSV1 stays.
Trace WithSentInflated(const Trace& trace);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_HARNESS_DEFLATE_COMPARISON_H_
