// S-01 to S-06: the connection's states and the closing handshake.

#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"
#include "fuzz/scenario/strings.h"

namespace wsfuzz::monitor {
namespace {

void RequireCloseReply(const Run& run, Moment at, uint16_t code, Judge& judge) {
  const SentFrame* reply = run.reading.FindSent(Opcode::kClose, at);
  if (run.reading.own_close) {
    if (reply) judge.Object(at, "answered while closing", "no reply");
    return;
  }
  const auto expected = [&] {
    return code == kNoStatus ? "an empty Close in reply"
                             : Cat("a Close of just ", code, " in reply");
  };
  if (!reply) return judge.Object(at, "not answered", expected());
  const CloseBody body = ReadCloseBody(reply->payload);
  if (body.code != code || !body.reason.empty()) {
    judge.Object(at, "wrong reply", expected());
  }
}

bool SentCloseOnRequest(const Side& side) {
  for (size_t i = 0; i < side.script.calls.size(); ++i) {
    const Call& call = side.script.calls[i];
    if (call.opcode == Opcode::kClose &&
        !side.trace.Find(Event::kRefused, {call.offset, i + 1})) {
      return true;
    }
  }
  return false;
}

}  // namespace

// The state never moves back, and our Close does move it on.
void S01(const Run& run, Judge& judge) {
  State state = State::kOpen;
  for (const Record& record : run.trace.records()) {
    if (record.event != Event::kState) continue;
    judge.Arose();
    if (record.state < state) {
      judge.Object(record.at, "moved back",
                   Cat("no state before ", Name(state)));
      break;
    }
    state = record.state;
  }
  const std::optional<Moment> at = run.reading.own_close;
  if (at && !run.trace.Find(Event::kRefused, *at)) {
    const Record* change = run.trace.Find(Event::kState, *at);
    if (!change || change->state != State::kClosing) {
      judge.Object(*at, "not closing after our Close", "state closing");
    }
  }
}

// Once closed, an endpoint does nothing but refuse, and it does refuse.
void S02(const Run& run, Judge& judge) {
  const Record* closed = nullptr;
  for (const Record& record : run.trace.records()) {
    if (closed && record.event != Event::kRefused) {
      return judge.Object(record.at, "acted when closed",
                          "nothing, as the state is closed");
    }
    if (record.event == Event::kState && record.state == State::kClosed) {
      closed = &record;
      if (HasInputAfter(run.script, record.at)) judge.Arose();
    }
  }
  for (const Request& request : run.reading.requests) {
    if (closed && request.at > closed->at &&
        !run.trace.Find(Event::kRefused, request.at)) {
      return judge.Object(request.at, "took a call when closed", "refused");
    }
  }
}

// No data frame follows our Close. X-06 sees that those before it get through.
void S03(const Run& run, Judge& judge) {
  const SentFrame* close = run.reading.FirstSentClose();
  if (!close) return;
  for (const Request& request : run.reading.requests) {
    if (IsControl(request.call->opcode)) continue;
    if (request.at > close->at) {
      judge.Arose();
      // Asked of the trace, as the frame need not be a valid one.
      if (run.trace.Find(Event::kSent, request.at)) {
        return judge.Object(request.at, "data after our Close", "refused");
      }
    }
  }
  for (const SentFrame& frame : run.reading.sent_frames) {
    if (&frame > close && !IsControl(frame.header.opcode)) {
      return judge.Object(frame.at, "data after our Close", "no data frame");
    }
  }
}

// The bytes after the peer's Close cause nothing.
void S04(const Run& run, Judge& judge) {
  const Frame* close = run.reading.peer_close;
  if (!close || run.script.wire.size() == close->end) return;
  judge.Arose();
  constexpr std::string_view kClause = "acted after the peer's Close";
  for (const Record& record : run.trace.records()) {
    if (record.at.offset > close->end && record.at.call == 0) {
      judge.Object(record.at, kClause, "nothing");
      break;
    }
  }
  if (run.trace.last_streamed().offset > close->end) {
    judge.Object(run.trace.last_streamed(), kClause, "nothing",
                 "payload streamed");
  }
}

// A valid Close, and nothing else, is reported as one. It is answered if we had
// sent none, and it closes the connection.
void S05(const Run& run, Judge& judge) {
  for (const Record& record : run.trace.records()) {
    if (record.event == Event::kClose && record.at.call == 0 &&
        !(run.reading.peer_close && record.at == *run.reading.end)) {
      judge.Object(record.at, "reported with no Close", "no close event");
      break;
    }
  }
  const Frame* frame = run.reading.peer_close;
  if (!frame) return;
  judge.Arose();
  const Moment at{frame->end};
  const CloseBody body = ReadCloseBody(run.reading.received.PayloadOf(*frame));
  const Record* report = run.trace.Find(Event::kClose, at);
  if (!report || report->code != body.code ||
      !Equal(run.trace.DataOf(*report), body.reason)) {
    return judge.Object(at, report ? "wrongly reported" : "not reported",
                        Cat("close ", body.code, " ", Excerpt(body.reason)));
  }
  RequireCloseReply(run, at, body.code, judge);
  if (!ClosesAt(run.trace, at)) judge.Object(at, "not closed", "state closed");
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
    return judge.Object(end, "queues never drain", "an end to the replies",
                        "each side keeps answering the other");
  }
  const auto both = [&](State state) {
    return pair.sides[0].trace.final_state() == state &&
           pair.sides[1].trace.final_state() == state;
  };
  if (SentCloseOnRequest(server) || SentCloseOnRequest(client)) {
    judge.Arose();
    if (!both(State::kClosed)) {
      judge.Object(end, "did not converge", "both closed", states());
    }
  } else if (!server.trace.First(Event::kFail) &&
             !client.trace.First(Event::kFail) && !both(State::kOpen)) {
    judge.Object(end, "closed unasked", "both open", states());
  }
}

}  // namespace wsfuzz::monitor
