#include "fuzz/trace/opening.h"

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

Observation ObserveUntil(const Trace& trace, size_t offset) {
  Observation seen;
  for (const Record& record : trace.records()) {
    seen.has_acted |= record.event <= Event::kPong;
    if (record.at.offset > offset) continue;
    const std::string_view data = AsText(trace.DataOf(record));
    if (record.event == Event::kSent) seen.written += data;
    if (record.event == Event::kOpen) seen.opened = data;
    seen.has_ended |=
        record.event == Event::kFail || record.event == Event::kClose ||
        (record.event == Event::kState && record.state == State::kClosed);
  }
  return seen;
}

}  // namespace

Observation Opening::Before() const {
  if (!http::Head(received).is_complete) return After();
  return ObserveUntil(
      trace, read_ends.size() < 2 ? 0 : read_ends[read_ends.size() - 2]);
}

Observation Opening::After() const { return ObserveUntil(trace, head_size()); }

std::string Describe(const Observation& observation) {
  const std::string start = http::FinalResponse(observation.written).start;
  std::string text;
  const auto add = [&](std::string_view part) {
    text += Cat(text.empty() ? "" : "; ", part);
  };
  if (!observation.written.empty()) {
    add(Cat("sent ",
            Excerpt(AsBytes(start.empty() ? observation.written : start),
                    kShownOfLine)));
  }
  if (observation.opened) add("open");
  if (observation.has_ended) add("ended");
  return text.empty() ? "nothing" : text;
}

}  // namespace wsfuzz
