// What the monitors have to say about one run.

#ifndef WSFUZZ_FUZZ_MONITORS_VERDICT_H_
#define WSFUZZ_FUZZ_MONITORS_VERDICT_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/protocol/catalogue.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

// How binding the requirement is that a violation breaks.
enum class RequirementLevel : uint8_t {
  kExact,   // It promised to follow docs/behaviour.md to the byte.
  kMust,    // A MUST of RFC 6455.
  kStrict,  // Only the catalogue's strict reading.
};

inline constexpr std::string_view kLevelNames[] = {"exact", "must", "strict"};

constexpr std::string_view Name(RequirementLevel level) {
  return kLevelNames[static_cast<size_t>(level)];
}

// Another signature that the evidence for a violation fits.
struct Alias {
  enum class Kind : uint8_t {
    kFormer,       // The first release gave it. Its waivers still apply.
    kConsequence,  // That property was broken too, because of this fault.
    kEcho,         // It only seemed so, as the stream was read differently.
  };

  Kind kind = Kind::kFormer;
  std::string signature;
};

struct Violation {
  Id id = Id::kDiff;
  Moment at;
  // Which way the property was broken. It holds nothing of the input, since it
  // tells one bug from another.
  std::string clause;
  std::string expected;
  std::string observed;
  RequirementLevel level = RequirementLevel::kExact;
  // Only a library's violations have these two.
  std::vector<Alias> aliases;
  // The run that shows it, if that is a variant of the scenario's own.
  std::shared_ptr<const Side> variant;

  // A finding's identity, such as "F-07 wrongly accepted".
  std::string Signature() const;
  // In one line; in several, with the property and its section.
  std::string Detail() const;
  std::string Explanation() const;
};

// Whether `a` is the finding where both are violated at one moment. Receiving
// rules rank in the order in which they are judged.
bool Outranks(Id a, Id b);

class Verdict {
 public:
  using Counts = std::array<uint64_t, kPropertyCount>;

  void CountExercised(Id id, size_t times = 1) {
    exercised_[static_cast<size_t>(id)] += times;
  }
  // Keeps the violations at the earliest moment, one for each property.
  void Add(Violation violation);
  // For a violation that follows from no other. Keeps one for each signature:
  // the MUSTs first, then by moment.
  void AddIndependent(Violation violation);
  // Takes out and returns those that `is_excused`. An exact endpoint's
  // violations all stem from one fault, so the first decides for all.
  std::vector<Violation> SetAside(
      const std::function<bool(const Violation&)>& is_excused);

  // The first is the finding.
  const std::vector<Violation>& violations() const { return violations_; }
  bool clean() const { return violations_.empty(); }
  // How often each property's condition arose.
  const Counts& exercised() const { return exercised_; }

 private:
  std::vector<Violation> violations_;
  Counts exercised_{};
};

// Counts the properties that a violation's consequences break. They have no
// finding of their own, and still have not held.
void CountObscured(std::span<const Alias> aliases, Verdict::Counts& counts);

// One property's view of a verdict.
class Judge {
 public:
  Judge(Id id, const Trace& trace, Verdict& verdict)
      : id_(id), trace_(trace), verdict_(verdict) {}

  Id id() const { return id_; }

  // The property's condition arose once more.
  void Exercised() { verdict_.CountExercised(id_); }

  // Unless told otherwise, what was observed is what the trace holds at `at`.
  void Report(Moment at, std::string_view clause, std::string_view expected,
              std::string_view observed = {});

 private:
  Id id_;
  const Trace& trace_;
  Verdict& verdict_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_VERDICT_H_
