// F-01, F-02, F-05, F-06 and F-11: how frames make messages. The other F rows
// are receiving rules (rules.cc).

#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::monitor {
namespace {

void RequireOneDelivery(const Run& run, bool fragmented, Judge& judge) {
  const Stream& received = run.parse.received;
  for (const Message& message : received.messages) {
    if ((message.fragments > 1) != fragmented) continue;
    judge.Exercised();
    const Moment at{message.end};
    const size_t deliveries = CountAt(run.trace, Event::kText, at) +
                              CountAt(run.trace, Event::kBinary, at);
    if (deliveries != 1) {
      return judge.Report(
          at, deliveries == 0 ? "not delivered" : "delivered twice",
          Cat(Name(message.type), " ", Excerpt(received.DataOf(message))));
    }
  }
}

void RequireStreamedPrefix(const Run& run, Judge& judge) {
  const Stream& received = run.parse.received;
  const ByteView streamed = run.trace.streamed();
  const size_t same = CommonPrefix(streamed, received.data);
  if (same == streamed.size()) return;
  if (same == received.data.size()) {
    return judge.Report(run.trace.last_streamed(), "streamed too much",
                        "no more payload", Excerpt(streamed.subspan(same)));
  }
  judge.Report({received.OffsetOfData(same)}, "wrong bytes",
               Cat("payload ", Contrast(received.data, streamed)),
               Cat("payload ", Contrast(streamed, received.data)));
}

// A decoder delivers no messages, so it owes all the payload of a whole frame.
void RequireStreamedFrames(const Run& run, Judge& judge) {
  const Stream& received = run.parse.received;
  const ByteView streamed = run.trace.streamed();
  for (const Frame& frame : received.frames) {
    if (!frame.whole() || frame.payload_size == 0) continue;
    judge.Exercised();
    if (streamed.size() < frame.payload_start + frame.payload_size) {
      return judge.Report({frame.end}, "payload missing",
                          Cat("payload ", Contrast(received.data, streamed)),
                          Cat("payload ", Contrast(streamed, received.data)));
    }
  }
}

struct FinishedMessage {
  Opcode type = Opcode::kText;
  Bytes data;
};

// What `sender` finished sending, up to the first message past the limit.
std::vector<FinishedMessage> DueMessages(const Side& sender) {
  std::vector<FinishedMessage> due;
  FinishedMessage message;
  for (const Request& request : TakenRequests(sender)) {
    const SendCall& call = *request.call;
    if (IsControl(call.opcode)) continue;
    if (StartsMessage(call.opcode)) message = {call.opcode};
    Append(message.data, call.data);
    if (message.data.size() > sender.script.settings.limit) break;
    if (call.fin) due.push_back(std::exchange(message, {}));
  }
  return due;
}

void RequireRoundTrip(const Side& sender, const Side& receiver, Judge& judge) {
  const std::vector<FinishedMessage> due = DueMessages(sender);
  const std::vector<const Record*> delivered = MessagesOf(receiver.trace);
  const auto violated = [&](size_t i, std::string_view clause) {
    const ByteView wanted = i < due.size() ? due[i].data : ByteView();
    const Record* got = i < delivered.size() ? delivered[i] : nullptr;
    const ByteView data = got ? receiver.trace.DataOf(*got) : ByteView();
    const Record* failure = receiver.trace.First(Event::kFail);
    const Record* instead = got ? got : failure;
    judge.Report(
        instead ? instead->at : Moment{receiver.script.wire.size()}, clause,
        Cat("message ", i + 1, " at the ", Name(receiver.script.settings.role),
            " to be ",
            i < due.size() ? Cat(Name(due[i].type), " ", Contrast(wanted, data))
                           : "absent"),
        got       ? Cat(Name(got->event), " ", Contrast(data, wanted))
        : failure ? Describe(receiver.trace, *failure)
                  : "nothing");
  };
  for (size_t i = 0; i < due.size(); ++i) {
    judge.Exercised();
    if (i == delivered.size()) return violated(i, "message lost");
    if (delivered[i]->event != EventOf(due[i].type) ||
        !Equal(receiver.trace.DataOf(*delivered[i]), due[i].data)) {
      return violated(i, "message changed");
    }
  }
  if (delivered.size() > due.size()) violated(due.size(), "message added");
}

}  // namespace

// A final text or binary frame is delivered once, at its last byte.
void F01(const Run& run, Judge& judge) {
  RequireOneDelivery(run, /*fragmented=*/false, judge);
}

// So is a row of fragments, and nothing else is ever delivered.
void F02(const Run& run, Judge& judge) {
  RequireOneDelivery(run, /*fragmented=*/true, judge);
  for (const Record& record : run.trace.records()) {
    if (!IsMessage(record.event)) continue;
    const Frame* frame = run.parse.FrameEndingAt(record.at);
    if (!frame || !frame->header.fin || IsControl(frame->header.opcode)) {
      return judge.Report(record.at, "delivered with no message ending",
                          "no message");
    }
  }
}

// A message holds its fragments' payloads, and what is streamed ahead of it
// begins them.
void F05(const Run& run, Judge& judge) {
  RequireStreamedPrefix(run, judge);
  const Stream& received = run.parse.received;
  if (received.frames_only) return RequireStreamedFrames(run, judge);
  for (const Message& message : received.messages) {
    const Record* delivery = MessageAt(run.trace, {message.end});
    if (!delivery) continue;
    judge.Exercised();
    const ByteView expected = received.DataOf(message);
    const ByteView observed = run.trace.DataOf(*delivery);
    if (!Equal(observed, expected)) {
      return judge.Report(delivery->at, "wrong bytes",
                          Cat("message ", Contrast(expected, observed)),
                          Cat("message ", Contrast(observed, expected)));
    }
  }
}

// A message has the type of its first fragment.
void F06(const Run& run, Judge& judge) {
  for (const Message& message : run.parse.received.messages) {
    const Record* delivery = MessageAt(run.trace, {message.end});
    if (!delivery) continue;
    judge.Exercised();
    if (delivery->event != EventOf(message.type)) {
      return judge.Report(delivery->at, "wrong type",
                          Cat("a ", Name(message.type), " message"));
    }
  }
}

// Each side is delivered exactly the messages that the other finished sending.
// A Close comes after them all, so only the limit can cut the row short.
void F11(const Pair& pair, Judge& judge) {
  RequireRoundTrip(pair.sides[0], pair.sides[1], judge);
  RequireRoundTrip(pair.sides[1], pair.sides[0], judge);
}

}  // namespace wsfuzz::monitor
