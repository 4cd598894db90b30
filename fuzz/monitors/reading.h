// The reading: what a script's bytes and calls mean, and what the endpoint's
// own bytes say. Monitors compare it with the trace and parse nothing.

#ifndef WSFUZZ_FUZZ_MONITORS_READING_H_
#define WSFUZZ_FUZZ_MONITORS_READING_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "fuzz/endpoints/trace.h"
#include "fuzz/monitors/stream.h"
#include "fuzz/scenario/script.h"

namespace wsfuzz {

struct CloseBody {
  uint16_t code = kNoStatus;
  ByteView reason;
};

CloseBody ReadCloseBody(ByteView payload);

// A call to send, and whether it must be refused.
struct Request {
  const Call* call = nullptr;
  Moment at;
  std::string_view refusal;  // Why, or empty if it must be sent.
};

struct SentFrame {
  Moment began;
  Moment at;  // When its last byte was sent.
  Header header;
  ByteView payload;
};

// It points into its script and itself, so it is moved but not copied.
struct Reading {
  Reading() = default;
  Reading(Reading&&) = default;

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

  std::span<const SentFrame> SentAt(Moment moment) const;
  const SentFrame* FindSent(Opcode opcode, Moment moment) const;
  const SentFrame* FirstSentClose() const;
  // The whole received frame that `moment` ends, or null.
  const Frame* FrameEndingAt(Moment moment) const;
  bool IsOver(Moment moment) const { return end && moment > *end; }
};

struct ReadingOptions {
  bool frames_only = false;
  bool leeway = false;
};

Reading ReadRun(const Script& script, const Trace& trace,
                ReadingOptions options = {});

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_READING_H_
