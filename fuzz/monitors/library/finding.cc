#include "fuzz/monitors/library/finding.h"

#include <algorithm>

namespace wsfuzz::library {

bool Finding::HasAlias(const Finding& other) const {
  return std::any_of(aliases.begin(), aliases.end(), [&](const Alias& alias) {
    return alias.signature == other.Signature();
  });
}

void Finding::AddAlias(Alias::Kind kind, std::string signature) {
  aliases.push_back({kind, std::move(signature)});
}

void Finding::Rename(const Clause& cause, const Profile& profile,
                     std::initializer_list<Alias::Kind> kinds) {
  for (const Alias::Kind kind : kinds) AddAlias(kind, Signature());
  id = cause.id;
  clause = cause.text;
  level = LevelOf(cause.grade, profile);
}

bool HasSignature(std::span<const Finding> findings, const Finding& finding) {
  return std::any_of(findings.begin(), findings.end(), [&](const Finding& of) {
    return of.id == finding.id && of.clause == finding.clause;
  });
}

RequirementLevel LevelOf(Grade grade, const Profile& profile) {
  const bool is_must = grade == Grade::kMust ||
                       (grade == Grade::kMustIfAppAnswersPings &&
                        !profile.Has(Capability::kAnswersPings)) ||
                       (grade == Grade::kMustIfAppAnswersClose &&
                        !profile.Has(Capability::kAnswersClose));
  return is_must ? RequirementLevel::kMust : RequirementLevel::kStrict;
}

}  // namespace wsfuzz::library
