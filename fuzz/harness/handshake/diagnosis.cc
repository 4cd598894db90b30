#include "fuzz/harness/handshake/diagnosis.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/harness/handshake/respellings.h"

namespace wsfuzz::handshake {
namespace {

using library::Finding;
using library::kClause;
using library::Symptom;

// From this size on, the size itself may be the cause.
constexpr size_t kLongHead = 1024;

std::string_view WithoutLevel(std::string_view clause) {
  return clause.substr(0, clause.find(library::kStrictOnly));
}

// Each change after which the symptom still shows is kept, and is then ruled
// out as the cause.
class OpeningDiagnosis {
 public:
  OpeningDiagnosis(const Executor& executor, Trial trial, Finding symptom)
      : executor_(executor),
        role_(trial.script().settings.role),
        trial_(std::move(trial)),
        finding_(std::move(symptom)) {}

  Finding Run() && {
    const bool needs_cuts =
        !TryWith([](Handshake& of) { of.piece = of.tail = 0; });
    const bool needs_frames = !TryWith([](Handshake&) {}, /*is_alone=*/true);
    // Dropping many edits one by one would cost more than it tells.
    constexpr size_t kMostTries = 24;
    const size_t count = trial_.handshake().edits.size();
    for (size_t i = std::min(count, kMostTries); i-- > 0;) {
      TryWith([&](Handshake& of) {
        of.edits.erase(of.edits.begin() + static_cast<ptrdiff_t>(i));
      });
    }
    // A refusal for another cause may lack what the due one has.
    const bool is_other_refusal =
        role_ == Role::kServer && !trial_.opening().After().opened &&
        (needs_cuts || needs_frames || finding_.id == Id::kH03);
    if (finding_.symptom == Symptom::kAccepted) {
      NameCauseOfAcceptance();
    } else if (finding_.symptom != Symptom::kRefused && !is_other_refusal) {
      return std::move(finding_);
    } else if (needs_cuts) {
      Rename(kClause<Id::kH11, "depends on the cuts">, "in one read");
    } else if (needs_frames) {
      Rename(kClause<Id::kH11, "depends on the frames behind the head">,
             "with no frame in its read");
    } else {
      NameCauseOfRefusal();
    }
    return std::move(finding_);
  }

 private:
  // Any flaw that is accepted will do, so that one is left alone.
  bool IsSame(const Finding& other) const {
    return finding_.symptom == Symptom::kAccepted
               ? other.symptom == Symptom::kAccepted &&
                     other.level <= finding_.level
               : other.id == finding_.id && other.level <= finding_.level &&
                     WithoutLevel(other.clause) ==
                         WithoutLevel(finding_.clause);
  }

  // Returns whether the symptom shows with that change too.
  template <typename Change>
  bool TryWith(Change change, bool is_alone = false) {
    const Script& script = trial_.script();
    Handshake changed = trial_.handshake();
    change(changed);
    if (changed == trial_.handshake() &&
        (!is_alone || (script.wire.empty() && script.calls.empty()))) {
      return true;
    }
    Trial trial(executor_, WithHandshake(script, std::move(changed), is_alone));
    const std::vector<Finding>& findings = trial.verdict.findings;
    const auto same =
        std::find_if(findings.begin(), findings.end(),
                     [&](const Finding& of) { return IsSame(of); });
    // A variant that was not judged shows no change to be the cause.
    if (same == findings.end()) return !trial.is_conclusive();
    finding_ = *same;
    finding_.variant = trial.run;
    trial_ = std::move(trial);
    return true;
  }

  bool HasProtocol() const {
    const Opening& opening = trial_.opening();
    return role_ == Role::kServer
               ? !opening.application.subprotocols.empty()
               : http::Head(opening.Before().written).Has(http::kProtocol);
  }

  // With its placeholders.
  http::Head HeadOf(const Handshake& handshake) const {
    std::string text;
    for (const std::string& line : LinesOf(handshake, role_, HasProtocol())) {
      text += line + "\r\n";
    }
    http::Head head(text + "\r\n");
    head.rest = {};
    return head;
  }

