// The Lean model behind the interface of wsfuzz/endpoint.h.

#ifndef WSFUZZ_LEAN_MODEL_SHIM_MODEL_ENDPOINT_H_
#define WSFUZZ_LEAN_MODEL_SHIM_MODEL_ENDPOINT_H_

#include "wsfuzz/endpoint.h"

// Starts Lean's runtime on the first call. The table has every optional entry,
// lives as long as the process, and is for one thread. A panic in the model
// ends the process.
extern "C" const wsfuzz_endpoint* wsfuzz_get_model(void);

#endif  // WSFUZZ_LEAN_MODEL_SHIM_MODEL_ENDPOINT_H_
