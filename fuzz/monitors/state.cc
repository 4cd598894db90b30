// S-01 to S-06: the connection's states and the closing handshake.

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::monitor {
namespace {

void RequireCloseReply(const Run& run, Moment at, uint16_t code, Judge& judge) {
  const SentFrame* reply = run.parse.FindSent(Opcode::kClose, at);
  if (run.parse.own_close) {
    if (reply) judge.Report(at, "answered while closing", "no reply");
    return;
  }
  const auto expected = [&] {
    return code == kNoStatus ? "an empty Close in reply"
                             : Cat("a Close of just ", code, " in reply");
  };
  if (!reply) return judge.Report(at, "not answered", expected());
  const CloseBody body = ReadCloseBody(reply->payload);
  if (body.code != code || !body.reason.empty()) {
    judge.Report(at, "wrong reply", expected());
  }
}

bool SentCloseOnRequest(const Side& side) {
  for (const Request& request : TakenRequests(side)) {
    if (request.call->opcode == Opcode::kClose) return true;
  }
  return false;
}

}  // namespace

// The state never moves back, and our Close does move it on.
void S01(const Run& run, Judge& judge) {
  State state = State::kOpen;
  for (const Record& record : run.trace.records()) {
    if (record.event != Event::kState) continue;
    judge.Exercised();
    if (record.state < state) {
      judge.Report(record.at, "moved back",
                   Cat("no state before ", Name(state)));
      break;
    }
    state = record.state;
  }
  const std::optional<Moment> at = run.parse.own_close;
  if (at && !run.trace.Find(Event::kRefused, *at)) {
    const Record* change = run.trace.Find(Event::kState, *at);
    if (!change || change->state != State::kClosing) {
      judge.Report(*at, "not closing after our Close", "state closing");
    }
  }
}

// Once closed, an endpoint does nothing but refuse, and it does refuse.
void S02(const Run& run, Judge& judge) {
  const Record* closed = nullptr;
  for (const Record& record : run.trace.records()) {
    if (closed && record.event != Event::kRefused) {
      return judge.Report(record.at, "acted when closed",
                          "nothing, as the state is closed");
    }
    if (record.event == Event::kState && record.state == State::kClosed) {
      closed = &record;
      if (HasInputAfter(run.script, record.at)) judge.Exercised();
    }
  }
  for (const Request& request : run.parse.requests) {
    if (closed && request.at > closed->at &&
        !run.trace.Find(Event::kRefused, request.at)) {
      return judge.Report(request.at, "took a call when closed", "refused");
    }
  }
}

// No data frame follows our Close. X-06 sees that those before it get through.
void S03(const Run& run, Judge& judge) {
  const SentFrame* close = run.parse.FirstSentClose();
  if (!close) return;
  for (const Request& request : run.parse.requests) {
    if (IsControl(request.call->opcode)) continue;
    if (request.at > close->at) {
      judge.Exercised();
      // Asked of the trace, as the frame need not be a valid one.
      if (run.trace.Find(Event::kSent, request.at)) {
        return judge.Report(request.at, "data after our Close", "refused");
      }
    }
  }
  for (const SentFrame& frame : run.parse.sent_frames) {
    if (&frame > close && !IsControl(frame.header.opcode)) {
      return judge.Report(frame.at, "data after our Close", "no data frame");
    }
  }
}

// The bytes after the peer's Close cause nothing.
void S04(const Run& run, Judge& judge) {
  const Frame* close = run.parse.peer_close;
  if (!close || run.script.wire.size() == close->end) return;
  judge.Exercised();
  constexpr std::string_view kClause = "acted after the peer's Close";
  for (const Record& record : run.trace.records()) {
    if (record.at.offset > close->end && record.at.call == 0) {
      judge.Report(record.at, kClause, "nothing");
      break;
    }
  }
  if (run.trace.last_streamed().offset > close->end) {
    judge.Report(run.trace.last_streamed(), kClause, "nothing",
                 "payload streamed");
  }
}

// A valid Close, and nothing else, is reported as one. It is answered if we had
// sent none, and it closes the connection.
void S05(const Run& run, Judge& judge) {
  for (const Record& record : run.trace.records()) {
    if (record.event == Event::kClose && record.at.call == 0 &&
        !(run.parse.peer_close && record.at == *run.parse.end)) {
      judge.Report(record.at, "reported with no Close", "no close event");
      break;
    }
  }
  const Frame* frame = run.parse.peer_close;
  if (!frame) return;
  judge.Exercised();
  const Moment at{frame->end};
  const CloseBody body = ReadCloseBody(run.parse.received.PayloadOf(*frame));
  const Record* report = run.trace.Find(Event::kClose, at);
  if (!report || report->code != body.code ||
      !Equal(run.trace.DataOf(*report), body.reason)) {
    return judge.Report(at, report ? "wrongly reported" : "not reported",
                        Cat("close ", body.code, " ", Excerpt(body.reason)));
  }
  RequireCloseReply(run, at, body.code, judge);
  if (!ClosesAt(run.trace, at)) judge.Report(at, "not closed", "state closed");
}

// A Close from either side closes both. With none, and no failure, both stay
// open.
void S06(const Pair& pair, Judge& judge) {
  const auto& [server, client] = pair.sides;
  const Moment end{server.script.wire.size() + client.script.wire.size()};
  const auto states = [&] {
    return Cat("server ", Name(pair.sides[0].trace.final_state()), ", client ",
               Name(pair.sides[1].trace.final_state()));
  };
  if (!pair.drained) {
    return judge.Report(end, "queues never drain", "an end to the replies",
                        "each side keeps answering the other");
  }
  const auto both = [&](State state) {
    return pair.sides[0].trace.final_state() == state &&
           pair.sides[1].trace.final_state() == state;
  };
  if (SentCloseOnRequest(server) || SentCloseOnRequest(client)) {
    judge.Exercised();
    if (!both(State::kClosed)) {
      judge.Report(end, "did not converge", "both closed", states());
    }
  } else if (!server.trace.First(Event::kFail) &&
             !client.trace.First(Event::kFail) && !both(State::kOpen)) {
    judge.Report(end, "closed unasked", "both open", states());
  }
}

}  // namespace wsfuzz::monitor
