#include "fuzz/harness/deflate/examiner.h"

#include "fuzz/base/strings.h"
#include "fuzz/executors/meter.h"
#include "fuzz/harness/deflate/diagnosis.h"
#include "fuzz/monitors/deflate/messages.h"
#include "fuzz/monitors/deflate/negotiation.h"
#include "fuzz/monitors/reference_parse.h"
#include "fuzz/monitors/variants.h"
#include "fuzz/scenario/bulk.h"
#include "fuzz/trace/difference.h"

namespace wsfuzz::deflate {
namespace {

using library::Finding;
using library::kClause;

Finding Named(const library::Clause& clause, const Profile& profile, Moment at,
              std::string expected, std::string observed) {
  Finding finding{{.at = at,
                   .expected = std::move(expected),
                   .observed = std::move(observed)}};
  NameFinding(clause, profile.is_exact, /*must_binds=*/true, finding);
  return finding;
}

class FramesExaminer {
 public:
  FramesExaminer(const Executor& executor, const handshake::Trial& own,
                 Verdict& verdict)
      : executor_(executor),
        profile_(executor.profile()),
        own_(own),
        verdict_(verdict) {}

  std::vector<Finding> Run(FeatureSink hit_feature) && {
    const auto& [script, trace] = *own_.run;
    if (!Judge(own_) || !trace.compression || script.wire.empty()) {
      return std::move(causes_);
    }
    const library::PlacedFrames frames(
        script.wire, script.settings.role, script.settings.limit,
        WindowOf(Peer(script.settings.role), trace));
    if (hit_feature) CoverCompression(frames, hit_feature);
    if (const library::CompressedMessage* message = frames.unsound()) {
      JudgeMemory(*message);
      if (profile_.is_exact) JudgeExactLimit(*message);
    }
    if (!(hit_feature && IsHeavy(script))) JudgeRecuts();
    return std::move(causes_);
  }

 private:
  // Returns whether the library and the RFC still read the run alike.
  bool Judge(const handshake::Trial& trial) {
    bool has_diverged = false;
    for (const Finding& symptom : SymptomsOf(executor_, trial, verdict_)) {
      has_diverged |= symptom.diverges();
      if (HasSignature(symptoms_, symptom)) continue;
      symptoms_.push_back(symptom);
      for (Finding& cause : deflate::Diagnose(executor_, trial, symptom)) {
        if (!cause.variant && &trial != &own_) cause.variant = trial.run;
        causes_.push_back(std::move(cause));
      }
    }
    return !has_diverged;
  }

  // D-05. Only an exact endpoint must do the very same under other cuts.
  void JudgeRecuts() {
    const Script& script = own_.script();
    const std::vector<Recut> recuts =
        RecutsOf(script, ParseRun({script.settings}, {}), /*many=*/false);
    if (recuts.empty()) return;
    const Meter::Hush hush;
    Script other = script;
    other.reads = recuts.back().reads;
    const handshake::Trial trial(executor_, std::move(other));
    if (!trial.verdict.frames_follow || !trial.verdict.findings.empty() ||
        !Judge(trial) || !profile_.is_exact) {
      return;
    }
    const Trace& own = own_.run->trace;
    if (const auto difference = FirstDifference(trial.run->trace, own)) {
      causes_.push_back(Named(kClause<Id::kD05, "depends on the cuts">,
                              profile_, difference->at,
                              Describe(own, difference->at),
                              Cat(Describe(trial.run->trace, difference->at),
                                  ", ", recuts.back().how)));
    }
  }

  // D-10. An exact endpoint is not free to bound the compressed size.
  void JudgeExactLimit(const library::CompressedMessage& message) {
    const Trace& trace = own_.run->trace;
    const Record* failure = trace.First(Event::kFail);
    if (!message.is_finished || message.inflation.trouble != Trouble::kNone ||
        !failure || failure->code != 1009 ||
        failure->at.offset <= message.first->start ||
        failure->at.offset > message.last->end) {
      return;
    }
    causes_.push_back(Named(kClause<Id::kD10, "wrongly refused">, profile_,
                            failure->at,
                            Cat("a message, as it inflates to only ",
                                message.inflation.size, " bytes"),
                            Describe(trace, *failure)));
  }

