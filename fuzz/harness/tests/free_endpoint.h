// A conforming library that takes each of the RFC's freedoms by chance, and so
// must never be accused. A scenario's `keys` and `room` seed the chances. It
// aborts if it is asked for what its traits rule out.

#ifndef WSFUZZ_FUZZ_HARNESS_TESTS_FREE_ENDPOINT_H_
#define WSFUZZ_FUZZ_HARNESS_TESTS_FREE_ENDPOINT_H_

#include <cstdint>

#include "wsfuzz/endpoint.h"

namespace wsfuzz {

// `choice` picks the traits and the range of limits. Only the latest result
// may be used.
const wsfuzz_endpoint& FreeEndpoint(uint64_t choice);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_TESTS_FREE_ENDPOINT_H_
