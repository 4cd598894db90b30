// F-03, F-04, F-07 to F-10, C-02, C-03, M-02, M-07, M-08 and all
// say that a frame fails if it breaks their rule. stream.cc has the rules.

#include "fuzz/base/strings.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/queries.h"

namespace wsfuzz::monitor {
namespace {

// Whether the failure comes with the fault, but names a rule that is judged
// before the broken one, and so holds.
bool NamesUnbrokenRule(const Record& failure, const Fault& fault) {
  return failure.at == Moment{fault.offset} && failure.rule &&
         Outranks(*failure.rule, fault.rule);
}

void RequireFailure(const Run& run, const Fault& fault, Judge& judge) {
  const Record* failure = run.trace.First(Event::kFail);
  const Moment due{fault.offset};
  const auto violated = [&](Moment at, std::string_view clause) {
    judge.Report(at, Cat(clause, PlaceOfFault(fault.rule, fault.header.opcode)),
                 Cat("fail ", fault.code, " (", Name(fault.rule), "), as ",
                     fault.reason));
  };
  if (!failure || failure->at > due) {
    violated(due, "wrongly accepted");
  } else if (failure->at < due || NamesUnbrokenRule(*failure, fault)) {
    return;  // The monitor of the rule that it names reports that.
  } else if (failure->rule && failure->rule != fault.rule) {
    // A later rule caught what this one let by.
    violated(failure->at, "wrongly accepted");
  } else if (failure->code != fault.code) {
    violated(failure->at, "wrong code");
  }
}

}  // namespace

void Rule(const Run& run, Judge& judge) {
  const Stream& received = run.parse.received;
  if (received.fault && received.fault->rule == judge.id()) {
    judge.Exercised();
    RequireFailure(run, *received.fault, judge);
  }
  const Record* failure = run.trace.First(Event::kFail);
  if (!failure || failure->rule != judge.id()) return;
  if (UnjustFailure(run) ||
      (received.fault && NamesUnbrokenRule(*failure, *received.fault))) {
    const Frame* frame = received.FrameAt(failure->at.offset);
    const Opcode opcode = frame ? frame->header.opcode : Opcode::kText;
    judge.Report(
        failure->at, Cat("wrongly refused", PlaceOfFault(judge.id(), opcode)),
        Cat("no failure for ", Name(judge.id()), ", which holds so far"));
  }
}

}  // namespace wsfuzz::monitor
