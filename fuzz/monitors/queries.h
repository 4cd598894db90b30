// Questions that several monitors ask of a trace.

#ifndef WSFUZZ_FUZZ_MONITORS_QUERIES_H_
#define WSFUZZ_FUZZ_MONITORS_QUERIES_H_

#include <string>
#include <vector>

#include "fuzz/monitors/monitors.h"

namespace wsfuzz::monitor {

// The message delivered at `moment`, or null.
const Record* MessageAt(const Trace& trace, Moment moment);

std::vector<const Record*> MessagesOf(const Trace& trace);

size_t CountAt(const Trace& trace, Event event, Moment moment);

bool ClosesAt(const Trace& trace, Moment moment);

// The first record after `moment` other than a refusal, or null.
const Record* FirstActAfter(const Trace& trace, Moment moment);

// Whether any byte or call comes after `moment`.
bool HasInputAfter(const Script& script, Moment moment);

// The calls to send that the endpoint did not refuse.
std::vector<Request> TakenRequests(const Side& side);

// The trace's failure, if nothing was wrong with the stream so far.
const Record* UnjustFailure(const Run& run);

constexpr Event EventOf(Opcode message_type) {
  return message_type == Opcode::kText ? Event::kText : Event::kBinary;
}

// `bytes`, shown from the place where they part from `other`.
std::string Contrast(ByteView bytes, ByteView other);

}  // namespace wsfuzz::monitor

#endif  // WSFUZZ_FUZZ_MONITORS_QUERIES_H_
