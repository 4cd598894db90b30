// What a library tells the application of the bytes that it receives.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/demands.h"
#include "fuzz/monitors/reference_parse.h"

namespace wsfuzz::library {
namespace {

// A message, a Ping or a Pong: one that a frame brings, or one that is told.
struct Item {
  Opcode kind = Opcode::kText;
  ByteView data;
  const PlacedFrame* frame = nullptr;

  bool operator==(const Item& other) const {
    return kind == other.kind && Equal(data, other.data);
  }
  std::string Beside(const Item* other) const {
    return Describe(kind, data, other ? other->data : ByteView());
  }
};
using Items = std::vector<Item>;

// Here text stands for both types of message.
Items ItemsIn(std::span<const PlacedFrame> frames, Opcode kind) {
  Items items;
  for (const PlacedFrame& frame : frames) {
    if (kind == Opcode::kText && frame.ends_message()) {
      items.push_back({frame.message_type(), frame.message(), &frame});
    } else if (kind != Opcode::kText && frame.header.opcode == kind) {
      items.push_back({kind, frame.payload, &frame});
    }
  }
  return items;
}

Items ItemsTold(const Case& now, Opcode kind) {
  if (kind == Opcode::kText && now.profile.echoes) {
    return ItemsIn(now.turn.sent, kind);
  }
  // In the order of Event.
  constexpr Opcode kKinds[] = {Opcode::kText, Opcode::kBinary, Opcode::kPing,
                               Opcode::kPong};
  Items items;
  for (const Record& record : now.turn.records) {
    if (record.event > Event::kPong) continue;
    const Opcode told = kKinds[static_cast<size_t>(record.event)];
    if (told == kind || (told == Opcode::kBinary && kind == Opcode::kText)) {
      items.push_back({told, now.DataOf(record)});
    }
  }
  return items;
}

bool DeliversAfterFailing(const Case& now) {
  const Record* failure = now.turn.Find(Event::kFail);
  return failure &&
         std::any_of(failure, std::to_address(now.turn.records.end()),
                     [](const Record& of) { return IsMessage(of.event); });
}

// The frames that it has to act on. If it ends, that may be over the first that
// it may refuse.
std::span<const PlacedFrame> Owed(const Case& now) {
  if (now.after.is_closing) return {};
  return now.ends ? now.sure : now.passed;
}

struct Mismatch {
  std::optional<Item> due;   // Unset: nothing more was.
  std::optional<Item> told;  // Unset: `due` is missing.
  bool is_repeated = false;

