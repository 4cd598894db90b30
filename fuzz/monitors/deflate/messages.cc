#include "fuzz/monitors/deflate/messages.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/scenario/deflate_text.h"

namespace wsfuzz::deflate {
namespace {

using library::Clause;
using library::CompressedMessage;
using library::Finding;
using library::kClause;
using library::MaybeFinding;
using library::PlacedFrame;
using library::Symptom;
using library::Turn;
using library::Turns;

Finding FindingAt(Moment turn, const Clause& clause, Symptom symptom,
                  std::string expected, std::string observed) {
  return {{clause.id, turn, Cat(clause.text), std::move(expected),
           std::move(observed), library::LevelOf(clause.grade, {})},
          symptom,
          turn};
}

MaybeFinding SendsSoundStreams(const Turns& run) {
  const CompressedMessage* message = run.outgoing().unsound();
  if (!message || message->inflation.trouble == Trouble::kDisputed) {
    return std::nullopt;
  }
  const Inflation& inflation = message->inflation;
  Moment at;
  bool is_written = false;
  run.ForEach([&](const Turn& turn) {
    if (!is_written) at = turn.end;
    is_written |= turn.written >= message->last->end;
  });
  const auto report = [&](const Clause& clause, std::string_view expected) {
    return FindingAt(at, clause, Symptom::kDiverged, Cat(expected),
                     Cat("sent `", ExcerptOfBlocks(inflation.blocks),
                         "`, where ", inflation.reason));
  };
  switch (inflation.trouble) {
    case Trouble::kPastWindow:
      return report(
          kClause<Id::kD08, "distance past the window sent">,
          Cat("no distance above ",
              WindowOf(run.script().settings.role, run.trace())->size(),
              ", and not ", inflation.farthest));
    case Trouble::kIntoEarlierMessage:
      return report(kClause<Id::kD07, "context kept against the agreement">,
                    "an empty window at the start of each message");
    case Trouble::kCorrupt:
      return report(kClause<Id::kD05, "corrupt stream sent">,
                    "a stream that inflates");
    default:
      return inflation.blocks.empty()
                 ? report(kClause<Id::kD12, "empty message wrongly sent">,
                          "at least the byte 00")
                 : report(kClause<Id::kD05, "sent with no closing block">,
                          "an empty stored block at the end, less 00 00 ff ff");
  }
}

// Unset if the library need not refuse it.
std::optional<Clause> ClauseOfAcceptance(const Profile& profile,
                                         const CompressedMessage& message) {
  const Trouble trouble = message.inflation.trouble;
  if (!message.is_finished) return std::nullopt;
  if (trouble == Trouble::kCorrupt) {
    return kClause<Id::kD13, "corrupt stream accepted">;
  }
  if (trouble == Trouble::kUnfinished) {
    return kClause<Id::kD13, "unfinished stream accepted">;
  }
  if (trouble == Trouble::kTooLong &&
      (!profile.limit_counting.per_frame || message.first == message.last)) {
    return kClause<Id::kD10, "wrongly accepted">;
  }
  return std::nullopt;
}

// It may then throw away what it reads, or get no more.
bool IsClosingBefore(const Turns& run, size_t offset) {
  const std::vector<Call>& calls = run.script().calls;
  return std::any_of(run.received().begin(), run.received().end(),
                     [&](const PlacedFrame& frame) {
                       return frame.is_close() && frame.start < offset;
                     }) ||
         std::any_of(calls.begin(), calls.end(), [&](const Call& call) {
           const auto* send = std::get_if<SendCall>(&call.action);
           return call.offset < offset &&
                  (send ? send->opcode == Opcode::kClose
                        : std::holds_alternative<EndOfTransport>(call.action));
         });
}

// A continuation that continues nothing is no message.
size_t CountMessages(std::span<const PlacedFrame> frames) {
  return static_cast<size_t>(
      std::count_if(frames.begin(), frames.end(), [](const PlacedFrame& of) {
        return of.ends_message() && StartsMessage(of.message_type());
      }));
}

bool ShowsEnd(const Turn& turn) {
  return turn.SentClose() ||
         std::any_of(
             turn.records.begin(), turn.records.end(), [](const Record& of) {
               return of.event == Event::kFail || of.event == Event::kClose ||
                      (of.event == Event::kState && of.state == State::kClosed);
             });
}

MaybeFinding RefusesUnsound(const Profile& profile, const Turns& run,
                            Verdict& evidence) {
  const CompressedMessage* message = run.incoming().unsound();
  const std::optional<Clause> clause =
      message ? ClauseOfAcceptance(profile, *message) : std::nullopt;
  if (!clause || IsClosingBefore(run, message->last->end)) return std::nullopt;
  std::optional<Moment> due;
  std::optional<Moment> end;
  size_t told = 0;
  run.ForEach([&](const Turn& turn) {
    if (!due && !end && ShowsEnd(turn)) end = turn.end;
    if (!due && turn.end.offset >= message->last->end) due = turn.end;
    if (profile.echoes) told += CountMessages(turn.sent);
    for (const Record& record : turn.records) {
      told += !profile.echoes && IsMessage(record.event) ? 1U : 0U;
    }
  });
  if (!due) return std::nullopt;
  const bool is_delivered =
      profile.Has(Capability::kShowsMessages) &&
      told > CountMessages({run.received().data(), message->first});
  if (end && !is_delivered) {
    // With more in that read, it may have ended over something else.
    if (end->offset > message->first->start &&
        end->offset <= message->last->end) {
      evidence.CountExercised(clause->id);
    }
    return std::nullopt;
  }
  Finding finding = FindingAt(
      *due, *clause, Symptom::kAccepted,
      Cat("a failure and no message, as ", message->inflation.reason),
      is_delivered ? "a message" : "no failure by the end of the message");
  finding.frame_start = message->first->start;
  return finding;
}

}  // namespace

JudgedPart::JudgedPart(const Turns& run, RequirementLevel level) {
  for (const CompressedMessage& message : run.incoming().compressed()) {
    if (!message.is_sound || (level == RequirementLevel::kMust &&
                              message.inflation.reaches_behind_final_block)) {
      received_ = std::min(received_, message.first->start);
    }
  }
  if (const CompressedMessage* message = run.outgoing().unsound()) {
    sent_ = message->first->start;
  }
}

bool IsTurnedDown(const Turns& run) {
  constexpr uint16_t kMandatoryExtension = 1010;
  const std::span<const PlacedFrame> sent = run.sent();
  return run.trace().compression &&
         run.script().settings.role == Role::kClient && !sent.empty() &&
         sent[0].is_close() && sent[0].whole() &&
         sent[0].close_code() == kMandatoryExtension;
}

void JudgeUnsound(const Profile& profile, const Turns& run,
                  std::vector<Finding>& findings, Verdict& evidence) {
  for (const MaybeFinding& finding :
       {SendsSoundStreams(run), RefusesUnsound(profile, run, evidence)}) {
    if (finding &&
        std::none_of(findings.begin(), findings.end(), [&](const Finding& of) {
          return of.diverges() && of.level <= finding->level;
        })) {
      findings.push_back(*finding);
    }
  }
}

void CountDeflateEvidence(const library::Case& now, Verdict& verdict) {
  constexpr size_t kSmallestWindow = size_t{1} << kFewestBits;
  const auto count = [&](Id id, bool arose) {
    verdict.CountExercised(id, arose ? 1 : 0);
  };
  const bool is_told = now.after.is_live() && !now.after.is_closing &&
                       now.Has(Capability::kShowsMessages);
  for (const PlacedFrame& frame : now.sure) {
    if (!is_told || !frame.compressed || !frame.ends_message()) continue;
    const Inflation& how = frame.compressed->inflation;
    count(Id::kD05, true);
    count(Id::kD06, how.has_final_block);
    count(Id::kD07, how.reaches_earlier_message);
    count(Id::kD08, how.farthest >= kSmallestWindow);
    count(Id::kD11, frame.follows_control);
    count(Id::kD12, how.size == 0 || frame.compressed->has_empty_fragment);
  }
  const Window window = *WindowOf(now.role(), now.run.trace());
  for (const PlacedFrame& frame : now.turn.sent) {
    if (!frame.compressed || !frame.ends_message()) continue;
    const Inflation& how = frame.compressed->inflation;
    count(Id::kD05, true);
    count(Id::kD07, window.no_context_takeover && how.start > 0);
    count(Id::kD08, how.start + how.size > window.size());
    count(Id::kD12, how.size == 0);
  }
}

}  // namespace wsfuzz::deflate
