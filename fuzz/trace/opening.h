// An opening handshake as it was played.

#ifndef WSFUZZ_FUZZ_TRACE_OPENING_H_
#define WSFUZZ_FUZZ_TRACE_OPENING_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/trace/trace.h"

namespace wsfuzz {

// What an endpoint had done of the handshake at some time.
struct Observation {
  std::string written;
  std::optional<std::string> opened;  // With the subprotocol that it reported.
  bool has_ended = false;
  bool has_acted = false;  // On a frame, though it was not open.
};

struct Opening {
  size_t head_size() const { return read_ends.empty() ? 0 : read_ends.back(); }
  // Up to the head's last read; up to the end of that read.
  Observation Before() const;
  Observation After() const;

  Application application;
  // The peer's head, and then the frames that shared its last read.
  std::string received;
  std::vector<size_t> read_ends;  // Within the head.
  // Its moments are offsets in the head. All that came later is one past it.
  Trace trace;
  // False if a running program's own policy may have decided the outcome.
  bool is_admitted = true;
};

// The start line of what was written, and what was reported.
std::string Describe(const Observation& observation);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_TRACE_OPENING_H_
