// The steps of a diagnosis for a run in which an invalid frame came.

#include "fuzz/base/strings.h"
#include "fuzz/harness/library/diagnosis.h"
#include "fuzz/harness/library/isolation.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/monitors/reference_parse.h"

namespace wsfuzz::library {
namespace {

bool IsAcceptance(const Finding& finding) {
  return finding.symptom == Symptom::kAccepted;
}

}  // namespace

bool Diagnosis::IsAboutInvalidFrame() const {
  return IsAcceptance(finding_) || finding_.symptom == Symptom::kWrongCode;
}

// Some libraries refuse each bad Close by telling of one with no code. For the
// code 1005 and for a body of one byte, that looks just like taking it.
bool Diagnosis::IsItsWayOfRefusing() const {
  if (!IsAcceptance(finding_) ||
      (finding_.id != Id::kX03 && finding_.id != Id::kM07) ||
      (list_.last().payload.size() >= 2 &&
       ReadCloseBody(list_.last().payload).code != kNoStatus)) {
    return false;
  }
  FrameList plainly_bad = list_;
  plainly_bad.cuts = nullptr;
  plainly_bad.last().SetCloseCode(999);
  const Trial trial(executor_, plainly_bad);
  const Record* report = trial.run->trace.First(Event::kClose);
  return report && report->code == kNoStatus && !trial.Divergence();
}

// To take a Close with a failure's code looks like failing, and one with a
// disputed code may be refused. So either is played with a plain code.
Findings Diagnosis::CheckCloseCode() {
  if (IsAcceptance(finding_)) return {};
  FrameList list = list_;
  const auto close = std::find_if(
      list.frames.begin(), list.frames.end(),
      [](const auto& of) { return of.header.opcode == Opcode::kClose; });
  if (close == list.frames.end() || close->payload.size() < 2) return {};
  const uint16_t code = ReadCloseBody(close->payload).code;
  if (!IsFailureCode(code) && !IsDisputedCloseCode(code)) return {};
  close->SetCloseCode(kNormalClosure);
  const Trial trial(executor_, list);
  return HandOver(trial, trial.Find([&](const Finding& of) {
    return IsAcceptance(of) || of.HasAlias(finding_) ||
           (of.symptom == Symptom::kRefused &&
            finding_.symptom == Symptom::kWrongCode);
  }));
}

Findings Diagnosis::CheckInvalidFrame() {
  if (finding_.symptom == Symptom::kRefused) return {};
  FrameList list = list_;
  list.cuts = nullptr;
  if (HasIgnoredFailure()) {
    NameActsAfterFailing();
  } else if (WasRefusedAfterAll()) {
    list.DropCalls();
    if (Findings causes = CheckEachRule(list); !causes.empty()) return causes;
    NameActsAfterFailing();
  } else if (IsAboutInvalidFrame()) {
    Findings causes = CheckValidTwin(list);
    const bool is_plain = IsAcceptance(finding_) &&
                          !finding_.clause.ends_with(kStrictOnly) &&
                          RulesBroken(profile_, list).size() == 1;
    return causes.empty() && !is_plain ? CheckEachRule(list) : causes;
  }

  if (Findings causes = CheckReceiversRule(); !causes.empty()) return causes;
  const PlacedFrames placed(list.ToScript().wire, list.settings.role,
                            list.settings.limit);
  const auto malformed = std::find_if(placed.all().begin(), placed.all().end(),
                                      std::mem_fn(&PlacedFrame::IsMalformed));
  if (malformed == placed.all().end() || finding_.id == Id::kM05) return {};
  list.frames.resize(static_cast<size_t>(malformed - placed.all().begin()) + 1);
  return CheckEachRule(list);
}

// A library that acts on what follows an invalid frame may well have refused
// the frame, and then have gone on with the same read.
bool Diagnosis::WasRefusedAfterAll() const {
  // The list ends with that frame.
  if (!IsAcceptance(finding_) || Trial(executor_, list_).Divergence()) {
    return false;
  }
  FrameList list = list_;
  list.DropCalls();
  const Trial trial(executor_, list);
  return trial.HasEnded() && !trial.Divergence();
}

// A library that would have failed, had it not been closing, may lose its place
// in the stream. Then it seems to break any rule about reading.
bool Diagnosis::HasIgnoredFailure() const {
  const bool is_of_header = IsAcceptance(finding_) && finding_.id != Id::kM08 &&
                            finding_.id != Id::kX04;
  FrameList list = list_;
  if ((!is_of_header && finding_.symptom != Symptom::kMisdelivered &&
       finding_.id != Id::kX08) ||
      !finding_.diverges() || !finding_.is_while_closing || !list.DropCalls()) {
    return false;
  }
  // To tell of an invalid Close is to accept that very frame.
  if (Trial(executor_, list_).run->trace.First(Event::kClose)) return false;
  const Trial trial(executor_, list);
  return trial.run->trace.First(Event::kFail) && !trial.Divergence();
}

void Diagnosis::NameActsAfterFailing() {
  finding_.Rename(finding_.level == RequirementLevel::kMust
                      ? kClause<Id::kM05, "acted after failing">
                      : kClause<Id::kM05, "acted after a failure's Close">,
                  profile_);
  finding_.symptom = Symptom::kDiverged;
  finding_.at = finding_.turn;
  finding_.expected = "an end, once it has refused a frame";
}

// If it mishandles the valid frame too, that accounts for a wrong code, and for
// a check that it omits at the end of a message.
Findings Diagnosis::CheckValidTwin(const FrameList& list) const {
  if (IsAcceptance(finding_) && finding_.id != Id::kM08 &&
      finding_.id != Id::kX04) {
    return {};
  }
  std::optional<FrameList> valid = Mended(profile_, list);
  if (valid && finding_.id == Id::kM08) valid->MakeAscii();
  if (valid) valid->LiftLimit(profile_);
  // It may have failed over the valid frames in the same read.
  if (list_.cuts && finding_.symptom == Symptom::kWrongCode) {
    valid.emplace(list_).frames.pop_back();
  }
  if (!valid) return {};
  const Trial trial(executor_, *valid);
  return HandOver(trial, trial.Find([&](const Finding& of) {
    return of.symptom == Symptom::kMisdelivered ||
           (of.symptom == Symptom::kRefused &&
            of.level == RequirementLevel::kMust);
  }));
}

// To go on after a failure breaks a MUST only if the failure was a MUST. The
// two are one fault, so it is shown in the way that counts most.
Findings Diagnosis::CheckReceiversRule() const {
  if (finding_.id != Id::kM05 || finding_.level == RequirementLevel::kMust ||
      !finding_.frame_start) {
    return {};
  }
  FrameList list(script_, finding_.turn.offset);
  list.cuts = &script_;
  list.frames[list_.frames.size() - 1].header.rsv = 1;
  const Trial trial(executor_, list);
  Findings causes = HandOver(trial, trial.Find([](const Finding& of) {
    return of.diverges() && of.level == RequirementLevel::kMust;
  }));
  std::erase_if(causes, [](const Finding& of) { return of.id != Id::kM05; });
  return causes;
}

// What a library does with a frame that breaks several rules says little, and
// what it does after a frame that it has misread says nothing.
Findings Diagnosis::CheckEachRule(const FrameList& list) const {
  const std::vector<Id> rules = RulesBroken(profile_, list);
  Findings confirmed;
  std::vector<Id> unconfirmed;
  for (const Id rule : rules) {
    const std::optional<Finding> alone = Isolate(executor_, list, rule);
    if (!alone) {
      unconfirmed.push_back(rule);
    } else if (IsAcceptance(*alone) ||
               (IsAboutInvalidFrame() && rules.size() > 1)) {
      // It has just one rule now, but may yet have another cause.
      for (Finding& cause :
           Diagnosis(executor_, alone->variant->script, *alone, handovers_ + 1)
               .Run()) {
        if (!cause.variant) cause.variant = alone->variant;
        confirmed.push_back(std::move(cause));
      }
    }
  }
  for (Finding& cause : confirmed) {
    if (!IsAboutInvalidFrame()) {
      Absorb(cause);
      continue;
    }
    cause.AddAlias(Alias::Kind::kEcho, finding_.Signature());
    for (const Id rule : unconfirmed) {
      cause.AddAlias(Alias::Kind::kEcho,
                     Cat(Name(rule), " ", kWronglyAccepted,
                         PlaceOfFault(rule, list.last().header.opcode)));
    }
  }
  return confirmed;
}

// A library that has one wrong code for every failure has one fault. It
// is shown under F-07, the first of the receiving rules.
Findings Diagnosis::CheckCodeForAnyRule() {
  if (finding_.symptom != Symptom::kWrongCode || finding_.id == Id::kF07) {
    return {};
  }
  std::optional<FrameList> list = Mended(profile_, Plain(list_));
  if (!list) return {};
  list->last().header.rsv = 1;
  const Trial trial(executor_, *list);
  Findings causes = HandOver(trial, trial.Find([&](const Finding& of) {
    return of.symptom == Symptom::kWrongCode &&
           of.observed == finding_.observed;
  }));
  for (Finding& cause : causes) {
    cause.AddAlias(Alias::Kind::kFormer, finding_.Signature());
  }
  return causes;
}

}  // namespace wsfuzz::library
