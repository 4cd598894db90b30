// What the monitors have to say about one run.

#ifndef WSFUZZ_FUZZ_MONITORS_VERDICT_H_
#define WSFUZZ_FUZZ_MONITORS_VERDICT_H_

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "fuzz/catalogue.h"
#include "fuzz/endpoints/trace.h"

namespace wsfuzz {

// What an objection holds against an endpoint.
enum class Ground : uint8_t {
  kExact,   // It promised to follow docs/behaviour.md to the byte.
  kMust,    // A MUST of RFC 6455.
  kStrict,  // Only the catalogue's strict reading.
};

// "exact", "must", "strict".
std::string_view Name(Ground ground);

struct Objection {
  Id id = Id::kDiff;
  Moment at;
  // Which way the property was broken. It holds nothing of the input, since it
  // tells one bug from another.
  std::string clause;
  std::string expected;
  std::string observed;
  Ground ground = Ground::kExact;

  // A finding's identity, such as "F-07 wrongly accepted".
  std::string Signature() const;
  // In one line; in several, with the property and its section.
  std::string Detail() const;
  std::string Explanation() const;
};

// Whether `a` is the finding where both object at one moment. Receiving rules
// rank in the order in which they are judged.
bool Outranks(Id a, Id b);

class Verdict {
 public:
  using Counts = std::array<uint64_t, kPropertyCount>;

  void CountExercised(Id id) { ++exercised_[static_cast<size_t>(id)]; }
  // Keeps the objections at the earliest moment, one for each property.
  void Add(Objection objection);
  // For an objection that follows from no other. Keeps one for each signature:
  // the MUSTs first, then by moment.
  void AddIndependent(Objection objection);
  // Takes out and returns those that `is_excused`. An exact endpoint's all tell
  // of one fault, and so go or stay with the first.
  std::vector<Objection> SetAside(
      const std::function<bool(const Objection&)>& is_excused);

  // The first is the finding.
  const std::vector<Objection>& objections() const { return objections_; }
  bool clean() const { return objections_.empty(); }
  // How often each property's condition arose.
  const Counts& exercised() const { return exercised_; }

 private:
  std::vector<Objection> objections_;
  Counts exercised_{};
};

// One property's view of a verdict.
class Judge {
 public:
  Judge(Id id, const Trace& trace, Verdict& verdict)
      : id_(id), trace_(trace), verdict_(verdict) {}

  Id id() const { return id_; }

  // The property's condition arose once more.
  void Arose() { verdict_.CountExercised(id_); }

  // Unless told otherwise, what was observed is what the trace holds at `at`.
  void Object(Moment at, std::string_view clause, std::string_view expected,
              std::string_view observed = {});

 private:
  Id id_;
  const Trace& trace_;
  Verdict& verdict_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_VERDICT_H_
