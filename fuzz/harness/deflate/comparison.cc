#include "fuzz/harness/deflate/comparison.h"

#include "fuzz/protocol/inflater.h"

namespace wsfuzz::deflate {

Trace WithSentInflated(const Trace& trace) {
  Trace inflated;
  Inflater inflater;
  for (const Record& record : trace.records()) {
    ByteCursor bytes(trace.DataOf(record));
    auto [header, masked, is_whole] = TakeFrame(bytes);
    if (record.event != Event::kSent || IsControl(header.opcode)) {
      inflated.Add(record, trace.DataOf(record));
      continue;
    }
    Bytes payload;
    AppendMasked(payload, masked, header.key);
    // Each fragment ends as a message does, but keeps its tail.
    if (!header.fin) payload.resize(std::max<size_t>(payload.size(), 4) - 4);
    const Inflation piece = inflater.Take(payload, true, kLargestMessage);
    header.length = piece.size;
    header.form = ShortestForm(header.length);
    Bytes frame;
    AppendHeader(frame, header);
    AppendMasked(frame, inflater.OutputOf(piece), header.key);
    inflated.Add(
        record, piece.trouble == Trouble::kNone ? frame : trace.DataOf(record));
  }
  return inflated;
}

}  // namespace wsfuzz::deflate
