#include "fuzz/monitors/handshake/judge.h"

#include <algorithm>

#include "fuzz/monitors/handshake/demands.h"

namespace wsfuzz {

OpeningCase OpeningCase::Of(const Profile& profile, const Settings& settings,
                            const Opening& opening) {
  return {.role = settings.role,
          .application = opening.application,
          .received = opening.received,
          .before = opening.Before(),
          .after = opening.After(),
          .is_exact = profile.is_exact,
          .is_admitted = opening.is_admitted,
          .compresses =
              settings.handshake->deflate && profile.Has(Capability::kDeflate),
          .reports_subprotocol = profile.Has(Capability::kTakesStrings),
          .head_limit = profile.is_exact ? settings.handshake->limit
                                         : profile.head_limit};
}

OpeningVerdict JudgeOpening(const OpeningCase& played) {
  OpeningVerdict verdict;
  if (played.role == Role::kServer) {
    handshake::JudgeServer(played, verdict);
  } else {
    handshake::JudgeClient(played, verdict);
  }
  std::stable_sort(
      verdict.findings.begin(), verdict.findings.end(),
      [](const Violation& a, const Violation& b) { return a.level < b.level; });
  return verdict;
}

void NameFinding(const library::Clause& clause, bool is_exact, bool must_binds,
                 library::Finding& finding) {
  finding.id = clause.id;
  finding.clause = clause.text;
  const bool is_must = clause.grade == Grade::kMust;
  finding.level = is_exact                ? RequirementLevel::kExact
                  : is_must && must_binds ? RequirementLevel::kMust
                                          : RequirementLevel::kStrict;
  // A signature has one level, so that a lesser finding never hides a MUST.
  if (is_must && finding.level == RequirementLevel::kStrict) {
    finding.clause += library::kStrictOnly;
  }
}

}  // namespace wsfuzz
