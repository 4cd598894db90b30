// A library's run, turn by turn. A library cannot tell which byte caused what,
// so its acts are dated by the read or the call in which they happen.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_TURN_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_TURN_H_

#include <functional>
#include <span>

#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz::library {

// One read or call, with all that it brought.
struct Turn {
  Moment end;
  bool is_read = false;
  const SendCall* call = nullptr;
  bool ends_transport = false;
  // A plain run has neither of these (reduction.h).
  bool is_from_callback = false;
  bool is_blocked = false;  // At its end, the library waits for the transport.

  // The peer's frames that it completes, and the one that it stops inside.
  std::span<const PlacedFrame> arrived;
  const PlacedFrame* begun = nullptr;

  std::span<const Record> records;
  // The frames written, and the one that was written only in part.
  std::span<const PlacedFrame> sent;
  const PlacedFrame* sent_in_part = nullptr;
  size_t written = 0;  // By its end.
  bool has_stalled = false;
  bool has_allocated = false;

  // These give the first, or null.
  const Record* Find(Event event) const;
  const PlacedFrame* SentClose() const;
};

// It points into its script and its trace.
class Turns {
 public:
  Turns(const Script& script, std::span<const Reads> reads, const Trace& trace);

  // The first turn is the opening of the connection.
  void ForEach(const std::function<void(const Turn&)>& visit) const;

  const Script& script() const { return script_; }
  const Trace& trace() const { return trace_; }
  std::span<const PlacedFrame> received() const { return received_.all(); }
  std::span<const PlacedFrame> sent() const { return sent_.all(); }
  const PlacedFrames& incoming() const { return received_; }
  const PlacedFrames& outgoing() const { return sent_; }

 private:
  const Script& script_;
  std::span<const Reads> reads_;
  const Trace& trace_;
  PlacedFrames received_;
  PlacedFrames sent_;
};

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_TURN_H_
