// How a scenario with an opening handshake is played and judged.

#include "fuzz/harness/deflate/examiner.h"

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/meter.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/harness/handshake/diagnosis.h"
#include "fuzz/harness/library/trial.h"
#include "fuzz/harness/surroundings.h"
#include "fuzz/protocol/handshake_key.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"
#include "fuzz/trace/difference.h"

namespace wsfuzz {
namespace {

using library::kClause;

Script WithoutHandshake(Script script) {
  script.settings.handshake.reset();
  return script;
}

class HandshakeExaminer {
 public:
  HandshakeExaminer(const Executor& executor, Verdict& verdict)
      : executor_(executor), profile_(executor.profile()), verdict_(verdict) {}

  Side Run(Script script, FeatureSink hit_feature) {
    const handshake::Trial own = PlayWithinBounds(std::move(script));
    if (hit_feature) CoverHandshake(own.script(), own.verdict, hit_feature);
    if (deflate::Concerns(own)) {
      JudgeWithCompression(own, hit_feature);
    } else if (Passes(own)) {
      if (profile_.is_exact && own.verdict.frames_follow &&
          !(own.script().wire.empty() && own.script().calls.empty())) {
        PlayAndJudge(executor_, Lift(WithoutHandshake(own.script())), verdict_,
                     hit_feature);
      }
      if (verdict_.clean()) PlayOtherwise(own);
    }
    Side side = *own.run;
    if (!own.verdict.frames_follow && !side.script.wire.empty()) {
      side.script.unplayed.push_back(
          {kAllSteps, "no valid handshake has opened the connection"});
    }
    return side;
  }

 private:
  void Add(library::Finding finding, const handshake::Trial& trial) {
    if (!finding.variant && is_variant_) finding.variant = trial.run;
    verdict_.CountExercised(finding.id);
    if (!profile_.is_exact) return verdict_.AddIndependent(std::move(finding));
    if (verdict_.clean()) verdict_.Add(std::move(finding));
  }

  void Report(const library::Clause& clause, const handshake::Trial& trial,
              Moment at, std::string_view expected, std::string_view observed) {
    library::Finding finding;
    NameFinding(clause, profile_.is_exact, /*must_binds=*/true, finding);
    finding.at = at;
    finding.expected = expected;
    finding.observed = observed;
    Add(std::move(finding), trial);
  }

  // H-12. Any limit is lawful, so only a head larger than any in use is judged.
  handshake::Trial PlayWithinBounds(Script script) {
    constexpr uint64_t kBeyondAnyLimit = 16 << 20;
    const uint64_t size = script.settings.handshake->DataSize();
    if (size < kBeyondAnyLimit || profile_.is_exact ||
        !profile_.Has(Capability::kInProcess) || !Meter::SeesHeap()) {
      return {executor_, std::move(script)};
    }
    const Meter meter;
    handshake::Trial trial(executor_, std::move(script));
    verdict_.CountExercised(Id::kH12);
    if (const uint64_t heap = meter.cost().heap; heap > size / 2) {
      Report(kClause<Id::kH12, "memory grows with the head">, trial,
             {trial.opening().head_size()},
             Cat("a refusal, long before ", size, " bytes of a head"),
             Cat(heap, " bytes of heap"));
    }
    return trial;
  }

  // Adds one finding for each cause.
  bool OpeningPasses(const handshake::Trial& trial) {
    const std::vector<library::Finding>& symptoms = trial.verdict.findings;
    const auto acceptance = std::find_if(
        symptoms.begin(), symptoms.end(), [](const library::Finding& of) {
          return of.symptom == library::Symptom::kAccepted;
        });
    for (const library::Finding& symptom : symptoms) {
      // What is wrong with an answer that should not be there at all follows
      // from that, or else shows on a valid head too.
      if (acceptance != symptoms.end() && &symptom != &*acceptance &&
          symptom.level >= acceptance->level) {
        continue;
      }
      Add(handshake::Diagnose(executor_, trial, symptom), trial);
      if (profile_.is_exact || symptom.symptom == library::Symptom::kDiverged) {
        break;
      }
    }
    return trial.verdict.findings.empty();
  }

  bool HeadPasses(const handshake::Trial& trial) {
    if (!OpeningPasses(trial)) return false;
    for (const Id id : trial.verdict.exercised) verdict_.CountExercised(id);
    if (profile_.Has(Capability::kNoHeap) &&
        trial.run->trace.allocated == Moment{}) {
      Report(kClause<Id::kX08, "used the heap">, trial, {}, "no allocation",
             "an allocation");
      return false;
    }
    return true;
  }

  // The cuts of a head are left to the handshakes that have no compression.
  void JudgeWithCompression(const handshake::Trial& own,
                            FeatureSink hit_feature) {
    if (!HeadPasses(own)) return;
    if (auto refusal = deflate::ExamineRefusal(executor_, own)) {
      return Add(*std::move(refusal), own);
    }
    if (!own.verdict.frames_follow) return;
    for (library::Finding& cause :
         deflate::ExamineFrames(executor_, own, verdict_, hit_feature)) {
      Add(std::move(cause), own);
    }
  }

