#include "fuzz/monitors/verdict.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

// Of violations at one moment, the one whose property comes first here is the
// finding. The narrower a property's condition, the more its name tells.
constexpr std::array kPrecedence = {
    // The opening handshake.
    Id::kH13, Id::kH05, Id::kH12, Id::kH10, Id::kH01, Id::kH03, Id::kH02,
    Id::kH06, Id::kH07, Id::kH08, Id::kH04, Id::kH09, Id::kH11,
    // Compression.
    Id::kD01, Id::kD02, Id::kD03, Id::kD04, Id::kD13, Id::kD10, Id::kD09,
    Id::kD11, Id::kD06, Id::kD12, Id::kD07, Id::kD08, Id::kD05,
    // The receiving rules, in the order in which they are judged.
    Id::kF07, Id::kF08, Id::kC03, Id::kF03, Id::kF04, Id::kM02, Id::kX02,
    Id::kC02, Id::kX03, Id::kF10, Id::kF09, Id::kX04, Id::kM07, Id::kM08,
    // The probe and the kernels.
    Id::kX08, Id::kB01, Id::kB02, Id::kB03,
    // One sent frame.
    Id::kM03, Id::kX01, Id::kM06, Id::kX05, Id::kS03,
    // The way a connection ends.
    Id::kS01, Id::kS04, Id::kM05, Id::kS02, Id::kS05, Id::kX07,
    // Control frames, then messages.
    Id::kC05, Id::kC04, Id::kC06, Id::kC01, Id::kF06, Id::kF05, Id::kF01,
    Id::kF02, Id::kM01,
    // A pair.
    Id::kS06, Id::kF11,
    // Resources.
    Id::kR04, Id::kR02, Id::kR01, Id::kR03,
    // The catch-alls.
    Id::kM04, Id::kX06, Id::kC07, Id::kDiff};

constexpr size_t Rank(Id id) {
  return static_cast<size_t>(
      std::find(kPrecedence.begin(), kPrecedence.end(), id) -
      kPrecedence.begin());
}

constexpr bool IsRanked(Id id) { return Rank(id) < kPrecedence.size(); }
static_assert(Forgotten<FirstPropertyWithout(IsRanked)>::kNone);

}  // namespace

bool Outranks(Id a, Id b) { return Rank(a) < Rank(b); }

std::string Violation::Signature() const { return Cat(Name(id), " ", clause); }

std::string Violation::Detail() const {
  return Cat(clause, " at ", Describe(at), ": expected ", expected,
             "; observed ", observed);
}

std::string Violation::Explanation() const {
  constexpr std::string_view kLevels[] = {
      "", "  breaks:   a MUST of the RFC\n",
      "  breaks:   only the strict reading\n"};
  std::set<std::string> consequences;
  for (const auto& [kind, signature] : aliases) {
    if (kind == Alias::Kind::kConsequence) consequences.insert(signature);
  }
  std::string also;
  for (const std::string& signature : consequences) {
    also += Cat("  with it:  ", signature, "\n");
  }
  const Property& property = PropertyOf(id);
  return Cat(property.id, " ", property.name,
             property.section.empty()
                 ? ""
                 : Cat(" (RFC ", property.rfc, ", ", property.section, ")"),
             ": ", clause, " at ", Describe(at), "\n  expected: ", expected,
             "\n  observed: ", observed, "\n",
             kLevels[static_cast<size_t>(level)], also);
}

void CountObscured(std::span<const Alias> aliases, Verdict::Counts& counts) {
  for (const auto& [kind, signature] : aliases) {
    if (kind != Alias::Kind::kConsequence) continue;
    ++counts[static_cast<size_t>(
        *FindId(signature.substr(0, signature.find(' '))))];
  }
}

void Verdict::Add(Violation violation) {
  if (!clean() && violation.at > violations_[0].at) return;
  if (!clean() && violation.at < violations_[0].at) violations_.clear();
  const auto place = std::find_if(violations_.begin(), violations_.end(),
                                  [&](const Violation& other) {
                                    return Rank(other.id) >= Rank(violation.id);
                                  });
  if (place == violations_.end() || place->id != violation.id) {
    violations_.insert(place, std::move(violation));
  }
}

void Verdict::AddIndependent(Violation violation) {
  const auto key = [](const Violation& of) {
    return std::tuple(of.level, of.at, Rank(of.id));
  };
  auto place = violations_.begin();
  for (auto other = place; other != violations_.end(); ++other) {
    if (other->id == violation.id && other->clause == violation.clause) {
      other->aliases.insert(other->aliases.end(), violation.aliases.begin(),
                            violation.aliases.end());
      return;
    }
    if (key(*other) <= key(violation)) place = other + 1;
  }
  violations_.insert(place, std::move(violation));
}

std::vector<Violation> Verdict::SetAside(
    const std::function<bool(const Violation&)>& is_excused) {
  std::vector<Violation> excused;
  if (!clean() && violations_[0].level == RequirementLevel::kExact) {
    if (is_excused(violations_[0])) excused.swap(violations_);
    return excused;
  }
  for (Violation& violation : std::exchange(violations_, {})) {
    (is_excused(violation) ? excused : violations_)
        .push_back(std::move(violation));
  }
  return excused;
}

void Judge::Report(Moment at, std::string_view clause,
                   std::string_view expected, std::string_view observed) {
  verdict_.Add({id_, at, Cat(clause), Cat(expected),
                observed.empty() ? Describe(trace_, at) : Cat(observed)});
}

}  // namespace wsfuzz