  bool TryRespelled(void (*change)(http::Head&, const http::Head&)) {
    http::Head head = HeadOf(trial_.handshake());
    const auto lines_of = [](const http::Head& of) {
      std::vector<std::string> lines = {of.start};
      for (const auto& [name, text] : of.fields) {
        lines.push_back(Cat(name, ":", text));
      }
      return lines;
    };
    const std::vector<std::string> before = lines_of(head);
    change(head, HeadOf({}));
    if (!head.is_lax && lines_of(head) == before) return true;
    return TryWith([&](Handshake& of) {
      SetLines(of, role_, HasProtocol(), lines_of(head));
    });
  }

  void NameCauseOfAcceptance() {
    // Written out plainly, a lax head may be accepted just the same.
    const http::Head head(trial_.opening().received);
    if (head.is_malformed) return;
    if (head.is_lax) TryRespelled([](http::Head&, const http::Head&) {});
    if (head.size < kLongHead || finding_.id == Id::kH12 ||
        http::Head(trial_.opening().received).is_lax) {
      return;
    }
    const auto drop_padding = [](http::Head& of, const http::Head& /*usual*/) {
      std::erase_if(of.fields, [](const http::Field& field) {
        return http::StartsWithName(field.name, "X-");
      });
    };
    if (TryRespelled(drop_padding)) return;
    finding_.AddAlias(Alias::Kind::kConsequence, finding_.Signature());
    Rename(kClause<Id::kH12, "head cut short">, {});
    finding_.expected += ", which it sees in a shorter head";
  }

  void NameCauseOfRefusal() {
    if (executor_.profile().is_exact &&
        !TryWith([](Handshake& of) { of.limit = UINT64_MAX; })) {
      return Rename(kClause<Id::kH12, "head within the limit refused">,
                    "under a higher limit");
    }
    const auto shorten = [](http::Head& of, const http::Head& /*usual*/) {
      for (http::Field& field : of.fields) {
        if (field.text.size() > kLongHead / 16 &&
            http::StartsWithName(field.name, "X-")) {
          field.text = " a";
        }
      }
    };
    const http::Head head(trial_.opening().received);
    if (head.size >= kLongHead && !TryRespelled(shorten)) {
      return Rename(kClause<Id::kH12, "head within the limit refused">,
                    "with shorter fields");
    }
    for (const auto& [refusal, passes, undo] : RespellingsFor(role_)) {
      if (TryRespelled(undo)) continue;
      const bool is_of_deflate =
          refusal.id == Id::kH08 &&
          !deflate::ElementsOf(http::Head(trial_.opening().received)).empty();
      return Rename(is_of_deflate ? RefusalOfDeflate() : refusal, passes);
    }
    if (!TryWith([](Handshake& of) { of.deflate.reset(); })) {
      Rename(RefusalOfDeflate(), "without permessage-deflate");
    }
  }

  library::Clause RefusalOfDeflate() const {
    return role_ == Role::kServer ? kClause<Id::kD01, "refused over an offer">
                                  : kClause<Id::kD03, "valid answer refused">;
  }

  // A client must wait for the response, so a server need not expect frames.
  void Rename(const library::Clause& cause, std::string_view passes) {
    NameFinding(cause, executor_.profile().is_exact,
                /*must_binds=*/role_ == Role::kClient, finding_);
    if (!passes.empty()) finding_.expected += Cat(" and passes ", passes);
  }

  const Executor& executor_;
  const Role role_;
  Trial trial_;  // The plainest run so far that shows the symptom.
  Finding finding_;
};

}  // namespace

Finding Diagnose(const Executor& executor, const Trial& trial,
                 const Finding& symptom) {
  return OpeningDiagnosis(executor, trial, symptom).Run();
}

}  // namespace wsfuzz::handshake
