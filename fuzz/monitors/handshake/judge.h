// The judge of an opening handshake. For a library, it finds nothing at a level
// just when the handshake is allowed at that level in Lean. An exact endpoint
// has no freedom, and must open just when docs/behaviour.md says so.

#ifndef WSFUZZ_FUZZ_MONITORS_HANDSHAKE_JUDGE_H_
#define WSFUZZ_FUZZ_MONITORS_HANDSHAKE_JUDGE_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/monitors/library/finding.h"
#include "fuzz/trace/opening.h"

namespace wsfuzz {

constexpr bool IsOfHandshake(Id id) { return id >= Id::kH01 && id <= Id::kH13; }
constexpr bool IsOfDeflate(Id id) { return id >= Id::kD01 && id <= Id::kD13; }
constexpr bool NeedsHandshake(Id id) {
  return IsOfHandshake(id) || IsOfDeflate(id);
}

// All that the judge knows of one handshake.
struct OpeningCase {
  // It points into `opening`.
  static OpeningCase Of(const Profile& profile, const Settings& settings,
                        const Opening& opening);

  Role role = Role::kServer;
  Application application;
  std::string_view received;
  Observation before;
  Observation after;
  bool is_exact = false;
  bool is_admitted = true;
  bool compresses = false;  // Its application has turned that on.
  bool reports_subprotocol = true;
  std::optional<uint64_t> head_limit;
  // The versions besides 13 that its refusals advertise.
  std::vector<std::string> versions;
};

struct OpeningVerdict {
  // The MUSTs come first. An acceptance is listed once for each flaw.
  std::vector<library::Finding> findings;
  std::vector<Id> exercised;
  // The clauses of the flaws in the peer's head.
  std::vector<std::string_view> flaws;
  // It opened on a valid head, and so must read what follows as frames: plain
  // ones, unless compression is agreed.
  bool frames_follow = false;
  std::optional<deflate::Parameters> compression;
};

OpeningVerdict JudgeOpening(const OpeningCase& played);

// Gives a finding this name, at its level. Where no MUST binds, it is strict.
void NameFinding(const library::Clause& clause, bool is_exact, bool must_binds,
                 library::Finding& finding);

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_MONITORS_HANDSHAKE_JUDGE_H_