  // D-10. A codec's own state, and a few times the limit, are lawful.
  void JudgeMemory(const library::CompressedMessage& message) {
    constexpr uint64_t kAllowance = 1 << 20;
    const Script& script = own_.script();
    if (message.inflation.trouble != Trouble::kTooLong ||
        !profile_.Has(Capability::kInProcess) || !Meter::SeesHeap()) {
      return;
    }
    const uint64_t lawful =
        kAllowance +
        8 * (script.settings.limit + script.wire.size() +
             message.inflation.start + own_.run->trace.sent().size());
    const uint64_t size = InflatedSize(message.inflation.blocks);
    if (size < 2 * lawful) return;
    const Meter meter;
    executor_.Play(script, script.reads);
    if (const uint64_t heap = meter.cost().heap;
        heap > std::max(lawful, size / 2)) {
      causes_.push_back(Named(
          kClause<Id::kD10, "memory grows with the bomb">, profile_,
          {message.first->start + 1},
          Cat("no more inflating once the limit of ", script.settings.limit,
              " is passed, long before ", size, " bytes"),
          Cat(heap, " bytes of heap")));
    }
  }

  const Executor& executor_;
  const Profile& profile_;
  const handshake::Trial& own_;
  Verdict& verdict_;
  std::vector<Finding> symptoms_;
  std::vector<Finding> causes_;
};

// What a client's offer and the answer to it would agree on.
std::optional<Parameters> AgreementIn(const handshake::Trial& trial) {
  const std::string request = trial.opening().After().written;
  return Agreement(http::Head(request), http::Head(trial.opening().received));
}

bool IsTakenUp(const handshake::Trial& trial) {
  const auto& [script, trace] = *trial.run;
  return trial.opening().After().opened &&
         !IsTurnedDown(library::Turns(script, script.reads, trace));
}

}  // namespace

std::vector<Finding> ExamineFrames(const Executor& executor,
                                   const handshake::Trial& own,
                                   Verdict& verdict, FeatureSink hit_feature) {
  return FramesExaminer(executor, own, verdict).Run(hit_feature);
}

std::optional<Finding> ExamineRefusal(const Executor& executor,
                                      const handshake::Trial& own) {
  const Script& script = own.script();
  if (script.settings.role != Role::kClient || !own.is_conclusive()) {
    return std::nullopt;
  }
  std::optional<Parameters> answer = AgreementIn(own);
  if (!answer || !answer->client.no_context_takeover || IsTakenUp(own)) {
    return std::nullopt;
  }
  // The two trials differ in that parameter of the answer, and in nothing else.
  const auto trial_with = [&](bool has_parameter) {
    answer->client.no_context_takeover = has_parameter;
    const std::string line = Cat(http::kExtensions, ": ", WriteAnswer(*answer));
    const Handshake plain{
        .edits = {{HandshakeEdit::Kind::kAdd, Data(AsBytes(line))}},
        .deflate = own.handshake().deflate};
    return handshake::Trial(
        executor, handshake::WithHandshake(script, plain, /*is_alone=*/true));
  };
  const handshake::Trial with = trial_with(true);
  if (!with.is_conclusive() || IsTakenUp(with) || !AgreementIn(with) ||
      !IsTakenUp(trial_with(false))) {
    return std::nullopt;
  }
  Finding finding = Named(
      kClause<Id::kD03, "client_no_context_takeover refused">,
      executor.profile(), {with.opening().head_size()},
      "an opening, as on the same answer without that parameter", "a refusal");
  finding.variant = with.run;
  return finding;
}

}  // namespace wsfuzz::deflate
