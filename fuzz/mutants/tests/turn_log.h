// A library's trace as the Lean definition takes it: a list of acts for each
// read or call. In this form it is easily mutated.

#ifndef WSFUZZ_FUZZ_MUTANTS_TESTS_TURN_LOG_H_
#define WSFUZZ_FUZZ_MUTANTS_TESTS_TURN_LOG_H_

#include <string>
#include <vector>

#include "fuzz/base/random.h"
#include "fuzz/trace/profile.h"
#include "fuzz/trace/trace.h"

namespace wsfuzz {

class TurnLog {
 public:
  // It points into `script`.
  TurnLog(const Script& script, const Trace& trace);

  // Drops, repeats, moves, changes or adds one act.
  void Mutate(Random& random);

  Trace ToTrace() const;
  // The line that asks the oracle for its verdict (docs/oracle.md).
  std::string ToJson(const Profile& profile) const;

 private:
  struct Act {
    Record record;
    Bytes data;
  };
  struct Entry {
    Moment end;
    std::string step;  // In JSON.
    std::vector<Act> acts;
    bool has_stalled = false;
    bool has_allocated = false;
    bool is_blocked = false;
    bool is_from_callback = false;
  };

  Act AnyAct(Random& random) const;

  const Script& script_;
  const std::vector<Trace::Blockage> blockages_;
  std::optional<deflate::Parameters> compression_;
  std::vector<Entry> turns_;
  std::vector<Bytes> payloads_ = {{}, {0x03, 0xe8}};  // Those of the run.
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MUTANTS_TESTS_TURN_LOG_H_