  bool Passes(const handshake::Trial& trial) {
    if (!HeadPasses(trial)) return false;
    const Trace& trace = trial.run->trace;
    // A library may take up an offer in one play and not in the next.
    if (!trial.verdict.frames_follow || trace.compression) return true;
    if (!(profile_.is_exact ? ExactFramesPass(trial) : FramesPass(trial))) {
      return false;
    }
    if (!trial.script().wire.empty() && !trace.inconclusive &&
        trial.opening().received.size() > trial.opening().head_size()) {
      verdict_.CountExercised(Id::kH11);
    }
    return true;
  }

  bool ExactFramesPass(const handshake::Trial& trial) {
    const auto& [script, trace] = *trial.run;
    // Each trial has the same frames in the same reads.
    if (!plain_) {
      plain_ = executor_.Play(WithoutHandshake(script), script.reads);
    }
    const Trace& plain = *plain_;
    const std::optional<Difference> difference = FirstDifference(trace, plain);
    if (difference) {
      Report(kClause<Id::kH11, "frames lost or changed">, trial, difference->at,
             Cat(Describe(plain, difference->at), ", as with no handshake"),
             Describe(trace, difference->at));
    }
    return !difference;
  }

  // A fault that shows with no handshake too keeps its usual name.
  bool FramesPass(const handshake::Trial& trial) {
    std::vector<library::Finding> symptoms =
        library::SymptomsOf(profile_, *trial.run, verdict_);
    if (symptoms.empty()) return true;
    const Script& script = trial.script();
    if (auto causes = PlainCauses(executor_, WithoutHandshake(script))) {
      for (library::Finding& cause : *causes) Add(std::move(cause), trial);
      return false;
    }
    is_variant_ = true;
    // Of a running client, a refusal of the head looks like one of the frames.
    const handshake::Trial alone(
        executor_, handshake::WithHandshake(script, trial.handshake(), true));
    if (!OpeningPasses(alone)) return false;
    // A client must wait for the response, so a server need not expect frames.
    const bool is_early = script.settings.role == Role::kServer &&
                          JoinedSize(script, script.reads) > 0;
    library::Finding& finding = symptoms[0];
    finding.aliases = {{Alias::Kind::kEcho, finding.Signature()}};
    NameFinding(kClause<Id::kH11, "frames lost or changed">, /*is_exact=*/false,
                finding.level == RequirementLevel::kMust && !is_early, finding);
    finding.expected += ", as after a plain handshake";
    Add(std::move(finding), trial);
    return false;
  }

  // H-11. The head comes in other cuts, and apart from the frames if it came
  // with them. Each read of a running program is dear, so it gets fewer.
  void PlayOtherwise(const handshake::Trial& own) {
    const Meter::Hush hush;
    const Script& script = own.script();
    Handshake other = own.handshake();
    const bool is_cut = own.opening().read_ends.size() > 1;
    other.piece = is_cut ? 0 : profile_.most_reads == SIZE_MAX ? 1 : 31;
    other.tail = is_cut ? 0 : 1;
    other.is_joined = !other.is_joined;
    is_variant_ = true;
    const handshake::Trial recut(executor_,
                                 handshake::WithHandshake(script, other));
    if (Passes(recut) && script.settings.role == Role::kClient) {
      JudgeKeys(own, recut);
    }
  }

  // H-05.
  void JudgeKeys(const handshake::Trial& first,
                 const handshake::Trial& second) {
    const auto key_of = [](const handshake::Trial& trial) {
      return Bindings::ForClient(http::Head(trial.opening().Before().written))
          .key;
    };
    const std::string key = key_of(first);
    if (!IsHandshakeKey(key) || !profile_.Has(Capability::kChoosesKeys) ||
        !first.opening().application.IsValid(Role::kClient)) {
      return;
    }
    if (profile_.is_exact ? key == Base64(first.script().settings.nonce())
                          : key != key_of(second)) {
      return;
    }
    is_variant_ = false;
    Report(kClause<Id::kH05, "key reused">, first, {},
           profile_.is_exact
               ? "the key that it was given"
               : "a fresh key for each connection (if the adapter "
                 "fixes the keys, declare FIXED_KEYS)",
           profile_.is_exact ? "another" : "one key on two connections");
  }

  const Executor& executor_;
  const Profile& profile_;
  Verdict& verdict_;
  std::optional<Trace> plain_;  // Of the frames with no handshake.
  bool is_variant_ = false;     // The trial at hand is not the scenario's own.
};

}  // namespace

Side PlayAndJudgeHandshake(const Executor& executor, const Scenario& scenario,
                           Verdict& verdict, FeatureSink hit_feature) {
  Script script = Expand(scenario);
  BoundInflation(script,
                 hit_feature ? 2 * kEngineFormBound : 4 * kLargeInputBound);
  if (!executor.profile().is_exact) {
    script = FitToLibrary(executor.profile(), std::move(script));
  }
  return HandshakeExaminer(executor, verdict)
      .Run(std::move(script), hit_feature);
}

}  // namespace wsfuzz
