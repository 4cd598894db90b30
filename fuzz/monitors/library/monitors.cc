#include "fuzz/monitors/library/monitors.h"

#include <algorithm>

#include "fuzz/endpoints/abilities.h"
#include "fuzz/scenario/strings.h"

namespace wsfuzz::library {
namespace {

// A length in too long a form means just what the short form does. So once a
// library has acted on such a frame, the rest can be judged as if it were
// valid.
bool ActsPastLongForm(const Reading& reading) {
  const auto has_surplus = [](const auto& duties, const auto& acts) {
    const std::optional<Mismatch> mismatch = FirstMismatch(duties, acts);
    return mismatch && mismatch->is_surplus;
  };
  return reading.suspect && reading.suspect->rule == Id::kF09 &&
         (has_surplus(reading.messages, reading.delivered) ||
          has_surplus(reading.pings, reading.reported_pings) ||
          has_surplus(reading.pongs, reading.reported_pongs));
}

// F-11: what one side finished sending is what the other was delivered.
void RequireRoundTrip(const Reading& sender, const Reading& receiver,
                      bool drained, Jury& jury) {
  if (sender.output.garbled != kNoMoment || !sender.output.faults.empty()) {
    return;
  }
  std::vector<Duty> due = sender.calls.messages;
  bool is_heard = drained && !receiver.calls.close;
  for (Duty& duty : due) {
    is_heard &= duty.payload.size() <= receiver.script.settings.limit;
    duty.owed &= is_heard;
    duty.at = {};
    if (duty.owed) jury.Arose(Id::kF11);
  }
  if (const auto mismatch = FirstMismatch(due, receiver.delivered)) {
    jury.Object(Ground::kMust, Id::kF11, mismatch->at(),
                !mismatch->act   ? "message lost"
                : mismatch->duty ? "message changed"
                                 : "message added",
                Cat(Describe(mismatch->duty, mismatch->act), " at the ",
                    Name(receiver.script.settings.role)),
                Describe(mismatch->act, mismatch->duty));
  }
}

// S-06: a Close from one side ends the other.
void RequireConvergence(const Reading& sender, const Reading& receiver,
                        Jury& jury) {
  if (!sender.calls.close || !receiver.close_reply || !receiver.answers_close) {
    return;
  }
  jury.Arose(Id::kS06);
  if (receiver.close_reply->owed && receiver.ending.at == kNoMoment &&
      !receiver.calls.close) {
    jury.Object(Ground::kMust, Id::kS06, receiver.close_reply->at,
                "did not converge", "both closed",
                Cat("the ", Name(receiver.script.settings.role), " open"));
  }
}

}  // namespace

void Jury::Arose(Id id, size_t times) {
  for (size_t i = 0; i < times; ++i) verdict_.CountExercised(id);
}

void Jury::Object(Ground ground, Id id, Moment at, std::string_view clause,
                  std::string_view expected, std::string_view observed) {
  const bool is_dated = at.call != 0 || !reading_.trace.At(at).empty();
  const Moment shown =
      is_dated ? at : Moment{reading_.ReadAround(at.offset).second};
  verdict_.AddIndependent({id, at, Cat(clause), Cat(expected),
                           observed.empty()
                               ? wsfuzz::Describe(reading_.trace, shown)
                               : Cat(observed),
                           ground});
}

bool ConcernsDelivery(const Objection& objection) {
  const Id id = objection.id;
  return id == Id::kF01 || id == Id::kF02 || id == Id::kF05 || id == Id::kF06 ||
         id == Id::kM01 || id == Id::kM04 ||
         objection.clause == "wrongly refused";
}

void JudgeConnection(const wsfuzz_endpoint& endpoint, const Script& script,
                     std::span<const Reads> reads, const Trace& trace,
                     Verdict& verdict) {
  for (const bool takes_long_forms : {false, true}) {
    const Reading reading(script, reads, trace, endpoint, takes_long_forms);
    Jury jury(reading, verdict);
    if (ActsPastLongForm(reading)) {
      jury.Arose(Id::kF09);
      jury.Object(Ground::kStrict, Id::kF09, {reading.suspect->earliest},
                  "wrongly accepted",
                  Cat("a failure, as ", reading.suspect->reason));
      continue;
    }
    JudgeReceiving(reading, jury);
    return JudgeSending(reading, jury);
  }
}

void JudgePair(const wsfuzz_endpoint& endpoint, const Pair& pair,
               Verdict& verdict) {
  const auto read = [&](const Side& side) {
    return Reading(side.script, side.script.reads, side.trace, endpoint,
                   /*takes_long_forms=*/true);
  };
  const Reading sides[] = {read(pair.sides[0]), read(pair.sides[1])};
  for (size_t i = 0; i < 2; ++i) {
    Jury jury(sides[i], verdict);
    RequireRoundTrip(sides[1 - i], sides[i], pair.drained, jury);
    RequireConvergence(sides[1 - i], sides[i], jury);
  }
}

}  // namespace wsfuzz::library
