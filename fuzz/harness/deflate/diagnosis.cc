#include "fuzz/harness/deflate/diagnosis.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/harness/deflate/simplifications.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/harness/library/trial.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/scenario/compressed.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"

namespace wsfuzz::deflate {
namespace {

using library::Clause;
using library::Finding;
using library::kClause;
using library::Symptom;

bool Is(const Finding& finding, const Clause& clause) {
  return finding.id == clause.id && finding.clause.starts_with(clause.text);
}

// Valid input did not get through as it should.
bool IsOfReceiving(const Finding& finding) {
  return finding.symptom == Symptom::kRefused ||
         finding.symptom == Symptom::kMisdelivered;
}

// What it sent does not inflate to the message.
bool IsOfSending(const Finding& finding) {
  return finding.id == Id::kD05 ||
         Is(finding, kClause<Id::kX06, "wrong message sent">) ||
         Is(finding, kClause<Id::kX06, "invalid frame sent">);
}

bool AreAlike(const Finding& symptom, const Finding& other) {
  if (IsOfReceiving(symptom)) return IsOfReceiving(other);
  if (IsOfSending(symptom)) return IsOfSending(other);
  return other.symptom == symptom.symptom &&
         other.id == (symptom.id == Id::kD10 ? Id::kX04 : symptom.id);
}

library::PlacedFrames ReceivedIn(const handshake::Trial& trial) {
  const auto& [script, trace] = *trial.run;
  const Settings& settings = script.settings;
  return {script.wire, settings.role, settings.limit,
          WindowOf(Peer(settings.role), trace)};
}

// The frames as they are, less what makes them compressed or text.
Scenario AsPlainBinary(Scenario scenario) {
  for (const CompressedSteps& message : FindCompressed(scenario.steps)) {
    auto& first = std::get<WireFrame>(scenario.steps[message.frames[0]]);
    first.opcode = Opcode::kBinary;
    first.rsv ^= kRsv1;
  }
  return scenario;
}

class CompressionDiagnosis {
 public:
  CompressionDiagnosis(const Executor& executor, const handshake::Trial& trial,
                       Finding symptom)
      : executor_(executor),
        trial_(trial),
        scenario_(Lift(trial.script())),
        finding_(std::move(symptom)) {}

  std::vector<Finding> Run() && {
    const bool is_agreed = trial_.verdict.compression.has_value();
    for (const Scenario& plain :
         {is_agreed ? WithoutCompression(scenario_, kLargeInputBound)
                    : scenario_,
          is_agreed ? AsPlainBinary(scenario_) : scenario_}) {
      if (auto causes = CausesIn(plain)) return *std::move(causes);
    }
    if (is_agreed && finding_.id == Id::kM08 &&
        (finding_.symptom == Symptom::kWrongCode ||
         finding_.symptom == Symptom::kAccepted)) {
      LookBehindBadText();
    }
    if (Is(finding_, kClause<Id::kX06, "invalid frame sent">) &&
        finding_.clause.find(Name(Id::kF07)) != std::string::npos) {
      Rename(kClause<Id::kD04, "wrongly sent">);
    } else if (is_agreed &&
               (IsOfReceiving(finding_) || IsOfSending(finding_))) {
      Simplify();
    } else if (finding_.frame_start) {
      NameAfterFrame();
    }
    if (executor_.profile().is_exact) finding_.level = RequirementLevel::kExact;
    return {std::move(finding_)};
  }

 private:
  // Unset if the run was not judged to its end.
  std::optional<handshake::Trial> Play(const Scenario& scenario) const {
    Script script = Expand(scenario);
    if (!executor_.profile().is_exact) {
      script = FitToLibrary(executor_.profile(), std::move(script));
    }
    handshake::Trial trial(executor_, std::move(script));
    if (!trial.verdict.frames_follow || trial.run->trace.inconclusive) {
      return std::nullopt;
    }
    return trial;
  }

  std::optional<Finding> LikeSymptom(const handshake::Trial& trial) const {
    Verdict uncounted;
    for (Finding& other : SymptomsOf(executor_, trial, uncounted)) {
      if (AreAlike(finding_, other) && other.level <= finding_.level) {
        return std::move(other);
      }
    }
    return std::nullopt;
  }

  std::optional<std::vector<Finding>> CausesIn(Scenario plain) const {
    Handshake& handshake = plain.settings.handshake.emplace(trial_.handshake());
    handshake.edits.clear();
    handshake.deflate.reset();
    handshake.stop.reset();
    handshake.limit = kDefaultHeadLimit;
    const std::optional<handshake::Trial> trial = Play(plain);
    if (!trial || !LikeSymptom(*trial)) return std::nullopt;
    Verdict verdict;
    const auto run = std::make_shared<Side>(
        PlayAndJudgeHandshake(executor_, plain, verdict, nullptr));
    std::vector<Finding> causes;
    for (const Violation& violation : verdict.violations()) {
      causes.push_back({violation});
      if (!violation.variant) causes.back().variant = run;
    }
    return causes;
  }