  std::string Expected() const {
    return due ? due->Beside(told ? &*told : nullptr) : "nothing";
  }
  std::string Observed() const {
    return told ? told->Beside(due ? &*due : nullptr) : "";
  }
};

// It tells what the frames that passed bring, in order, with all of `owed`.
// Only with `gaps` may it skip some.
std::optional<Mismatch> Tells(const Case& now, Opcode kind,
                              std::span<const PlacedFrame> owed, bool gaps) {
  const Items all = ItemsIn(now.passed, kind);
  const Items told = ItemsTold(now, kind);
  auto due = all.begin();
  auto next = told.begin();
  for (; next != told.end(); ++next, ++due) {
    const auto match = gaps ? std::find(due, all.end(), *next) : due;
    if (match == all.end() || *match != *next) break;
    due = match;
  }
  const bool is_owed =
      due != all.end() && !owed.empty() && due->frame <= &owed.back();
  const bool is_unbound =
      !now.is_strict && now.unbinds && !DeliversAfterFailing(now);
  if (!is_owed && (next == told.end() || is_unbound)) return std::nullopt;
  if (next == told.end() || std::find(due, all.end(), *next) != all.end()) {
    return Mismatch{*due};
  }
  Mismatch mismatch{.told = *next,
                    .is_repeated = next != told.begin() && next[-1] == *next};
  if (mismatch.is_repeated && !now.after.stop) {
    mismatch.due = due[-1];
  } else if (due != all.end() && (is_owed || !now.after.stop)) {
    mismatch.due = *due;
  } else {
    mismatch.is_repeated = false;
  }
  return mismatch;
}

// What is told beyond the frames that passed may stem from the frame after.
MaybeFinding BlameSurplus(const Case& now, const Mismatch& mismatch) {
  if (mismatch.due) return std::nullopt;
  const std::string observed = mismatch.Observed();
  if (DeliversAfterFailing(now)) {
    Finding finding = now.Report(kClause<Id::kM05, "acted after failing">,
                                 Symptom::kDiverged, "nothing", observed);
    // It failed early over bad text or its limit, as it may.
    if (!now.after.stop) {
      finding.AddAlias(Alias::Kind::kFormer,
                       "F-02 delivered with no message ending");
    }
    return finding;
  }
  if (!now.last) return std::nullopt;
  if (now.after.has_peers_close()) return ActedAfterClose(now, false, observed);
  if (!now.after.stop && !now.last->IsMalformed()) return std::nullopt;
  return Accepted(now, *now.last, observed);
}

Clause ClauseOfDelivery(const Mismatch& mismatch) {
  if (!mismatch.due) {
    return kClause<Id::kF02, "delivered with no message ending">;
  }
  const bool is_fragmented = mismatch.due->frame->inside.has_value();
  if (!mismatch.told) {
    return is_fragmented ? kClause<Id::kF02, "not delivered">
                         : kClause<Id::kF01, "not delivered">;
  }
  if (mismatch.is_repeated) {
    return is_fragmented ? kClause<Id::kF02, "delivered twice">
                         : kClause<Id::kF01, "delivered twice">;
  }
  return Equal(mismatch.due->data, mismatch.told->data)
             ? kClause<Id::kF06, "wrong type">
             : kClause<Id::kF05, "wrong bytes">;
}

template <Id kId>
MaybeFinding ReportsControl(const Case& now, Opcode kind, Capability reports,
                            bool is_must) {
  const bool is_closing = now.after.is_closing;
  const PlacedFrame* stop = now.after.stop;
  const bool is_past_fault = stop && !now.after.stop_may_pass;
  // While closing, it may skip an invalid frame and go on to those behind it.
  if (is_closing && (is_past_fault || !now.is_strict)) return std::nullopt;
  if (!now.is_strict && !is_must) {
    // Too many reports still show that it read past the invalid frame.
    if (!is_past_fault || stop->BindsOnlySender()) return std::nullopt;
  }
  std::optional<Mismatch> mismatch;
  if (now.is_strict || is_must) {
    mismatch =
        Tells(now, kind, now.Has(reports) ? Owed(now) : decltype(now.passed)(),
              is_closing || !now.Has(reports));
  } else if (const Items told = ItemsTold(now, kind);
             told.size() > ItemsIn(now.passed, kind).size()) {
    mismatch = {.told = told.back()};
  }
  if (!mismatch) return std::nullopt;
  if (MaybeFinding surplus = BlameSurplus(now, *mismatch)) return surplus;
  if (!mismatch->told) {
    return now.Report(kClause<kId, "not reported">, Symptom::kLapse,
                      mismatch->Expected());
  }
  Finding finding = now.Report(
      mismatch->due ? kClause<kId, "wrongly reported">
                    : kClause<kId, "reported with no frame">,
      Symptom::kDiverged, mismatch->Expected(), mismatch->Observed());
  if (!mismatch->due && now.last && !IsControl(now.last->header.opcode)) {
    const RequirementLevel level = finding.level;
    finding.Rename(level == RequirementLevel::kMust
                       ? kClause<Id::kM04, "payload taken for a Ping">
                       : kClause<Id::kM04, "payload taken for a frame">,
                   now.profile);
  }
  return finding;
}

}  // namespace

Finding ActedAfterClose(const Case& now, bool as_writing_server,
                        std::string_view observed) {
  Finding finding = now.Report(
      as_writing_server ? kClause<Id::kS04, "wrote after both Closes">
                        : kClause<Id::kS04, "acted after the peer's Close">,
      Symptom::kDiverged, "nothing", observed);
  if (as_writing_server) {
    finding.AddAlias(Alias::Kind::kFormer, "S-04 acted after the peer's Close");
  }
  if (now.before.state == State::kClosed) {
    finding.AddAlias(Alias::Kind::kConsequence, "S-02 acted when closed");
  }
  if (now.after.is_closing && now.after.state == State::kClosing) {
    finding.Rename(
        as_writing_server
            ? kClause<Id::kS05, "still closing after both Closes, and wrote">
            : kClause<Id::kS05, "still closing after both Closes">,
        now.profile, {Alias::Kind::kFormer, Alias::Kind::kConsequence});
  }
  return finding;
}

MaybeFinding DeliversMessages(const Case& now) {
  if (!now.Has(Capability::kShowsMessages)) return std::nullopt;
  // An echo may be lost to the connection's end.
  const bool may_lose = now.profile.echoes && !now.after.is_live();
  const std::optional<Mismatch> mismatch =
      Tells(now, Opcode::kText, may_lose ? decltype(now.passed)() : Owed(now),
            now.after.is_closing);
  if (!mismatch) return std::nullopt;
  if (MaybeFinding surplus = BlameSurplus(now, *mismatch)) return surplus;
  Finding finding =
      now.Report(ClauseOfDelivery(*mismatch), Symptom::kMisdelivered,
                 mismatch->Expected(), mismatch->Observed());
  if (mismatch->due) finding.frame_start = mismatch->due->frame->start;
  return finding;
}

MaybeFinding ReportsPings(const Case& now) {
  return ReportsControl<Id::kC04>(now, Opcode::kPing, Capability::kReportsPings,
                                  !now.Has(Capability::kAnswersPings));
}

MaybeFinding ReportsPongs(const Case& now) {
  return ReportsControl<Id::kC06>(now, Opcode::kPong, Capability::kReportsPongs,
                                  /*is_must=*/false);
}

MaybeFinding ReportsClose(const Case& now) {
  const PlacedFrame* close = now.sure_close;
  const bool is_closing = now.after.is_closing;
  if (!close || !now.Has(Capability::kReportsClose) ||
      (is_closing && now.ends)) {
    return std::nullopt;
  }
  const Record* report = now.turn.Find(Event::kClose);
  const bool refuses = now.turn.Find(Event::kFail) && now.turn.SentClose();
  if (!now.is_strict &&
      (now.Has(Capability::kAnswersClose) || is_closing || report || refuses)) {
    return std::nullopt;
  }
  const CloseBody body = ReadCloseBody(close->payload);
  // Not every library tells the reason.
  if (report && report->code == body.code &&
      (report->data_size == 0 || Equal(now.DataOf(*report), body.reason))) {
    return std::nullopt;
  }
  if (refuses && !report) {
    return Refused(now, kClause<Id::kS05, "valid Close refused">);
  }
  return now.Report(
      report       ? kClause<Id::kS05, "wrongly reported">
      : is_closing ? kClause<Id::kS05, "not reported while closing">
                   : kClause<Id::kS05, "not reported">,
      Symptom::kLapse, Cat("close ", body.code, " ", Excerpt(body.reason)));
}

MaybeFinding ReportsLostTransport(const Case& now) {
  if (!now.is_strict || !now.turn.ends_transport) return std::nullopt;
  const Record* report = now.turn.Find(Event::kClose);
  if (report ? report->code == kAbnormalClosure
             : now.turn.Find(Event::kFail) != nullptr) {
    return std::nullopt;
  }
  Finding finding = now.Report(report ? kClause<Id::kX07, "wrongly reported">
                                      : kClause<Id::kX07, "not reported">,
                               Symptom::kLapse, "close 1006, or a failure");
  if (!report && now.after.is_closing) {
    finding.Rename(kClause<Id::kX07, "not reported while closing">,
                   now.profile);
  }
  return finding;
}

MaybeFinding StaysSilent(const Case& now, const Causes& causes) {
  const Standing& before = now.before;
  const bool is_unbound = before.is_unbound && !before.has_failed;
  if (now.turn.records.empty() || (is_unbound && !now.is_strict)) {
    return std::nullopt;
  }
  // It was closing, and may have skipped the invalid frame unseen.
  const bool has_skipped = !before.has_ended && !before.stop_may_pass;
  Items acts = ItemsTold(now, Opcode::kText);
  if (!has_skipped) {
    if (acts.empty()) acts = ItemsTold(now, Opcode::kPing);
    if (acts.empty()) acts = ItemsTold(now, Opcode::kPong);
    if (acts.empty() && now.turn.is_read) {
      acts = ItemsIn(now.turn.sent, Opcode::kPong);
      std::erase_if(
          acts, [&](const Item& pong) { return causes.Explain(*pong.frame); });
    }
  }
  if (acts.empty()) return std::nullopt;
  const std::string observed =
      Cat(acts[0].frame ? "sent " : "", acts[0].Beside(nullptr));
  if (has_skipped) return Accepted(now, *before.stop, observed);
  if (is_unbound && before.has_peers_close()) {
    return ActedAfterClose(now, false, observed);
  }
  const bool is_closed = before.state == State::kClosed;
  Finding finding = now.Report(
      !is_unbound ? kClause<Id::kM05, "acted after failing">
      : is_closed ? kClause<Id::kS02, "acted when closed">
                  : kClause<Id::kM05, "acted after a failure's Close">,
      Symptom::kDiverged, "nothing", observed);
  if (is_closed && !is_unbound) {
    finding.AddAlias(Alias::Kind::kConsequence, "S-02 acted when closed");
  }
  if (is_unbound) {
    finding.AddAlias(Alias::Kind::kFormer, "M-05 acted after failing");
  }
  if (before.stop) finding.frame_start = before.stop->start;
  return finding;
}

MaybeFinding StatesAdvance(const Case& now) {
  State state = now.before.state;
  for (const Record& record : now.turn.records) {
    if (!now.is_strict || record.event != Event::kState) continue;
    if (record.state < state) {
      return now.Report(kClause<Id::kS01, "moved back">, Symptom::kLapse,
                        Cat("no state before ", Name(state)));
    }
    state = record.state;
  }
  return std::nullopt;
}

}  // namespace wsfuzz::library
