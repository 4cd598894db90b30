// What a library's client and server bring about together.

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/case.h"
#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::library {
namespace {

// What one side was asked to send, and how it stands at the end.
struct Account {
  Account(const Profile& profile, const Side& side)
      : run(side.script, side.script.reads, side.trace) {
    bool is_unfinished = false;
    run.ForEach([&](const Turn& turn) {
      const Case now(profile, RequirementLevel::kMust, run, turn, standing);
      const SendCall* call = now.taken_call;
      if (call && !IsControl(call->opcode) && standing.is_live() &&
          !standing.is_closing && now.after.sender) {
        if (!is_unfinished) messages.push_back({call->opcode});
        Append(messages.back().data, call->data);
        is_unfinished = !call->fin;
      }
      may_have_refused |= now.HasRefusableFrame();
      owes_close |=
          now.sure_close && now.after.is_idle() && !now.after.is_closing;
      standing = now.after;
    });
    if (is_unfinished) messages.pop_back();
  }

  const Turns run;
  Standing standing;
  std::vector<SendCall> messages;
  bool may_have_refused = false;
  bool owes_close = false;  // With no message under way, it had to answer.
};

Violation PairViolation(const Clause& clause, const Account& receiver,
                        std::string_view expected, std::string_view observed) {
  const Script& script = receiver.run.script();
  return {
      clause.id,        {script.wire.size()},
      Cat(clause.text), Cat(expected, " at the ", Name(script.settings.role)),
      Cat(observed),    RequirementLevel::kMust};
}

// F-11: what one side finished sending is what the other was delivered.
std::optional<Violation> RoundTrip(const Account& sender,
                                   const Account& receiver, Verdict& verdict) {
  if (!sender.standing.sender || receiver.standing.is_closing ||
      receiver.may_have_refused) {
    return std::nullopt;
  }
  const Trace& trace = receiver.run.trace();
  const std::vector<const Record*> delivered = monitor::MessagesOf(trace);
  const std::vector<SendCall>& due = sender.messages;
  for (size_t i = 0; i < std::max(due.size(), delivered.size()); ++i) {
    if (i == due.size()) {
      return PairViolation(kClause<Id::kF11, "message added">, receiver,
                           "nothing", wsfuzz::Describe(trace, *delivered[i]));
    }
    if (i == delivered.size()) {
      return PairViolation(kClause<Id::kF11, "message lost">, receiver,
                           Describe(due[i].opcode, due[i].data), "nothing");
    }
    if (delivered[i]->event != monitor::EventOf(due[i].opcode) ||
        !Equal(trace.DataOf(*delivered[i]), due[i].data)) {
      return PairViolation(kClause<Id::kF11, "message changed">, receiver,
                           Describe(due[i].opcode, due[i].data),
                           wsfuzz::Describe(trace, *delivered[i]));
    }
    verdict.CountExercised(Id::kF11);
  }
  return std::nullopt;
}

// S-06: a Close from one side ends the other.
std::optional<Violation> Convergence(const Profile& profile,
                                     const Account& sender,
                                     const Account& receiver,
                                     Verdict& verdict) {
  if (!profile.Has(Capability::kAnswersClose) || !sender.standing.is_closing ||
      !receiver.owes_close) {
    return std::nullopt;
  }
  verdict.CountExercised(Id::kS06);
  if (receiver.standing.has_ended) return std::nullopt;
  return PairViolation(kClause<Id::kS06, "did not converge">, receiver,
                       "an end", "an open connection");
}

}  // namespace

std::vector<Violation> JudgePair(const Profile& profile, const Pair& pair,
                                 Verdict& verdict) {
  std::vector<Violation> violations;
  if (!pair.drained) return violations;
  const Account sides[] = {{profile, pair.sides[0]}, {profile, pair.sides[1]}};
  for (size_t i = 0; i < 2; ++i) {
    for (const std::optional<Violation>& violation :
         {RoundTrip(sides[1 - i], sides[i], verdict),
          Convergence(profile, sides[1 - i], sides[i], verdict)}) {
      if (violation) violations.push_back(*violation);
    }
  }
  return violations;
}

}  // namespace wsfuzz::library