  // Returns whether the symptom may still be there after the change, which is
  // kept if it is.
  bool Survives(void (*change)(Scenario&)) {
    Scenario changed = scenario_;
    change(changed);
    if (changed == scenario_) return true;
    const std::optional<handshake::Trial> trial = Play(changed);
    if (!trial || !trial->verdict.compression) return true;
    const std::optional<Finding> same = LikeSymptom(*trial);
    if (!same) return IsJudgedLess(*trial);
    Adopt(*same, *trial, std::move(changed));
    return true;
  }

  // It may never have inflated the bad bytes, or have failed over something
  // else. That then shows with no text at all.
  void LookBehindBadText() {
    Scenario binary = scenario_;
    MakeBinary(binary);
    const std::optional<handshake::Trial> trial = Play(binary);
    if (!trial || !trial->verdict.compression) return;
    Verdict uncounted;
    for (const Finding& other : SymptomsOf(executor_, *trial, uncounted)) {
      if (IsOfReceiving(other)) return Adopt(other, *trial, std::move(binary));
    }
  }

  void Adopt(Finding symptom, const handshake::Trial& trial, Scenario played) {
    finding_ = std::move(symptom);
    finding_.variant = trial.run;
    scenario_ = std::move(played);
    trial_ = trial;
  }

  // A change may have made a message too large to be owed.
  bool IsJudgedLess(const handshake::Trial& other) const {
    return ReceivedIn(other).unsound() && !ReceivedIn(trial_).unsound();
  }

  void Simplify() {
    const bool is_of_sending = IsOfSending(finding_);
    if (!is_of_sending) {
      Survives([](Scenario& of) {
        std::erase_if(of.steps, [](const Step& step) {
          return KindOf(step) >= StepKind::kSend;
        });
      });
    }
    for (const Simplification& each : Simplifications()) {
      if ((is_of_sending && !each.bears_on_sending) || Survives(each.apply)) {
        continue;
      }
      const Simplification* cure = &each;
      while (cure->narrower && !Survives(cure->narrower->apply)) {
        cure = cure->narrower;
      }
      finding_.expected += Cat(", as it manages ", cure->passes);
      return Rename(cure->cause);
    }
    if (finding_.id == Id::kD05) return;
    Rename(is_of_sending ? kClause<Id::kD05, "wrong message sent">
           : finding_.symptom == Symptom::kRefused
               ? kClause<Id::kD05, "valid stream refused">
               : kClause<Id::kD05, "wrongly inflated">);
  }

  void NameAfterFrame() {
    const library::PlacedFrames frames = ReceivedIn(trial_);
    const library::PlacedFrame& frame = *std::find_if(
        frames.all().begin(), frames.all().end(),
        [&](const auto& of) { return of.start == finding_.frame_start; });
    const bool is_code = finding_.symptom == Symptom::kWrongCode;
    if (finding_.id == Id::kM08 && frame.compressed) {
      finding_.at = finding_.turn;
      Rename(is_code ? kClause<Id::kD09, "wrong code">
                     : kClause<Id::kD09, "wrongly accepted">);
    } else if (finding_.id == Id::kF07 && frame.header.rsv == kRsv1) {
      Rename(is_code ? kClause<Id::kD04, "wrong code">
             : !trial_.verdict.compression
                 ? kClause<Id::kD04, "accepted with no agreement">
             : IsControl(frame.header.opcode)
                 ? kClause<Id::kD04, "accepted on a control frame">
                 : kClause<Id::kD04, "accepted on a continuation">);
    }
  }

  void Rename(const Clause& cause) {
    NameFinding(cause, executor_.profile().is_exact,
                finding_.level == RequirementLevel::kMust, finding_);
    finding_.aliases.clear();
  }

  const Executor& executor_;
  handshake::Trial trial_;  // The plainest run so far that shows the symptom.
  Scenario scenario_;       // The same, as frames.
  Finding finding_;
};

}  // namespace

std::vector<Finding> SymptomsOf(const Executor& executor,
                                const handshake::Trial& trial,
                                Verdict& evidence) {
  Profile profile = executor.profile();
  // It must use the scenario's keys, however often those repeat.
  if (profile.is_exact) profile.capabilities.Remove(Capability::kChoosesKeys);
  return library::SymptomsOf(profile, *trial.run, evidence);
}

std::vector<Finding> Diagnose(const Executor& executor,
                              const handshake::Trial& trial, Finding symptom) {
  return CompressionDiagnosis(executor, trial, std::move(symptom)).Run();
}

}  // namespace wsfuzz::deflate
