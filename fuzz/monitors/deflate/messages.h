// The demands on compressed messages that no plain run stands for. The sound
// ones are judged as plain messages. Spec/Library/Deflate says the same.

#ifndef WSFUZZ_FUZZ_MONITORS_DEFLATE_MESSAGES_H_
#define WSFUZZ_FUZZ_MONITORS_DEFLATE_MESSAGES_H_

#include <vector>

#include "fuzz/monitors/library/case.h"

namespace wsfuzz::deflate {

// Which turns the plain demands bind: those before a message that is not sound.
class JudgedPart {
 public:
  JudgedPart(const library::Turns& run, RequirementLevel level);

  bool Has(const library::Turn& turn) const {
    return turn.end.offset <= received_ && turn.written <= sent_;
  }

 private:
  size_t received_ = kNever;
  size_t sent_ = kNever;
};

// A client may turn down what was agreed (RFC 7692, 5.1).
bool IsTurnedDown(const library::Turns& run);

// Adds what is wrong with the first unsound message of each direction.
void JudgeUnsound(const Profile& profile, const library::Turns& run,
                  std::vector<library::Finding>& findings, Verdict& evidence);

// Counts the properties that a clean turn has put to the test.
void CountDeflateEvidence(const library::Case& now, Verdict& verdict);

}  // namespace wsfuzz::deflate

#endif  // WSFUZZ_FUZZ_MONITORS_DEFLATE_MESSAGES_H_
