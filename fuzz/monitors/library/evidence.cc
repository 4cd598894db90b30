// A property counts as exercised only where its condition arose and the answer
// could have been wrong.

#include "fuzz/monitors/deflate/messages.h"
#include "fuzz/monitors/library/demands.h"

namespace wsfuzz::library {
namespace {

// The one rule that can have made it fail, if there is just one.
std::optional<Id> SoleCause(const Case& now) {
  if (!now.ends || now.after.is_closing || !now.turn.is_read ||
      !now.before.is_live()) {
    return std::nullopt;
  }
  const PlacedFrame* stop = now.after.stop;
  if (stop && (now.turn.begun || stop != &now.turn.arrived.back())) {
    return std::nullopt;
  }
  std::optional<Id> cause;
  for (const PlacedFrame& frame : now.Examined()) {
    if (frame.start + frame.header.size() > now.run.script().wire.size()) break;
    for (const Breach& breach : frame.breaches) {
      // Such a length passes most limits too.
      if (breach.rule == Id::kX04 && frame.Breaks(Id::kF10)) continue;
      if (cause && cause != breach.rule) return std::nullopt;
      cause = breach.rule;
    }
  }
  return cause;
}

void CountPassed(const Case& now, const PlacedFrame& frame, Verdict& verdict) {
  const auto count = [&](Id id, bool arose = true) {
    verdict.CountExercised(id, arose ? 1 : 0);
  };
  const Opcode opcode = frame.header.opcode;
  const bool goes_on = now.after.is_live();
  if (frame.ends_message() && now.Has(Capability::kShowsMessages) &&
      (goes_on || !now.profile.echoes)) {
    count(frame.inside ? Id::kF02 : Id::kF01);
    count(Id::kF05, !frame.message().empty());
    count(Id::kF06);
    count(Id::kC01, frame.follows_control);
  }
  if (!goes_on) return;
  count(Id::kM04);
  count(Id::kM01, now.role() == Role::kServer);
  count(Id::kC06, opcode == Opcode::kPong);
  if (opcode != Opcode::kPing) return;
  const bool is_answered = now.Has(Capability::kAnswersPings) &&
                           now.after.is_idle() && &frame == &now.sure.back();
  count(Id::kC04, is_answered || !now.Has(Capability::kAnswersPings));
  count(Id::kC05, is_answered && !frame.payload.empty());
}

}  // namespace

void CountEvidence(const Case& now, Verdict& verdict) {
  const auto count = [&](Id id, bool arose) {
    verdict.CountExercised(id, arose ? 1 : 0);
  };
  const Turn& turn = now.turn;
  const Standing& before = now.before;
  const Standing& after = now.after;
  if (!after.is_closing) {
    for (const PlacedFrame& frame : now.sure) CountPassed(now, frame, verdict);
    count(Id::kS05, now.sure_close && after.is_idle());
  }
  const std::optional<Id> rule = SoleCause(now);
  if (rule) count(*rule, true);
  if (now.run.trace().compression) {
    deflate::CountDeflateEvidence(now, verdict);
    count(Id::kD04, rule == Id::kF07 && now.last->header.rsv == kRsv1);
    count(Id::kD09, rule == Id::kM08 && now.Examined().back().compressed);
  }

  // A library that checks no state gets nothing once it has reported an end.
  const bool checks_state = now.Has(Capability::kChecksState);
  const bool has_frame_past_stop = !turn.arrived.empty() && after.stop &&
                                   after.stop < &turn.arrived.back() &&
                                   (before.is_live() || checks_state);
  count(after.has_peers_close() ? Id::kS04 : Id::kM05, has_frame_past_stop);
  count(Id::kS02, before.state == State::kClosed && checks_state &&
                      now.Has(Capability::kReportsState) &&
                      !turn.arrived.empty());
  count(Id::kS01,
        now.Has(Capability::kReportsState) && turn.Find(Event::kState));
  count(Id::kX07, turn.ends_transport && before.is_live());
  count(Id::kX08, now.Has(Capability::kNoHeap));

  if (before.has_sent_close) {
    const bool is_called = turn.call && checks_state;
    count(Id::kS03, is_called && !IsControl(turn.call->opcode));
    count(Id::kX05, (before.is_live() && after.stop) ||
                        (is_called && turn.call->opcode == Opcode::kClose));
  }
  for (const PlacedFrame& frame : turn.sent) {
    const auto earlier = static_cast<size_t>(&frame - now.run.sent().data());
    count(Id::kX06, true);
    count(Id::kM03, now.role() == Role::kServer);
    count(Id::kX01, frame.header.key && earlier + 1 >= kTellingKeyUses);
    count(Id::kM06, frame.is_close());
  }
}

}  // namespace wsfuzz::library
