// The loop of a batch: a run of messages that are one valid frame each. They
// need no reply and leave a connection as they found it, so the loop keeps its
// state in registers.

#ifndef WSFUZZ_CORE_SRC_MESSAGE_RUN_H_
#define WSFUZZ_CORE_SRC_MESSAGE_RUN_H_

#include <cstdint>
#include <span>

#include "wsfuzz/core/event.h"
#include "wsfuzz/core/frame.h"
#include "wsfuzz/core/kernels.h"

namespace wsfuzz::core {

// Takes such messages, of at most `max_length` bytes each, from the front of
// `input`. It stops before any other frame, and leaves that frame unchanged.
// It also stops at the last few bytes, where a header might be cut.
Batch ReadMessageRun(Role role, Kernels kernels, uint64_t max_length,
                     std::span<uint8_t> input, std::span<Event> events);

}  // namespace wsfuzz::core

#endif  // WSFUZZ_CORE_SRC_MESSAGE_RUN_H_
