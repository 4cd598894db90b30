#include "fuzz/monitors/queries.h"

#include "fuzz/base/strings.h"

namespace wsfuzz::monitor {

const Record* MessageAt(const Trace& trace, Moment moment) {
  for (const Record& record : trace.At(moment)) {
    if (IsMessage(record.event)) return &record;
  }
  return nullptr;
}

std::vector<const Record*> MessagesOf(const Trace& trace) {
  std::vector<const Record*> messages;
  for (const Record& record : trace.records()) {
    if (IsMessage(record.event)) messages.push_back(&record);
  }
  return messages;
}

size_t CountAt(const Trace& trace, Event event, Moment moment) {
  size_t count = 0;
  for (const Record& record : trace.At(moment)) count += record.event == event;
  return count;
}

bool ClosesAt(const Trace& trace, Moment moment) {
  const Record* change = trace.Find(Event::kState, moment);
  return change && change->state == State::kClosed;
}

const Record* FirstActAfter(const Trace& trace, Moment moment) {
  for (const Record& record : trace.records()) {
    if (record.at > moment && record.event != Event::kRefused) return &record;
  }
  return nullptr;
}

bool HasInputAfter(const Script& script, Moment moment) {
  return script.wire.size() > moment.offset ||
         (!script.calls.empty() &&
          Moment{script.calls.back().offset, script.calls.size()} > moment);
}

std::vector<Request> TakenRequests(const Side& side) {
  std::vector<Request> requests = ListCalls(side.script).requests;
  std::erase_if(requests, [&](const Request& request) {
    return side.trace.Find(Event::kRefused, request.at);
  });
  return requests;
}

const Record* UnjustFailure(const Run& run) {
  const Record* failure = run.trace.First(Event::kFail);
  if (!failure || run.parse.IsOver(failure->at)) return nullptr;
  const bool is_due = run.parse.received.fault && failure->at == *run.parse.end;
  return is_due ? nullptr : failure;
}

std::string Contrast(ByteView bytes, ByteView other) {
  constexpr size_t kContext = 4;
  const size_t same = CommonPrefix(bytes, other);
  if (same <= 3 * kContext) return Excerpt(bytes);
  return Cat(same - kContext, " bytes, then ",
             Excerpt(bytes.subspan(same - kContext)));
}

}  // namespace wsfuzz::monitor
