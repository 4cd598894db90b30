// What a library sends: in reply, and on request.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/demands.h"

namespace wsfuzz::library {
namespace {

std::string DescribeSent(const PlacedFrame& frame, ByteView other = {}) {
  return Cat("sent ", Describe(frame.header.opcode, frame.payload, other));
}

Finding InvalidFrameSent(const Case& now, const Breach& breach) {
  const auto report = [&](const Clause& clause) {
    return now.Report(clause, Symptom::kDiverged,
                      Cat("valid frames, but ", breach.reason));
  };
  switch (breach.rule) {
    case Id::kX02:
      return report(kClause<Id::kM03, "sent masked">);
    case Id::kM02:
      return report(kClause<Id::kX01, "sent unmasked">);
    case Id::kM07: {
      Finding finding = report(kClause<Id::kM06, "reserved code sent">);
      if (now.last && now.last->Breaks(Id::kM07)) {
        finding.AddAlias(Alias::Kind::kConsequence, "M-07 wrongly accepted");
        finding.AddAlias(Alias::Kind::kEcho, "M-07 wrong code");
      }
      return finding;
    }
    default:
      Finding finding = report(kClause<Id::kX06, "invalid frame sent">);
      finding.clause += Cat(" (", Name(breach.rule), ")");
      return finding;
  }
}

// A library that says that it is still open has missed its own Close.
Finding BlameState(const Case& now, Finding finding, const Clause& cause) {
  if (now.Has(Capability::kReportsState) && now.before.has_sent_close &&
      now.before.state == State::kOpen) {
    finding.Rename(cause, now.profile,
                   {Alias::Kind::kFormer, Alias::Kind::kConsequence});
  }
  return finding;
}

// Its calls are judged until it closes or takes an invalid one.
bool FollowsCalls(const Case& now) {
  return now.before.is_live() && !now.before.is_closing && now.after.sender;
}

}  // namespace

MaybeFinding SendsValidFrames(const Case& now) {
  for (const PlacedFrame& frame : now.turn.sent) {
    if (!frame.breaches.empty()) {
      return InvalidFrameSent(now, frame.breaches[0]);
    }
  }
  const PlacedFrame* part = now.turn.sent_in_part;
  if (!part) return std::nullopt;
  // A wrong mask bit is what makes a whole frame look unfinished.
  if (part->Breaks(Id::kX02)) return InvalidFrameSent(now, part->breaches[0]);
  return now.Report(kClause<Id::kX06, "frame sent in part">, Symptom::kDiverged,
                    "a whole frame");
}

MaybeFinding RespectsOwnClose(const Case& now, const Causes& causes) {
  bool is_after = now.before.has_sent_close;
  const bool is_writing_server =
      now.role() == Role::kServer && now.after.has_read_close;
  MaybeFinding second_close;
  for (const PlacedFrame& frame : now.turn.sent) {
    if (!std::exchange(is_after, is_after || frame.is_close())) continue;
    if (!IsControl(frame.header.opcode)) {
      return BlameState(
          now,
          now.Report(kClause<Id::kS03, "data after our Close">, Symptom::kLapse,
                     "no data frame", DescribeSent(frame)),
          kClause<Id::kS01, "open after our Close, and sent data">);
    }
    if (frame.is_close()) {
      if (!now.is_strict || second_close) continue;
      second_close = BlameState(
          now,
          now.Report(kClause<Id::kX05, "second Close">, Symptom::kLapse,
                     "no Close, as one is sent", DescribeSent(frame)),
          kClause<Id::kS01, "open after our Close, and sent another">);
    } else if ((now.is_strict ? now.after.has_peers_close()
                              : is_writing_server) &&
               !causes.Explain(frame)) {
      // With a Ping for each Pong, this is a wrong answer, and no sign that the
      // library read on.
      if (frame.header.opcode == Opcode::kPong && causes.CoverAllPongs()) {
        return now.Report(kClause<Id::kC05, "wrong payload">, Symptom::kLapse,
                          "a Pong with the payload of a Ping",
                          DescribeSent(frame));
      }
      return ActedAfterClose(now, is_writing_server, DescribeSent(frame));
    }
  }
  return second_close;
}

MaybeFinding AnswersClose(const Case& now) {
  if (!now.sure_close || !now.Has(Capability::kAnswersClose) ||
      now.after.is_closing || !now.after.is_idle() || now.turn.SentClose()) {
    return std::nullopt;
  }
  return now.Report(kClause<Id::kS05, "not answered">, Symptom::kLapse,
                    "a Close in reply");
}

MaybeFinding TakesValidCalls(const Case& now) {
  const SendCall* call = now.turn.call;
  if (!call || !now.is_strict || now.before.is_closing || !now.before.sender ||
      now.invalid_call.empty() == (now.taken_call != nullptr)) {
    return std::nullopt;
  }
  return now.taken_call
             ? now.Report(kClause<Id::kX06, "call wrongly taken">,
                          Symptom::kLapse,
                          Cat("refused, as ", now.invalid_call))
             : now.Report(kClause<Id::kX06, "call wrongly refused">,
                          Symptom::kLapse, Cat("sent ", Name(call->opcode)));
}

MaybeFinding SendsClose(const Case& now) {
  const SendCall* call = now.taken_call;
  if (!call || call->opcode != Opcode::kClose || !FollowsCalls(now)) {
    return std::nullopt;
  }
  const Bytes body = call->Payload();
  const PlacedFrame* close = now.turn.SentClose();
  if (!close && now.after.is_idle()) {
    return now.Report(kClause<Id::kX06, "Close not sent">, Symptom::kDiverged,
                      Describe(Opcode::kClose, body));
  }
  if (!close || body.empty() || Equal(close->payload, body)) {
    return std::nullopt;
  }
  return now.Report(kClause<Id::kX06, "wrong Close sent">, Symptom::kLapse,
                    Describe(Opcode::kClose, body, close->payload),
                    DescribeSent(*close, body));
}

MaybeFinding Outbox::AnswersPing(const Case& now) {
  for (const PlacedFrame& frame : now.passed) {
    if (frame.header.opcode != Opcode::kPing) continue;
    unanswered_ping_ = &frame;
    stray_pong_ = nullptr;
    open_pings_.insert(AsText(frame.payload));
  }
  const bool is_asked = now.turn.call && now.turn.call->opcode == Opcode::kPong;
  for (const PlacedFrame& frame : now.turn.sent) {
    if (frame.header.opcode != Opcode::kPong) continue;
    if (unanswered_ping_ && Equal(frame.payload, unanswered_ping_->payload)) {
      unanswered_ping_ = nullptr;
    }
    const auto echoed = open_pings_.find(AsText(frame.payload));
    if (echoed != open_pings_.end()) {
      open_pings_.erase(echoed);
    } else if (!is_asked) {
      stray_pong_ = &frame;
    }
  }
  const Standing& after = now.after;
  if (!unanswered_ping_ || !now.Has(Capability::kAnswersPings) ||
      !after.is_live() || !after.is_idle() ||
      (!now.is_strict && (after.is_closing || after.is_unbound))) {
    return std::nullopt;
  }

  const ByteView due = std::exchange(unanswered_ping_, nullptr)->payload;
  if (stray_pong_) {
    return now.Report(kClause<Id::kC05, "wrong payload">, Symptom::kLapse,
                      Describe(Opcode::kPong, due, stray_pong_->payload),
                      DescribeSent(*stray_pong_, due));
  }
  return now.Report(after.is_closing
                        ? kClause<Id::kC04, "not answered while closing">
                        : kClause<Id::kC04, "not answered">,
                    Symptom::kLapse, Describe(Opcode::kPong, due));
}

MaybeFinding Outbox::SendsMessages(const Case& now) {
  // An application that is not ours sends what it likes.
  if (now.profile.echoes || !now.Has(Capability::kShowsMessages) ||
      !FollowsCalls(now)) {
    return std::nullopt;
  }
  const SendCall* call = now.taken_call;
  if (call && StartsMessage(call->opcode)) {
    message_type_ = call->opcode;
    message_.clear();
  }
  const bool is_data = call && !IsControl(call->opcode);
  if (is_data) Append(message_, call->data);
  bool is_due = is_data && call->fin;
  for (const PlacedFrame& frame : now.turn.sent) {
    if (!frame.ends_message()) continue;
    if (is_due && frame.message_type() == message_type_ &&
        Equal(frame.message(), message_)) {
      is_due = false;
      continue;
    }
    return now.Report(
        kClause<Id::kX06, "wrong message sent">, Symptom::kDiverged,
        is_due ? Describe(message_type_, message_, frame.message()) : "nothing",
        Describe(frame.message_type(), frame.message(), message_));
  }
  if (!is_due) return std::nullopt;
  return now.Report(kClause<Id::kX06, "message not sent">, Symptom::kDiverged,
                    Describe(message_type_, message_));
}

MaybeFinding Outbox::SendsPingsAndPongs(const Case& now) {
  frames_sent_ += now.turn.sent.size();
  const Standing& after = now.after;
  if (!now.is_strict || !after.is_live() || after.is_closing) {
    return std::nullopt;
  }
  MaybeFinding finding;
  for (auto& [kind, waiting, next_frame] : queues_) {
    if (now.taken_call && now.taken_call->opcode == kind) {
      waiting.emplace_back(now.taken_call->data);
    }
    if (!after.is_idle()) continue;
    for (; !waiting.empty() && next_frame < frames_sent_; ++next_frame) {
      const PlacedFrame& frame = now.run.sent()[next_frame];
      if (frame.header.opcode == kind &&
          Equal(frame.payload, waiting.front())) {
        waiting.pop_front();
      }
    }
    if (waiting.empty()) continue;
    finding = now.Report(kClause<Id::kX06, "control frame not sent">,
                         Symptom::kLapse, Describe(kind, waiting.front()));
    waiting.clear();
  }
  return finding;
}

MaybeFinding Outbox::UsesFreshKeys(const Case& now) {
  bool is_reused = false;
  for (const PlacedFrame& frame : now.turn.sent) {
    if (!frame.header.key) continue;
    if (key_ != *frame.header.key) key_uses_ = 0;
    key_ = *frame.header.key;
    is_reused |= ++key_uses_ == kTellingKeyUses;
  }
  if (!is_reused || !now.Has(Capability::kChoosesKeys)) return std::nullopt;
  return now.Report(kClause<Id::kX01, "key reused">, Symptom::kLapse,
                    "a fresh key for each frame (if the adapter fixes the "
                    "keys, declare FIXED_KEYS)",
                    Cat(kTellingKeyUses, " frames in a row with one key"));
}

}  // namespace wsfuzz::library
