// C-01 and C-04 to C-07: control frames and cuts. C-02 and C-03 are receiving
// rules (rules.cc).

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"
#include "fuzz/trace/difference.h"

namespace wsfuzz::monitor {
namespace {

bool IsWhole(const Frame& frame, Opcode opcode) {
  return frame.whole() && frame.header.opcode == opcode;
}

bool Ends(const Run& run, Moment moment, Opcode opcode) {
  const Frame* frame = run.parse.FrameEndingAt(moment);
  return frame && frame->header.opcode == opcode;
}

// Whether the frame was reported once, with its payload. A violation if not.
bool RequireReport(const Run& run, const Frame& frame, Event event,
                   Judge& judge) {
  const Moment at{frame.end};
  const ByteView payload = run.parse.received.PayloadOf(frame);
  const Record* report = run.trace.Find(event, at);
  if (report && Equal(run.trace.DataOf(*report), payload) &&
      CountAt(run.trace, event, at) == 1) {
    return true;
  }
  judge.Report(at, report ? "wrongly reported" : "not reported",
               Cat(Name(event), " ", Excerpt(payload)));
  return false;
}

void ForbidStrayReports(const Run& run, Event event, Opcode opcode,
                        Judge& judge) {
  for (const Record& record : run.trace.records()) {
    if (record.event == event && !Ends(run, record.at, opcode)) {
      return judge.Report(record.at, "reported with no frame",
                          Cat("no ", Name(event), " event"));
    }
  }
}

}  // namespace

// With the Pings and Pongs between fragments taken out, the messages are the
// same. Comparing two runs keeps a fault of all messages from being named here.
void C01(const Run& run, Judge& judge) {
  if (!run.without_controls) return;
  const std::vector<const Record*> with = MessagesOf(run.trace);
  const std::vector<const Record*> without = MessagesOf(*run.without_controls);
  const std::vector<Message>& messages = run.parse.received.messages;
  for (size_t i = 0; i < messages.size() && i < without.size(); ++i) {
    if (messages[i].controls_between == 0) continue;
    judge.Exercised();
    const ByteView expected = run.without_controls->DataOf(*without[i]);
    if (i < with.size() && with[i]->event == without[i]->event &&
        Equal(run.trace.DataOf(*with[i]), expected)) {
      continue;
    }
    const Record* instead =
        i < with.size() ? with[i] : run.trace.First(Event::kFail);
    return judge.Report(instead ? instead->at : Moment{messages[i].end},
                        "message disturbed",
                        Cat(Describe(*run.without_controls, *without[i]),
                            ", as without the control frames"));
  }
}

// Each Ping is reported and gets one Pong. Nothing else that is received does.
void C04(const Run& run, Judge& judge) {
  for (const Frame& frame : run.parse.received.frames) {
    if (!IsWhole(frame, Opcode::kPing)) continue;
    judge.Exercised();
    if (!RequireReport(run, frame, Event::kPing, judge)) break;
    const std::span<const SentFrame> replies = run.parse.SentAt({frame.end});
    if (replies.size() != 1 || replies[0].header.opcode != Opcode::kPong) {
      judge.Report({frame.end},
                   replies.empty() ? "not answered" : "wrongly answered",
                   "one Pong in reply");
      break;
    }
  }
  ForbidStrayReports(run, Event::kPing, Opcode::kPing, judge);
}

// The Pong that answers a Ping has its payload.
void C05(const Run& run, Judge& judge) {
  for (const Frame& frame : run.parse.received.frames) {
    if (!IsWhole(frame, Opcode::kPing)) continue;
    const SentFrame* pong = run.parse.FindSent(Opcode::kPong, {frame.end});
    if (!pong) continue;
    judge.Exercised();
    const ByteView payload = run.parse.received.PayloadOf(frame);
    if (!Equal(pong->payload, payload)) {
      return judge.Report(pong->at, "wrong payload",
                          Cat("a Pong of ", Contrast(payload, pong->payload)),
                          Cat("a Pong of ", Contrast(pong->payload, payload)));
    }
  }
}

// A Pong is reported, and that is all.
void C06(const Run& run, Judge& judge) {
  for (const Frame& frame : run.parse.received.frames) {
    if (!IsWhole(frame, Opcode::kPong)) continue;
    judge.Exercised();
    if (!RequireReport(run, frame, Event::kPong, judge)) break;
    if (run.trace.At({frame.end}).size() > 1) {
      judge.Report({frame.end}, "had an effect", "the pong event alone");
      break;
    }
  }
  ForbidStrayReports(run, Event::kPong, Opcode::kPong, judge);
}

// Other cuts give the same trace.
void C07(const Run& run, Judge& judge) {
  for (const Variant& recut : run.recuts) {
    judge.Exercised();
    const Trace& other = recut.trace;
    if (const auto difference = FirstDifference(other, run.trace)) {
      const Moment at = difference->at;
      judge.Report(at, "depends on the cuts",
                   Cat(Describe(run.trace, at), ", however the stream is cut"),
                   Cat(Describe(other, at), ", ", recut.how));
    } else if (!Equal(other.streamed(), run.trace.streamed())) {
      judge.Report(
          {run.script.wire.size()}, "depends on the cuts",
          Cat("payload ", Contrast(run.trace.streamed(), other.streamed())),
          Cat("payload ", Contrast(other.streamed(), run.trace.streamed()),
              ", ", recut.how));
    }
  }
}

}  // namespace wsfuzz::monitor
