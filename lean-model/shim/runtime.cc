#include "runtime.h"

#include <cstdlib>

extern "C" {

void lean_initialize_runtime_module();
lean_object* initialize_Wsfuzz_Export(uint8_t builtin);

// The model does no I/O, so the linker swaps two parts of the runtime's start
// for these. One would start an event loop on a thread, which a fork server
// cannot copy; the other would take SIGSEGV from the sanitizers and the engine.
// NOLINTBEGIN(bugprone-reserved-identifier): ld's --wrap fixes the names.
void __wrap_initialize_libuv() {}
void __wrap__ZN4lean25initialize_stack_overflowEv() {}
// Nothing here times out, so allocations need not be counted.
void __wrap_lean_inc_heartbeat() {}
// The last use of libuv: the text of an error in printing a panic's message.
const char* __wrap_uv_strerror(int /*error*/) { return "I/O error"; }
// NOLINTEND(bugprone-reserved-identifier)

}  // extern "C"

namespace wsfuzz::model {

void StartRuntime() {
  lean_initialize_runtime_module();
  // Otherwise a panic carries on with a default value.
  lean_set_exit_on_panic(true);
  lean_object* result = initialize_Wsfuzz_Export(/*builtin=*/1);
  if (!lean_io_result_is_ok(result)) std::abort();
  lean_dec(result);
  lean_io_mark_end_initialization();
}

}  // namespace wsfuzz::model
