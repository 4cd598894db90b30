// What a library makes of the bytes that it receives.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/monitors.h"

namespace wsfuzz::library {
namespace {

constexpr std::string_view kAccepted = "wrongly accepted";
constexpr std::string_view kWrongCode = "wrong code";

constexpr bool IsGradedIfRule(Id id) {
  return !PropertyOf(id).rule ||
         (FindClause(id, kAccepted) && FindClause(id, kWrongCode));
}
static_assert(Forgotten<FirstPropertyWithout(IsGradedIfRule)>::kNone);

// `clause` is one of those two.
void ReportFault(const Fault& fault, std::string_view clause,
                 std::string_view observed, Reporter& reporter) {
  reporter.Report(*FindClause(fault.rule, clause), {fault.earliest},
                  Cat("a failure with ", fault.code, ", as ", fault.reason),
                  observed, PlaceOfFault(fault.rule, fault.header.opcode));
}

// The receiving rules: each fault fails by its deadline, with a fitting code.
void Rules(const ReferenceParse& parse, Reporter& reporter) {
  const Ending& ending = parse.ending;
  for (const auto& [fault, deadline] : parse.pending_faults) {
    const bool is_first = &fault == &parse.pending_faults[0].fault;
    if (!deadline) {
      // No such frame can end, so only a refusal shows that it was judged.
      if (is_first && fault.rule == Id::kF10 &&
          ending.at < parse.calls.transport_end && !ending.is_unjust) {
        reporter.Exercised(fault.rule);
      }
      continue;
    }
    // A later fault was put to the test only if the library got that far.
    if (is_first || ending.at > *deadline) reporter.Exercised(fault.rule);
    if (ending.at > *deadline || ending.is_handshake) {
      ReportFault(fault, kAccepted, "", reporter);
    }
  }
  if (parse.pending_faults.empty() || ending.is_unjust || ending.is_handshake) {
    return;
  }
  const auto& [first, deadline] = parse.pending_faults[0];
  if (!deadline || ending.at > *deadline) return;
  // If it overlooked the first fault, its close code is about a later one.
  if (parse.delivered.size() > parse.messages.size()) return;
  reporter.Exercised(Id::kM05);
  const std::vector<uint16_t>& codes = parse.fitting_codes;
  if (ending.sent_code && !codes.empty() &&
      std::count(codes.begin(), codes.end(), *ending.sent_code) == 0) {
    ReportFault(first, kWrongCode, Cat("a Close of ", *ending.sent_code),
                reporter);
  }
}

// The connection was about to end anyway, and any Close is a lawful answer.
void ReportRefusedClose(const Ending& ending, Reporter& reporter) {
  if (ending.sent_code == kInvalidData) {
    reporter.Report(kClause<Id::kM08, "wrongly refused in a close reason">,
                    ending.at, "no failure");
  } else {
    reporter.Report(kClause<Id::kS05, "valid Close refused">, ending.at,
                    "no failure");
  }
}

// M-01 and M-04: a valid stream goes on. The code may say which rule is at
// fault.
void ValidStream(const ReferenceParse& parse, Reporter& reporter) {
  const bool is_server = parse.script.settings.role == Role::kServer;
  if (!parse.script.wire.empty()) reporter.Exercised(Id::kM04);
  if (is_server) {
    reporter.Exercised(Id::kM01, parse.messages.size() + parse.pings.size() +
                                     parse.pongs.size());
  }
  const Ending& ending = parse.ending;
  if (!ending.is_unjust) return;
  if (parse.last_close && ending.at.offset > parse.last_close->start &&
      ending.sent_code && parse.delivered.size() >= parse.messages.size()) {
    return ReportRefusedClose(ending, reporter);
  }
  const auto violated = [&](const Clause& clause) {
    reporter.Report(clause, ending.at, "no failure");
  };
  const Frame* frame = parse.received.FrameAt(ending.at.offset);
  const bool is_at_pong =
      frame && frame->header.opcode == Opcode::kPong && ending.at.call == 0 &&
      frame->start < parse.ReadAround(ending.at.offset).first;
  if (ending.sent_code == kInvalidData) {
    return violated(kClause<Id::kM08, "wrongly refused">);
  }
  if (ending.sent_code == kMessageTooBig) {
    return violated(kClause<Id::kX04, "wrongly refused">);
  }
  if (is_at_pong) return violated(kClause<Id::kC06, "had an effect">);
  if (is_server) return violated(kClause<Id::kM01, "masked frame refused">);
  violated(kClause<Id::kM04, "valid stream failed">);
}

bool FollowsFailure(const ReferenceParse& parse, const Act& act) {
  const Ending& ending = parse.ending;
  if (ending.is_handshake) return false;
  if (parse.ReadAround(ending.at.offset).second < act.at.offset) return true;
  if (!ending.failure) return false;
  for (const Record& record : parse.trace.records()) {
    if (record.event <= Event::kPong && &record > ending.failure &&
        parse.trace.DataOf(record).data() == act.payload.data() &&
        record.at == act.at) {
      return true;
    }
  }
  return false;
}

// S-04, M-05 and the receiving rules: a report of what lies past a Close, a
// failure or a fault. Returns whether it is one of those.
bool BlameSurplus(const ReferenceParse& parse, const Mismatch& mismatch,
                  Reporter& reporter) {
  if (!mismatch.is_surplus) return false;
  const Act& act = *mismatch.act;
  const Fault* fault = parse.suspect;
  if (fault && act.at.offset <= fault->frame_start) fault = nullptr;
  if (parse.last_close && act.at.offset > parse.last_close->end &&
      (!fault || fault->latest == kNever)) {
    reporter.Report(kClause<Id::kS04, "acted after the peer's Close">, act.at,
                    "nothing", Describe(&act));
  } else if (fault && FollowsFailure(parse, act)) {
    reporter.Report(kClause<Id::kM05, "acted after failing">, act.at, "nothing",
                    Describe(&act));
  } else if (fault) {
    ReportFault(*fault, kAccepted, Describe(&act), reporter);
  } else {
    return false;
  }
  return true;
}

// F-01, F-02, F-05 and F-06: each message is delivered once, as it was sent.
void Messages(const ReferenceParse& parse, Reporter& reporter) {
  const auto is_fragmented = [&](const Expectation& expectation) {
    const auto index =
        static_cast<size_t>(&expectation - parse.messages.data());
    return parse.received.messages[index].fragments > 1;
  };
  for (const Expectation& expectation : parse.messages) {
    if (!expectation.owed) break;
    reporter.Exercised(is_fragmented(expectation) ? Id::kF02 : Id::kF01);
    reporter.Exercised(Id::kF05);
    reporter.Exercised(Id::kF06);
  }
  const auto mismatch = FirstMismatch(parse.messages, parse.delivered);
  if (!mismatch || BlameSurplus(parse, *mismatch, reporter)) return;
  const auto violated = [&](const Clause& clause) {
    reporter.Report(
        clause, mismatch->at(), Describe(mismatch->expectation, mismatch->act),
        mismatch->act ? Describe(mismatch->act, mismatch->expectation) : "");
  };
  switch (mismatch->kind) {
    case Mismatch::kMissing:
      if (is_fragmented(*mismatch->expectation)) {
        return violated(kClause<Id::kF02, "not delivered">);
      }
      return violated(kClause<Id::kF01, "not delivered">);
    case Mismatch::kRepeated:
      if (is_fragmented(*mismatch->expectation)) {
        return violated(kClause<Id::kF02, "delivered twice">);
      }
      return violated(kClause<Id::kF01, "delivered twice">);
    case Mismatch::kWrongKind:
      return violated(kClause<Id::kF06, "wrong type">);
    case Mismatch::kWrongBytes:
      return violated(kClause<Id::kF05, "wrong bytes">);
    case Mismatch::kStray:
      return violated(kClause<Id::kF02, "delivered with no message ending">);
  }
}

// C-04 and C-06: each Ping or Pong is reported with its payload.
template <Id kId>
void Reports(const ReferenceParse& parse,
             std::span<const Expectation> expectations,
             std::span<const Act> acts, Reporter& reporter) {
  for (const Expectation& expectation : expectations) {
    if (expectation.owed) reporter.Exercised(kId);
  }
  const auto mismatch = FirstMismatch(expectations, acts);
  if (!mismatch || BlameSurplus(parse, *mismatch, reporter)) return;
  reporter.Report(
      !mismatch->act          ? kClause<kId, "not reported">
      : mismatch->expectation ? kClause<kId, "wrongly reported">
                              : kClause<kId, "reported with no frame">,
      mismatch->at(), Describe(mismatch->expectation, mismatch->act));
}

// S-05: a valid Close is reported. Not every library tells the reason.
void CloseReport(const ReferenceParse& parse, Reporter& reporter) {
  const std::optional<Expectation>& expectation = parse.close_report;
  if (!expectation) return;
  if (expectation->at.offset < parse.script.wire.size()) {
    reporter.Exercised(Id::kS04);
  }
  if (!expectation->owed) return;
  reporter.Exercised(Id::kS05);
  const CloseBody body = ReadCloseBody(expectation->payload);
  const Record* report = parse.ending.report;
  if (report && report->code == body.code &&
      (report->data_size == 0 ||
       Equal(parse.trace.DataOf(*report), body.reason))) {
    return;
  }
  const auto violated = [&](const Clause& clause) {
    reporter.Report(clause, expectation->at,
                    Cat("close ", body.code, " ", Excerpt(body.reason)));
  };
  if (report) return violated(kClause<Id::kS05, "wrongly reported">);
  if (parse.calls.own_close < expectation->at) {
    return violated(kClause<Id::kS05, "not reported while closing">);
  }
  if (parse.ending.sent_code && parse.ending.failure) {
    return ReportRefusedClose(parse.ending, reporter);
  }
  violated(kClause<Id::kS05, "not reported">);
}

// the transport's end does not pass for a closing handshake.
void EndReport(const ReferenceParse& parse, Reporter& reporter) {
  if (!parse.end_report || !parse.end_report->owed) return;
  reporter.Exercised(Id::kX07);
  const Ending& ending = parse.ending;
  if (ending.report ? ending.report->code == kAbnormalClosure
                    : ending.failure != nullptr) {
    return;
  }
  reporter.Report(ending.report ? kClause<Id::kX07, "wrongly reported">
                                : kClause<Id::kX07, "not reported">,
                  parse.end_report->at, "close 1006, or a failure");
}

// S-01 and S-02: the states that are reported only advance, and closed is
// final.
void States(const ReferenceParse& parse, Reporter& reporter) {
  const Record* latest = nullptr;
  for (const Record& record : parse.trace.records()) {
    const State state = latest ? latest->state : State::kOpen;
    if (state == State::kClosed && record.event <= Event::kPong &&
        record.at.offset > parse.ReadAround(latest->at.offset).second) {
      reporter.Report(kClause<Id::kS02, "acted when closed">, record.at,
                      "nothing, as the state is closed");
      return;
    }
    if (record.event != Event::kState) continue;
    reporter.Exercised(Id::kS01);
    if (record.state < state) {
      return reporter.Report(kClause<Id::kS01, "moved back">, record.at,
                             Cat("no state before ", Name(state)));
    }
    latest = &record;
    if (record.state == State::kClosed &&
        record.at.offset < parse.script.wire.size()) {
      reporter.Exercised(Id::kS02);
    }
  }
}

// it keeps its own promise.
void Progress(const ReferenceParse& parse, Reporter& reporter) {
  const Trace& trace = parse.trace;
  if (trace.stalled) {
    reporter.Report(kClause<Id::kX08, "no progress">, *trace.stalled,
                    "each call to make progress",
                    "a call that took nothing and gave nothing");
  }
  if (!parse.profile.Has(Capability::kNoHeap)) return;
  reporter.Exercised(Id::kX08);
  if (trace.allocated) {
    reporter.Report(kClause<Id::kX08, "used the heap">, *trace.allocated,
                    "no allocation", "an allocation");
  }
}

}  // namespace

void JudgeReceiving(const ReferenceParse& parse, Reporter& reporter) {
  ValidStream(parse, reporter);
  Messages(parse, reporter);
  Reports<Id::kC04>(parse, parse.pings, parse.reported_pings, reporter);
  Reports<Id::kC06>(parse, parse.pongs, parse.reported_pongs, reporter);
  Rules(parse, reporter);
  CloseReport(parse, reporter);
  EndReport(parse, reporter);
  States(parse, reporter);
  Progress(parse, reporter);
}

}  // namespace wsfuzz::library
