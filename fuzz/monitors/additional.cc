// X-01 and X-05 to X-08. X-02 to X-04 are receiving rules (rules.cc).

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::monitor {
namespace {

bool Carries(const SentFrame& frame, const SendCall& call) {
  if (frame.header.opcode != call.opcode || frame.header.fin != call.fin) {
    return false;
  }
  return call.code ? Equal(frame.payload, call.Payload())
                   : Equal(frame.payload, call.data);
}

// Whether the call sent its one frame, or was refused with no other effect.
bool RequireResponse(const Run& run, const Request& request, Judge& judge) {
  const Moment at = request.at;
  const SendCall& call = *request.call;
  const bool refused = run.trace.Find(Event::kRefused, at) != nullptr;
  if (!request.refusal.empty()) {
    if (refused && run.trace.At(at).size() == 1) return true;
    judge.Report(at,
                 refused ? "refused call had an effect" : "call wrongly taken",
                 Cat("refused, as ", request.refusal));
    return false;
  }
  const std::span<const SentFrame> frames = run.parse.SentAt(at);
  if (!refused && frames.size() == 1 && Carries(frames[0], call)) return true;
  judge.Report(at, refused ? "call wrongly refused" : "wrong frame sent",
               Cat("sent ", Name(call.opcode), call.fin ? " " : " more ",
                   Excerpt(call.Payload())));
  return false;
}

// Received bytes bring about Pongs and Closes alone, each where it is due.
bool IsDueReply(const Run& run, const SentFrame& frame) {
  if (frame.header.opcode == Opcode::kPong) {
    return run.trace.Find(Event::kPing, frame.at) != nullptr;
  }
  return frame.header.opcode == Opcode::kClose &&
         (run.trace.Find(Event::kClose, frame.at) ||
          run.trace.Find(Event::kFail, frame.at));
}

void RequireValidFrames(const Run& run, Judge& judge) {
  if (const std::optional<Moment> at = run.parse.sent_broken) {
    const std::optional<Fault>& fault = run.parse.sent.fault;
    judge.Report(*at, fault ? "invalid frame sent" : "frame sent in part",
                 Cat("whole, valid frames", fault ? ", but " : "",
                     fault ? fault->reason : ""));
  }
  bool after_close = false;
  for (const SentFrame& frame : run.parse.sent_frames) {
    judge.Exercised();
    if (frame.began != frame.at) {
      return judge.Report(frame.began, "frame sent in part", "a whole frame");
    }
    if (after_close && frame.header.opcode != Opcode::kPong) {
      return judge.Report(frame.at, "frame after our Close", "only Pongs");
    }
    if (frame.at.call == 0 && !IsDueReply(run, frame)) {
      return judge.Report(frame.at, "frame sent unasked", "nothing sent");
    }
    after_close |= frame.header.opcode == Opcode::kClose;
  }
}

void ForbidAllocation(const Trace& trace, Judge& judge) {
  if (!trace.allocated) return;
  judge.Report(*trace.allocated, "used the heap", "no allocation",
               "an allocation");
}

}  // namespace

// A client's nth frame is masked with the nth key.
void X01(const Run& run, Judge& judge) {
  if (run.script.settings.role != Role::kClient) return;
  const std::span<const Key> keys = run.script.settings.keys_in_use();
  const std::vector<SentFrame>& frames = run.parse.sent_frames;
  for (size_t i = 0; i < frames.size(); ++i) {
    judge.Exercised();
    const Key& key = keys[i % keys.size()];
    if (frames[i].header.key != key) {
      return judge.Report(frames[i].at, "wrong key", Cat("key ", Hex(key)));
    }
  }
  const std::optional<Fault>& fault = run.parse.sent.fault;
  if (fault && fault->rule == Id::kM02) {
    judge.Report(*run.parse.sent_broken, "sent unmasked", "a masked frame");
  }
}

// There is no second Close, whatever else could have prompted one.
void X05(const Run& run, Judge& judge) {
  const SentFrame* first = run.parse.FirstSentClose();
  if (!first) return;
  if (HasInputAfter(run.script, first->at)) judge.Exercised();
  for (const SentFrame& frame : run.parse.sent_frames) {
    if (&frame > first && frame.header.opcode == Opcode::kClose) {
      return judge.Report(frame.at, "second Close", "no Close, as one is sent");
    }
  }
}

// All that is sent is valid and was asked for, and each call that may be made
// sends just its frame.
void X06(const Run& run, Judge& judge) {
  RequireValidFrames(run, judge);
  for (const Request& request : run.parse.requests) {
    if (!request.refusal.empty()) judge.Exercised();
    if (!RequireResponse(run, request, judge)) break;
  }
}

// The transport's end is a silent close with 1006, and no other call is.
void X07(const Run& run, Judge& judge) {
  const std::optional<Moment> end = run.parse.transport_end;
  for (const Record& record : run.trace.records()) {
    if (record.event == Event::kClose && record.at.call != 0 &&
        record.at != end) {
      judge.Report(record.at, "reported with no end", "no close event");
      break;
    }
  }
  if (!end) return;
  judge.Exercised();
  const Record* report = run.trace.Find(Event::kClose, *end);
  if (!report || report->code != kAbnormalClosure || report->data_size != 0) {
    judge.Report(*end, report ? "wrongly reported" : "not reported",
                 "close 1006");
  } else if (run.trace.Find(Event::kSent, *end)) {
    judge.Report(*end, "sent with no transport", "nothing sent");
  } else if (!ClosesAt(run.trace, *end)) {
    judge.Report(*end, "not closed", "state closed");
  }
}

// No call stalls, and none uses the heap if the endpoint promises so.
void X08(const Run& run, Judge& judge) {
  const auto check = [&](const Trace& trace) {
    if (trace.stalled) {
      judge.Report(*trace.stalled, "no progress", "each call to make progress",
                   "a call that took nothing and gave nothing");
    }
    if (run.promises_no_heap) ForbidAllocation(trace, judge);
  };
  if (run.promises_no_heap) judge.Exercised();
  check(run.trace);
  for (const Variant& recut : run.recuts) check(recut.trace);
}

void X08OfKernel(const Trace& trace, Judge& judge) {
  judge.Exercised();
  ForbidAllocation(trace, judge);
}

}  // namespace wsfuzz::monitor
