#include "fuzz/monitors/verdict.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "fuzz/scenario/strings.h"

namespace wsfuzz {
namespace {

// Of objections at one moment, the one whose property comes first here is the
// finding. The narrower a property's condition, the more its name tells.
constexpr std::array<Id, kPropertyCount + 1> kPrecedence = {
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
    // The catch-alls.
    Id::kM04, Id::kX06, Id::kC07, Id::kDiff};

constexpr size_t Rank(Id id) {
  return static_cast<size_t>(
      std::find(kPrecedence.begin(), kPrecedence.end(), id) -
      kPrecedence.begin());
}

constexpr bool RanksEveryProperty() {
  for (size_t i = 0; i < kPrecedence.size(); ++i) {
    if (Rank(static_cast<Id>(i)) == kPrecedence.size()) return false;
  }
  return true;
}
static_assert(RanksEveryProperty());

}  // namespace

bool Outranks(Id a, Id b) { return Rank(a) < Rank(b); }

std::string_view Name(Ground ground) {
  constexpr std::string_view kNames[] = {"exact", "must", "strict"};
  return kNames[static_cast<size_t>(ground)];
}

std::string Objection::Signature() const { return Cat(Name(id), " ", clause); }

std::string Objection::Detail() const {
  return Cat(clause, " at ", Describe(at), ": expected ", expected,
             "; observed ", observed);
}

std::string Objection::Explanation() const {
  constexpr std::string_view kGrounds[] = {
      "", "  breaks:   a MUST of the RFC\n",
      "  breaks:   only the strict reading\n"};
  const Property& property = PropertyOf(id);
  return Cat(
      property.id, " ", property.name,
      property.section.empty() ? ""
                               : Cat(" (RFC 6455, ", property.section, ")"),
      ": ", clause, " at ", Describe(at), "\n  expected: ", expected,
      "\n  observed: ", observed, "\n", kGrounds[static_cast<size_t>(ground)]);
}

void Verdict::Add(Objection objection) {
  if (!clean() && objection.at > objections_[0].at) return;
  if (!clean() && objection.at < objections_[0].at) objections_.clear();
  const auto place = std::find_if(objections_.begin(), objections_.end(),
                                  [&](const Objection& other) {
                                    return Rank(other.id) >= Rank(objection.id);
                                  });
  if (place == objections_.end() || place->id != objection.id) {
    objections_.insert(place, std::move(objection));
  }
}

void Verdict::AddIndependent(Objection objection) {
  const auto key = [](const Objection& of) {
    return std::tuple(of.ground, of.at, Rank(of.id));
  };
  auto place = objections_.begin();
  for (auto other = place; other != objections_.end(); ++other) {
    if (other->id == objection.id && other->clause == objection.clause) return;
    if (key(*other) <= key(objection)) place = other + 1;
  }
  objections_.insert(place, std::move(objection));
}

std::vector<Objection> Verdict::SetAside(
    const std::function<bool(const Objection&)>& is_excused) {
  std::vector<Objection> excused;
  if (!clean() && objections_[0].ground == Ground::kExact) {
    if (is_excused(objections_[0])) excused.swap(objections_);
    return excused;
  }
  for (Objection& objection : std::exchange(objections_, {})) {
    (is_excused(objection) ? excused : objections_)
        .push_back(std::move(objection));
  }
  return excused;
}

void Judge::Object(Moment at, std::string_view clause,
                   std::string_view expected, std::string_view observed) {
  verdict_.Add({id_, at, Cat(clause), Cat(expected),
                observed.empty() ? Describe(trace_, at) : Cat(observed)});
}

}  // namespace wsfuzz
