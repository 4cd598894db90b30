#include "fuzz/harness/library/diagnosis.h"

#include "fuzz/harness/library/refusal.h"

namespace wsfuzz::library {

Diagnosis::Diagnosis(const Executor& executor, const Script& script,
                     Finding symptom, int handovers)
    : executor_(executor),
      profile_(executor.profile()),
      script_(script),
      finding_(std::move(symptom)),
      handovers_(handovers),
      list_(script, finding_.turn.offset) {}

Findings Diagnosis::Run() && {
  // A library that is not deterministic could hand over for ever.
  constexpr int kMostHandovers = 4;
  // Only a Pong can be due at a call because of what was read.
  const bool is_of_call = finding_.turn.call != 0 && finding_.id != Id::kC04 &&
                          finding_.id != Id::kC05;
  if (is_of_call || list_.frames.empty() || handovers_ == kMostHandovers) {
    return {finding_};
  }
  for (const auto step :
       {&Diagnosis::CheckPayloads, &Diagnosis::CheckLimit,
        &Diagnosis::PlayFrameByFrame, &Diagnosis::CheckWhereMustsApply,
        &Diagnosis::CheckCloseCode, &Diagnosis::CheckInvalidFrame,
        &Diagnosis::CheckCodeForAnyRule}) {
    if (Findings causes = (this->*step)(); !causes.empty()) return causes;
  }
  if (IsItsWayOfRefusing()) return {};
  if (finding_.symptom == Symptom::kMisdelivered) NameCauseOfMisdelivery();
  if (finding_.symptom == Symptom::kRefused && finding_.id != Id::kX04) {
    NameCauseOfRefusal(executor_, list_, finding_);
  }
  return {finding_};
}

Findings Diagnosis::HandOver(const Trial& trial, const Finding* cause) const {
  if (!cause) return {};
  Findings causes =
      Diagnosis(executor_, trial.run->script, *cause, handovers_ + 1).Run();
  for (Finding& each : causes) {
    if (!each.variant) each.variant = trial.run;
    Absorb(each);
  }
  return causes;
}

// Only an acceptance or a lapse is a fact however the stream was read.
void Diagnosis::Absorb(Finding& cause) const {
  if (cause.Signature() == finding_.Signature()) return;
  const bool is_echo = finding_.symptom == Symptom::kRefused ||
                       finding_.symptom == Symptom::kMisdelivered ||
                       finding_.symptom == Symptom::kWrongCode ||
                       cause.id == finding_.id;
  cause.AddAlias(is_echo ? Alias::Kind::kEcho : Alias::Kind::kConsequence,
                 finding_.Signature());
  for (const auto& [kind, signature] : finding_.aliases) {
    cause.AddAlias(kind == Alias::Kind::kFormer ? Alias::Kind::kEcho : kind,
                   signature);
  }
}

// A library that garbles payloads seems to break every rule about them. So the
// same bytes are played as binary messages, in the same reads.
Findings Diagnosis::CheckPayloads() {
  if (finding_.id == Id::kF05) return {};
  FrameList plain = list_;
  plain.cuts = &script_;
  plain.DropCalls();
  plain.LiftLimit(profile_);
  for (ListedFrame& frame : plain.frames) {
    frame.header.opcode = Opcode::kBinary;
    frame.header.fin = true;
    frame.header.rsv = 0;
  }
  const Trial trial(executor_, plain);
  const bool has_refused_close =
      finding_.id == Id::kS05 && finding_.symptom == Symptom::kRefused;
  return HandOver(trial, trial.Find([&](const Finding& of) {
    return of.id == Id::kF05 || (of.id == Id::kM04 && has_refused_close);
  }));
}

// The judge blames the limit whenever a frame is at it, which may be chance.
Findings Diagnosis::CheckLimit() {
  if (finding_.id != Id::kX04 || finding_.symptom == Symptom::kAccepted) {
    return {};
  }
  FrameList lifted = list_;
  lifted.cuts = &script_;
  if (!lifted.LiftLimit(profile_)) return {};
  const Trial trial(executor_, lifted);
  return HandOver(trial, trial.Find([&](const Finding& of) {
    return of.turn.offset == finding_.turn.offset;
  }));
}

// A read of several frames hides which of them the library stumbled over. Calls
// hide more, as a library that is closing may skip any frame.
Findings Diagnosis::PlayFrameByFrame() {
  FrameList without_calls = list_;
  const bool has_calls = without_calls.DropCalls();
  for (const FrameList* variant : {&without_calls, &list_}) {
    const Trial trial(executor_, *variant);
    const Finding* same = trial.Find([&](const Finding& of) {
      return of.Signature() == finding_.Signature();
    });
    if (same) {
      if (same->symptom == Symptom::kRefused) {
        finding_.expected = same->expected;
      }
      list_ = *variant;
      EndListAt(*same);
      return {};
    }
    const bool lacks_calls = has_calls && variant == &without_calls;
    const Finding* cause = trial.Find(
        [&](const Finding& of) { return Explains(of, lacks_calls); });
    if (cause) return HandOver(trial, cause);
    if (!has_calls) break;
  }
  list_.cuts = &script_;
  EndListAt(finding_);
  return {};
}

// `other` is of a variant that does not show the finding. A lapse that takes a
// call has no cause in a run without the calls.
bool Diagnosis::Explains(const Finding& other, bool lacks_calls) const {
  if (finding_.HasAlias(other) && other.level == RequirementLevel::kMust) {
    return true;
  }
  // A library that has gone back to being open will send anything.
  if (other.id == Id::kS01 &&
      (finding_.id == Id::kX05 || finding_.id == Id::kS03)) {
    return true;
  }
  if (lacks_calls && finding_.symptom == Symptom::kLapse) return false;
  return other.diverges() || other.HasAlias(finding_) ||
         (finding_.symptom == Symptom::kRefused &&
          other.symptom == Symptom::kWrongCode);
}

// Around a Close no MUST says what a library has to do, so the fault is looked
// for in the same reads without any.
Findings Diagnosis::CheckWhereMustsApply() {
  if (!finding_.clause.ends_with(kStrictOnly)) return {};
  FrameList open(script_, finding_.turn.offset);
  open.cuts = &script_;
  open.DropCalls();
  for (ListedFrame& frame : open.frames) {
    if (frame.header.opcode == Opcode::kClose) {
      frame.header.opcode = Opcode::kPong;
    }
  }
  const Trial trial(executor_, open);
  return HandOver(trial, trial.Find([&](const Finding& of) {
    return finding_.HasAlias(of) && of.level == RequirementLevel::kMust;
  }));
}

void Diagnosis::EndListAt(const Finding& finding) {
  // Bad text or a passed limit may be noticed frames later.
  const bool is_late = finding.symptom == Symptom::kWrongCode && !list_.cuts;
  const std::optional<size_t> last_start =
      is_late ? finding.turn.offset - 1 : finding.frame_start;
  if (!last_start) return;
  size_t count = 0;
  for (size_t start = 0; count < list_.frames.size() && start <= last_start;
       ++count) {
    const ListedFrame& frame = list_.frames[count];
    start += frame.header.size() + frame.payload.size();
  }
  list_.frames.resize(count);
}

void Diagnosis::NameCauseOfMisdelivery() {
  if (list_.cuts) {
    finding_.Rename(kClause<Id::kC07, "depends on the cuts">, profile_);
    finding_.expected += ", as when each frame has a read of its own";
  } else if (list_.DropControlsInMessages() &&
             !Trial(executor_, list_).Divergence()) {
    finding_.Rename(kClause<Id::kC01, "message disturbed">, profile_, {});
    finding_.expected += ", as without the control frames";
  }
}

}  // namespace wsfuzz::library
