#include "fuzz/monitors/library/monitors.h"

#include <algorithm>

#include "fuzz/base/strings.h"

namespace wsfuzz::library {
namespace {

// A length in too long a form means just what the short form does. So once a
// library has acted on such a frame, the rest can be judged as if it were
// valid.
bool ActsPastLongForm(const ReferenceParse& parse) {
  const auto has_surplus = [](const auto& expectations, const auto& acts) {
    const std::optional<Mismatch> mismatch = FirstMismatch(expectations, acts);
    return mismatch && mismatch->is_surplus;
  };
  return parse.suspect && parse.suspect->rule == Id::kF09 &&
         (has_surplus(parse.messages, parse.delivered) ||
          has_surplus(parse.pings, parse.reported_pings) ||
          has_surplus(parse.pongs, parse.reported_pongs));
}

// F-11: what one side finished sending is what the other was delivered.
void RequireRoundTrip(const ReferenceParse& sender,
                      const ReferenceParse& receiver, bool drained,
                      Reporter& reporter) {
  if (sender.output.garbled != kNoMoment || !sender.output.faults.empty()) {
    return;
  }
  std::vector<Expectation> due = sender.calls.messages;
  bool is_heard = drained && !receiver.calls.close;
  for (Expectation& expectation : due) {
    is_heard &= expectation.payload.size() <= receiver.script.settings.limit;
    expectation.owed &= is_heard;
    expectation.at = {};
    if (expectation.owed) reporter.Exercised(Id::kF11);
  }
  if (const auto mismatch = FirstMismatch(due, receiver.delivered)) {
    reporter.Report(!mismatch->act ? kClause<Id::kF11, "message lost">
                    : mismatch->expectation
                        ? kClause<Id::kF11, "message changed">
                        : kClause<Id::kF11, "message added">,
                    mismatch->at(),
                    Cat(Describe(mismatch->expectation, mismatch->act),
                        " at the ", Name(receiver.script.settings.role)),
                    Describe(mismatch->act, mismatch->expectation));
  }
}

// S-06: a Close from one side ends the other.
void RequireConvergence(const ReferenceParse& sender,
                        const ReferenceParse& receiver, Reporter& reporter) {
  if (!sender.calls.close || !receiver.close_reply ||
      !receiver.profile.Has(Capability::kAnswersClose)) {
    return;
  }
  reporter.Exercised(Id::kS06);
  if (receiver.close_reply->owed && receiver.ending.at == kNoMoment &&
      !receiver.calls.close) {
    reporter.Report(kClause<Id::kS06, "did not converge">,
                    receiver.close_reply->at, "both closed",
                    Cat("the ", Name(receiver.script.settings.role), " open"));
  }
}

bool IsMust(Grade grade, const Profile& profile) {
  switch (grade) {
    case Grade::kStrict:
      return false;
    case Grade::kMust:
    case Grade::kMustDeliver:
      return true;
    case Grade::kMustIfAppAnswersPings:
      return !profile.Has(Capability::kAnswersPings);
    case Grade::kMustIfAppAnswersClose:
      return !profile.Has(Capability::kAnswersClose);
  }
  __builtin_unreachable();
}

}  // namespace

void Reporter::Report(const Clause& clause, Moment at,
                      std::string_view expected, std::string_view observed,
                      std::string_view suffix) {
  const bool is_dated = at.call != 0 || !parse_.trace.At(at).empty();
  const Moment shown =
      is_dated ? at : Moment{parse_.ReadAround(at.offset).second};
  verdict_.AddIndependent(
      {clause.id, at, Cat(clause.text, suffix), Cat(expected),
       observed.empty() ? wsfuzz::Describe(parse_.trace, shown) : Cat(observed),
       IsMust(clause.grade, parse_.profile) ? RequirementLevel::kMust
                                            : RequirementLevel::kStrict,
       clause.grade == Grade::kMustDeliver});
}

void JudgeConnection(const Profile& profile, const Script& script,
                     std::span<const Reads> reads, const Trace& trace,
                     Verdict& verdict) {
  for (const bool takes_long_forms : {false, true}) {
    const ReferenceParse parse(script, reads, trace, profile, takes_long_forms);
    Reporter reporter(parse, verdict);
    if (ActsPastLongForm(parse)) {
      reporter.Exercised(Id::kF09);
      reporter.Report(kClause<Id::kF09, "wrongly accepted">,
                      {parse.suspect->earliest},
                      Cat("a failure, as ", parse.suspect->reason));
      continue;
    }
    JudgeReceiving(parse, reporter);
    return JudgeSending(parse, reporter);
  }
}

void JudgePair(const Profile& profile, const Pair& pair, Verdict& verdict) {
  const auto read = [&](const Side& side) {
    return ReferenceParse(side.script, side.script.reads, side.trace, profile,
                          /*takes_long_forms=*/true);
  };
  const ReferenceParse sides[] = {read(pair.sides[0]), read(pair.sides[1])};
  for (size_t i = 0; i < 2; ++i) {
    Reporter reporter(sides[i], verdict);
    RequireRoundTrip(sides[1 - i], sides[i], pair.drained, reporter);
    RequireConvergence(sides[1 - i], sides[i], reporter);
  }
}

}  // namespace wsfuzz::library
