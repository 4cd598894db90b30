// M-01 and M-03 to M-06: masking and failure. M-02, M-07 and M-08 are receiving
// rules (rules.cc).

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::monitor {
namespace {

// Whether our own bytes break `rule`, as the peer would judge them.
bool SentBreaks(const Run& run, Id rule) {
  return run.parse.sent.fault && run.parse.sent.fault->rule == rule;
}

bool SendsCloseOnRequest(const Run& run, Moment at) {
  if (at.call == 0) return false;
  const auto* call =
      std::get_if<SendCall>(&run.script.calls[at.call - 1].action);
  return call && call->opcode == Opcode::kClose &&
         run.trace.Find(Event::kSent, at);
}

// A valid stream does not fail, an invalid one does by its bad frame's end, and
// there is no second outcome.
void RequireOneOutcome(const Run& run, Judge& judge) {
  if (const Record* failure = UnjustFailure(run)) {
    judge.Report(failure->at, "valid stream failed", "no failure");
  }
  const std::optional<Fault>& fault = run.parse.received.fault;
  if (fault && fault->frame_end != kNever) {
    const Moment deadline{fault->frame_end};
    const Record* failure = run.trace.First(Event::kFail);
    if (!failure || failure->at > deadline) {
      judge.Report(deadline, "invalid stream passed",
                   Cat("a failure by now, as ", fault->reason));
    }
  }
  bool has_outcome = false;
  for (const Record& record : run.trace.records()) {
    if (record.event != Event::kFail && record.event != Event::kClose) continue;
    if (has_outcome) {
      return judge.Report(record.at, "second outcome", "one close or failure");
    }
    has_outcome = true;
  }
}

}  // namespace

// A server takes every valid masked frame, and acts on no unmasked one.
void M01(const Run& run, Judge& judge) {
  if (run.script.settings.role != Role::kServer) return;
  const Stream& received = run.parse.received;
  if (const Record* failure = UnjustFailure(run)) {
    judge.Report(failure->at, "masked frame refused", "no failure");
  }
  for (const Frame& frame : received.frames) {
    if (!frame.whole()) continue;
    judge.Exercised();
    if (frame.header.fin && run.trace.At({frame.end}).empty()) {
      judge.Report({frame.end}, "masked frame ignored",
                   Cat("an event for ", Describe(frame.header)));
      break;
    }
  }
  if (received.fault && received.fault->rule == Id::kM02) {
    for (const Record& record : run.trace.At({received.fault->frame_end})) {
      if (record.event <= Event::kClose) {
        return judge.Report(record.at, "unmasked frame taken", "no event");
      }
    }
  }
}

// A server's frames are unmasked.
void M03(const Run& run, Judge& judge) {
  if (run.script.settings.role != Role::kServer) return;
  for (size_t i = 0; i < run.parse.sent_frames.size(); ++i) judge.Exercised();
  if (SentBreaks(run, Id::kX02)) {
    judge.Report(*run.parse.sent_broken, "sent masked", "an unmasked frame");
  }
}

// The stream has its one outcome, and the state changes for nothing else.
void M04(const Run& run, Judge& judge) {
  if (run.script.wire.empty() && run.trace.records().empty()) return;
  judge.Exercised();
  RequireOneOutcome(run, judge);
  for (const Record& record : run.trace.records()) {
    if (record.event != Event::kState) continue;
    const bool has_cause = record.state == State::kClosing
                               ? SendsCloseOnRequest(run, record.at)
                               : run.trace.Find(Event::kClose, record.at) ||
                                     run.trace.Find(Event::kFail, record.at);
    if (!has_cause) {
      return judge.Report(record.at, "state changed with no cause",
                          "no change of state");
    }
  }
}

// A decoder's outcome is its frames: each header and each end, and no others.
void M04OfDecoder(const Run& run, Judge& judge) {
  if (run.script.wire.empty()) return;
  judge.Exercised();
  RequireOneOutcome(run, judge);
  const Stream& received = run.parse.received;
  auto record = run.trace.records().begin();
  const auto last = run.trace.records().end();
  const auto take = [&](Event event, Moment at, const Frame& frame) {
    if (record != last && record->event == event && record->at == at &&
        (event != Event::kHeader ||
         ParseHeader(run.trace.DataOf(*record)) == frame.header)) {
      ++record;
      return true;
    }
    const bool is_early = record != last && record->at < at;
    judge.Report(
        is_early ? record->at : at, "wrong frames",
        Cat(Name(event), " at ", Describe(at), " of ", Describe(frame.header)));
    return false;
  };
  for (const Frame& frame : received.frames) {
    if (!take(Event::kHeader, {frame.header_end()}, frame)) return;
    if (frame.whole() && !take(Event::kFrameEnd, {frame.end}, frame)) return;
  }
  if (record != last && record->event == Event::kFail) ++record;
  if (record != last) judge.Report(record->at, "wrong frames", "nothing more");
}

// A failure sends its Close unless one went before, closes, and is the end.
void M05(const Run& run, Judge& judge) {
  const Record* failure = run.trace.First(Event::kFail);
  if (!failure) return;
  judge.Exercised();
  const Moment at = failure->at;
  const SentFrame* close = run.parse.FirstSentClose();
  if (close && close->at < at) {
    if (run.trace.Find(Event::kSent, at)) {
      judge.Report(at, "sent more after our Close", "nothing sent");
    }
  } else {
    const bool is_sent = close && close->at == at;
    const CloseBody body =
        is_sent ? ReadCloseBody(close->payload) : CloseBody{};
    if (body.code != failure->code || !body.reason.empty()) {
      judge.Report(at, is_sent ? "wrong Close" : "no Close",
                   Cat("a Close of just ", failure->code));
    }
  }
  if (!ClosesAt(run.trace, at)) judge.Report(at, "not closed", "state closed");
  if (const Record* later = FirstActAfter(run.trace, at)) {
    judge.Report(later->at, "acted after failing", "nothing");
  }
}

// Only valid codes are sent, and each of them may be.
void M06(const Run& run, Judge& judge) {
  if (run.parse.FirstSentClose()) judge.Exercised();
  if (SentBreaks(run, Id::kM07)) {
    judge.Report(*run.parse.sent_broken, "reserved code sent",
                 "no code outside 1000-1003, 1007-1014 and 3000-4999");
  }
  for (const Request& request : run.parse.requests) {
    // With a reason, a refusal might be over that.
    if (request.call->code && request.call->data.empty() &&
        request.refusal.empty() &&
        run.trace.Find(Event::kRefused, request.at)) {
      return judge.Report(request.at, "valid code refused",
                          Cat("a Close of ", *request.call->code));
    }
  }
}

}  // namespace wsfuzz::monitor
