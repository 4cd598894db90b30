#include "fuzz/monitors/library/turn.h"

#include "fuzz/base/visit.h"

namespace wsfuzz::library {
namespace {

// Removes and returns the first of `items`, as far as they are `due`.
template <typename Item, typename IsDue>
std::span<const Item> TakeDue(std::span<const Item>& items, IsDue is_due) {
  size_t count = 0;
  while (count < items.size() && is_due(items[count])) ++count;
  const std::span<const Item> due = items.first(count);
  items = items.subspan(count);
  return due;
}

// Removes and returns the frames within the first `size` bytes.
std::span<const PlacedFrame> TakeFrames(std::span<const PlacedFrame>& frames,
                                        size_t size, const PlacedFrame*& cut) {
  const std::span<const PlacedFrame> whole = TakeDue(
      frames, [&](const PlacedFrame& frame) { return frame.end <= size; });
  cut = !frames.empty() && frames[0].start < size ? frames.data() : nullptr;
  return whole;
}

}  // namespace

const Record* Turn::Find(Event event) const {
  for (const Record& record : records) {
    if (record.event == event) return &record;
  }
  return nullptr;
}

const PlacedFrame* Turn::SentClose() const {
  for (const PlacedFrame& frame : sent) {
    if (frame.is_close()) return &frame;
  }
  return nullptr;
}

Turns::Turns(const Script& script, std::span<const Reads> reads,
             const Trace& trace)
    : script_(script),
      reads_(reads),
      trace_(trace),
      received_(script.wire, script.settings.role, script.settings.limit,
                WindowOf(Peer(script.settings.role), trace)),
      sent_(trace.sent(), Peer(script.settings.role), UINT64_MAX,
            WindowOf(script.settings.role, trace)) {}

void Turns::ForEach(const std::function<void(const Turn&)>& visit) const {
  std::span<const Record> records = trace_.records();
  std::span<const PlacedFrame> incoming = received();
  std::span<const PlacedFrame> outgoing = sent();
  std::span<const Trace::Blockage> blockages = trace_.blockages;
  size_t written = 0;
  std::optional<Moment> previous;
  const auto take = [&](Turn turn) {
    const std::optional<Caveat>& doubt = trace_.inconclusive;
    if (doubt && turn.end.offset > doubt->offset) return;
    turn.arrived = TakeFrames(incoming, turn.end.offset, turn.begun);
    turn.records = TakeDue(
        records, [&](const Record& record) { return record.at <= turn.end; });
    for (const Record& record : turn.records) {
      if (record.event == Event::kSent) written += record.data_size;
    }
    turn.written = written;
    turn.sent = TakeFrames(outgoing, written, turn.sent_in_part);
    const auto holds = [&](const std::optional<Moment>& moment) {
      return moment && previous < moment && *moment <= turn.end;
    };
    turn.has_stalled = holds(trace_.stalled);
    turn.has_allocated = holds(trace_.allocated);
    TakeDue(blockages, [&](const Trace::Blockage& blockage) {
      return blockage.until && *blockage.until <= turn.end;
    });
    turn.is_blocked = !blockages.empty() && blockages[0].from <= turn.end;
    previous = turn.end;
    visit(turn);
  };

  size_t offset = 0;
  size_t calls = 0;
  const auto take_due_calls = [&] {
    while (calls < script_.calls.size() &&
           script_.calls[calls].offset <= offset) {
      Turn turn{.end = {offset, calls + 1}};
      turn.is_from_callback = script_.calls[calls].is_from_callback;
      Visit(
          script_.calls[calls++].action,
          [&](const SendCall& call) { turn.call = &call; },
          [&](const EndOfTransport& /*end*/) { turn.ends_transport = true; },
          [](const Surrounding auto& /*no_input*/) {});
      take(turn);
    }
  };
  take({});
  for (const Reads& run : reads_) {
    for (size_t i = 0; i < run.count && run.size > 0; ++i) {
      take_due_calls();
      take({.end = {offset += run.size}, .is_read = true});
    }
  }
  take_due_calls();
}

}  // namespace wsfuzz::library
