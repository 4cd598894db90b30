// The reference parse: what a script's bytes and calls mean, and what the
// endpoint's own bytes say. Monitors compare it with the trace.

#ifndef WSFUZZ_FUZZ_MONITORS_REFERENCE_PARSE_H_
#define WSFUZZ_FUZZ_MONITORS_REFERENCE_PARSE_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/monitors/calls.h"
#include "fuzz/monitors/stream.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

struct CloseBody {
  uint16_t code = kNoStatus;
  ByteView reason;
};

CloseBody ReadCloseBody(ByteView payload);

struct SentFrame {
  Moment began;
  Moment at;  // When its last byte was sent.
  Header header;
  ByteView payload;
};

// It points into its script and itself, so it is moved but not copied.
struct ReferenceParse {
  ReferenceParse() = default;
  ReferenceParse(ReferenceParse&&) = default;

  // Up to the first fault, Close or end of the transport.
  Stream received;
  std::vector<Request> requests;
  std::optional<Moment> own_close;  // The call that must lead to closing.
  // At most one of these and `received.fault` ends the connection, at `end`.
  const Frame* peer_close = nullptr;
  std::optional<Moment> transport_end;
  std::optional<Moment> end;

  // Read as the peer would, but with no limit and on past a Close.
  Stream sent;
  std::vector<SentFrame> sent_frames;  // The whole and valid ones.
  // When sending stopped making whole, valid frames.
  std::optional<Moment> sent_broken;

  std::span<const SentFrame> SentAt(Moment at) const {
    return AtMoment(sent_frames, at);
  }
  const SentFrame* FindSent(Opcode opcode, Moment moment) const;
  const SentFrame* FirstSentClose() const;
  // The whole received frame that `moment` ends, or null.
  const Frame* FrameEndingAt(Moment moment) const;
  bool IsOver(Moment moment) const { return end && moment > *end; }
};

// With `frames_only`, as a decoder reads it.
ReferenceParse ParseRun(const Script& script, const Trace& trace,
                        bool frames_only = false);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_REFERENCE_PARSE_H_
