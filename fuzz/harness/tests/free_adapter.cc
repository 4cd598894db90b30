// The free endpoint as an adapter, for fuzzing the judge. WSFUZZ_FREE_CHOICE, a
// number, picks its traits.

#include <cstdlib>

#include "fuzz/harness/tests/free_endpoint.h"

const wsfuzz_endpoint* wsfuzz_get_endpoint() {
  const char* choice = std::getenv("WSFUZZ_FREE_CHOICE");
  return &wsfuzz::FreeEndpoint(choice ? std::strtoull(choice, nullptr, 10) : 0);
}
