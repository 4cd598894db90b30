// What a library sends: in reply, and on request.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/monitors.h"

namespace wsfuzz::library {
namespace {

const Act* FirstSentClose(const ReferenceParse& parse) {
  for (const Act& frame : parse.output.frames) {
    if (frame.kind == Opcode::kClose) return &frame;
  }
  return nullptr;
}

// M-03, M-06, X-01 and X-06: the peer can find no fault with what is sent.
void ValidFrames(const ReferenceParse& parse, Reporter& reporter) {
  const Output& output = parse.output;
  const bool is_server = parse.script.settings.role == Role::kServer;
  reporter.Exercised(is_server ? Id::kM03 : Id::kX01, output.frames.size());
  reporter.Exercised(Id::kX06, output.frames.size());
  if (FirstSentClose(parse)) reporter.Exercised(Id::kM06);
  for (const auto& sent : output.faults) {
    const Fault& fault = sent.second;
    const auto violated = [&](const Clause& clause,
                              std::string_view suffix = {}) {
      reporter.Report(clause, sent.first,
                      Cat("valid frames, but ", fault.reason), "", suffix);
    };
    switch (fault.rule) {
      case Id::kX02:
        violated(kClause<Id::kM03, "sent masked">);
        break;
      case Id::kM02:
        violated(kClause<Id::kX01, "sent unmasked">);
        break;
      case Id::kM07:
        violated(kClause<Id::kM06, "reserved code sent">);
        break;
      default:
        violated(kClause<Id::kX06, "invalid frame sent">,
                 Cat(" (", Name(fault.rule), ")"));
    }
  }
  if (output.unfinished && parse.ending.at == kNoMoment) {
    reporter.Report(kClause<Id::kX06, "frame sent in part">, *output.unfinished,
                    "a whole frame");
  }
}

// S-03 and X-05. The RFC forbids data after a Close, but not another Close.
void AfterClose(const ReferenceParse& parse, Reporter& reporter) {
  const Act* close = FirstSentClose(parse);
  if (!close) return;
  reporter.Exercised(Id::kX05);
  for (const Request& request : ListCalls(parse.script).requests) {
    if (!IsControl(request.call->opcode) && request.at > close->at) {
      reporter.Exercised(Id::kS03);
    }
  }
  for (const Act& frame : parse.output.frames) {
    if (&frame <= close) continue;
    if (frame.kind == Opcode::kClose) {
      reporter.Report(kClause<Id::kX05, "second Close">, frame.at,
                      "no Close, as one is sent", Describe(&frame));
    } else if (!IsControl(frame.kind)) {
      reporter.Report(kClause<Id::kS03, "data after our Close">, frame.at,
                      "no data frame", Describe(&frame));
    }
  }
}

// C-04 and C-05: a Pong with the Ping's payload follows it.
void PongReply(const ReferenceParse& parse, Reporter& reporter) {
  const std::optional<Expectation>& expectation = parse.pong_reply;
  if (!expectation || !expectation->owed) return;
  reporter.Exercised(Id::kC04);
  reporter.Exercised(Id::kC05);
  const Act* instead = nullptr;
  for (const Act& frame : parse.output.frames) {
    if (expectation->IsMetBy(frame)) return;
    if (frame.kind == Opcode::kPong && frame.at >= expectation->at &&
        frame.at.call == 0) {
      instead = &frame;
    }
  }
  const auto is_echoed = [&](const Expectation& ping) {
    return Equal(ping.payload, instead->payload);
  };
  if (instead &&
      std::none_of(parse.pings.begin(), parse.pings.end(), is_echoed)) {
    return reporter.Report(kClause<Id::kC05, "wrong payload">, instead->at,
                           Describe(&*expectation, instead),
                           Describe(instead, &*expectation));
  }
  reporter.Report(kClause<Id::kC04, "not answered">, expectation->at,
                  Describe(&*expectation));
}

// S-05: a Close is answered with a Close.
void CloseReply(const ReferenceParse& parse, Reporter& reporter) {
  if (!parse.close_reply || !parse.close_reply->owed) return;
  reporter.Exercised(Id::kS05);
  if (FirstSentClose(parse)) return;
  reporter.Report(kClause<Id::kS05, "not answered">, parse.close_reply->at,
                  "a Close in reply");
}

// messages are sent as they were handed over, in any fragments.
void SentMessages(const ReferenceParse& parse, Reporter& reporter) {
  const auto mismatch =
      FirstMismatch(parse.calls.messages, parse.output.messages);
  const std::optional<Request>& invalid = parse.calls.wrongly_taken;
  if (!mismatch || (invalid && invalid->at <= mismatch->at())) return;
  reporter.Report(
      mismatch->act ? kClause<Id::kX06, "wrong message sent">
                    : kClause<Id::kX06, "message not sent">,
      mismatch->at(), Describe(mismatch->expectation, mismatch->act),
      mismatch->act ? Describe(mismatch->act, mismatch->expectation) : "");
}

// so are control frames, among any that nobody asked for.
void SentControlFrames(const ReferenceParse& parse, Reporter& reporter) {
  const std::vector<Act>& frames = parse.output.frames;
  for (const Opcode kind : {Opcode::kPing, Opcode::kPong}) {
    auto next = frames.begin();
    for (const Expectation& expectation : parse.calls.pings_and_pongs) {
      if (expectation.kind != kind || !expectation.owed) continue;
      next = std::find_if(next, frames.end(), [&](const Act& frame) {
        return expectation.IsMetBy(frame);
      });
      if (next == frames.end()) {
        reporter.Report(kClause<Id::kX06, "control frame not sent">,
                        expectation.at, Describe(&expectation));
        break;
      }
    }
  }
  const std::optional<Expectation>& expectation = parse.calls.close;
  if (!expectation || !expectation->owed) return;
  const Act* close = FirstSentClose(parse);
  if (!close) {
    reporter.Report(kClause<Id::kX06, "Close not sent">, expectation->at,
                    Describe(&*expectation));
  } else if (!expectation->payload.empty() && !expectation->IsMetBy(*close)) {
    reporter.Report(kClause<Id::kX06, "wrong Close sent">, close->at,
                    Describe(&*expectation, close),
                    Describe(close, &*expectation));
  }
}

// the RFC leaves it to a library which calls it takes.
void Refusals(const ReferenceParse& parse, Reporter& reporter) {
  if (const std::optional<Request>& request = parse.calls.wrongly_refused) {
    reporter.Report(kClause<Id::kX06, "call wrongly refused">, request->at,
                    Cat("sent ", Name(request->call->opcode)));
  }
  if (const std::optional<Request>& request = parse.calls.wrongly_taken) {
    reporter.Report(kClause<Id::kX06, "call wrongly taken">, request->at,
                    Cat("refused, as ", request->refusal));
  }
}

}  // namespace

void JudgeSending(const ReferenceParse& parse, Reporter& reporter) {
  ValidFrames(parse, reporter);
  AfterClose(parse, reporter);
  PongReply(parse, reporter);
  CloseReply(parse, reporter);
  SentMessages(parse, reporter);
  SentControlFrames(parse, reporter);
  Refusals(parse, reporter);
}

}  // namespace wsfuzz::library
