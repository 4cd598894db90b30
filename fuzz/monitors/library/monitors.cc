#include "fuzz/monitors/library/monitors.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/deflate/messages.h"
#include "fuzz/monitors/library/demands.h"

namespace wsfuzz::library {
namespace {

// Makes the demands of one level, turn by turn.
class LevelJudge {
 public:
  LevelJudge(const Profile& profile, RequirementLevel level, const Turns& run)
      : profile_(profile), level_(level), run_(run) {}

  std::vector<Finding> Run(Verdict* evidence) && {
    const deflate::JudgedPart judged(run_, level_);
    run_.ForEach([&](const Turn& turn) {
      if (is_garbled_ || !judged.Has(turn)) return;
      const Case now(profile_, level_, run_, turn, standing_);
      const size_t count = findings_.size();
      Judge(now);
      if (evidence && !has_diverged_ && findings_.size() == count) {
        CountEvidence(now, *evidence);
      }
      standing_ = now.after;
    });
    return std::move(findings_);
  }

 private:
  void Judge(const Case& now) {
    has_finding_ = false;
    const MaybeFinding invalid_frame = SendsValidFrames(now);
    is_garbled_ = invalid_frame.has_value();
    if (has_diverged_) {
      // A reply may only echo the divergence, but a call's frames cannot.
      if (now.turn.call) Take(invalid_frame);
      return;
    }
    Take(MakesProgress(now));
    causes_.Note(now);
    if (now.before.is_live()) {
      JudgeLive(now, invalid_frame);
    } else {
      Take(StaysSilent(now, causes_));
      Take(invalid_frame);
    }
    Take(RespectsOwnClose(now, causes_));
    Take(outbox_.UsesFreshKeys(now));
    Take(StatesAdvance(now));
    if (now.turn.has_allocated && now.is_strict &&
        now.Has(Capability::kNoHeap)) {
      Take(now.Report(kClause<Id::kX08, "used the heap">, Symptom::kLapse,
                      "no allocation", "an allocation"));
    }
  }

  // A cause comes before what may follow from it.
  void JudgeLive(const Case& now, const MaybeFinding& invalid_frame) {
    const auto take_read = [&](MaybeFinding finding) {
      if (finding) BlameLimit(now, *finding);
      Take(finding);
    };
    Take(RefusesInvalid(now));
    const MaybeFinding wrong_code = FailsWithFittingCode(now);
    // Echoes that are no valid frames tell nothing of what was delivered.
    if (profile_.echoes) Take(invalid_frame);
    take_read(EndsWithCause(now));
    take_read(DeliversMessages(now));
    Take(invalid_frame);
    if (invalid_frame) {
      Cover(*invalid_frame, Alias::Kind::kConsequence);
      if (wrong_code) Cover(*wrong_code, Alias::Kind::kEcho);
    }
    take_read(outbox_.AnswersPing(now));
    take_read(ReportsPings(now));
    take_read(ReportsPongs(now));
    take_read(wrong_code);
    take_read(AnswersClose(now));
    take_read(ReportsClose(now));
    Take(ReportsLostTransport(now));
    Take(outbox_.SendsMessages(now));
    Take(SendsClose(now));
    Take(TakesValidCalls(now));
    Take(outbox_.SendsPingsAndPongs(now));
  }

  // Keeps the turn's first new finding, or its first divergence.
  void Take(const MaybeFinding& finding) {
    if (!finding || HasSignature(findings_, *finding)) return;
    if (has_finding_) {
      if (has_diverged_ || !finding->diverges()) return;
      findings_.pop_back();
    }
    findings_.push_back(*finding);
    has_finding_ = true;
    has_diverged_ |= finding->diverges();
  }

  // Tells of `other` with the turn's finding.
  void Cover(const Finding& other, Alias::Kind kind) {
    if (has_finding_ && !HasSignature(findings_, other)) {
      findings_.back().AddAlias(kind, other.Signature());
    }
  }

  const Profile& profile_;
  const RequirementLevel level_;
  const Turns& run_;
  Standing standing_;
  Causes causes_;
  Outbox outbox_;
  std::vector<Finding> findings_;
  bool has_finding_ = false;  // In this turn.
  bool has_diverged_ = false;
  bool is_garbled_ = false;  // What it sends can no longer be parsed.
};

// Adds a finding of the strict reading, unless a broken MUST accounts for it.
void AddStrict(const Profile& profile, Finding strict,
               std::vector<Finding>& findings) {
  for (Finding& must : findings) {
    if (must.level != RequirementLevel::kMust) continue;
    const bool is_same = must.Signature() == strict.Signature();
    if (must.turn == strict.turn) {
      if (is_same) must.aliases = strict.aliases;
      if (strict.id == Id::kX04 && strict.symptom == Symptom::kAccepted &&
          must.symptom == Symptom::kMisdelivered) {
        // It did count the fragments, and lost the message without a word.
        must.Rename(kClause<Id::kX04, "wrongly accepted">, profile, {});
        must.symptom = Symptom::kAccepted;
        must.expected = Cat("a failure with 1009, or ", must.expected);
      } else if (!is_same && strict.symptom == Symptom::kAccepted) {
        // What it did after failing does not show that it took the frame.
        must.AddAlias(must.id == Id::kM05 ? Alias::Kind::kEcho
                                          : Alias::Kind::kConsequence,
                      strict.Signature());
      }
      return;
    }
    if (is_same || (must.diverges() && must.turn < strict.turn)) return;
  }
  // A signature has one level, so that a lesser finding never hides a MUST.
  if (strict.level == RequirementLevel::kMust) {
    strict.AddAlias(Alias::Kind::kFormer, strict.Signature());
    strict.clause += kStrictOnly;
    strict.level = RequirementLevel::kStrict;
  }
  findings.push_back(std::move(strict));
}

std::vector<Finding> JudgeTurns(const Profile& profile, const Turns& run,
                                Verdict& verdict) {
  std::vector<Finding> strict =
      LevelJudge(profile, RequirementLevel::kStrict, run).Run(&verdict);
  // What is allowed strictly is proved to be allowed at the MUST level.
  if (strict.empty()) return strict;
  std::vector<Finding> findings =
      LevelJudge(profile, RequirementLevel::kMust, run).Run(nullptr);
  for (Finding& must : findings) must.level = RequirementLevel::kMust;
  for (Finding& finding : strict) {
    AddStrict(profile, std::move(finding), findings);
  }
  return findings;
}

}  // namespace

std::vector<Finding> JudgeConnection(const Profile& profile,
                                     const Script& script,
                                     std::span<const Reads> reads,
                                     const Trace& trace, Verdict& verdict) {
  const Turns run(script, reads, trace);
  if (deflate::IsTurnedDown(run)) return {};
  std::vector<Finding> findings = JudgeTurns(profile, run, verdict);
  if (trace.compression) deflate::JudgeUnsound(profile, run, findings, verdict);
  return findings;
}

}  // namespace wsfuzz::library
