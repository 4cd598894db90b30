// A violation by a library, with what the search for its cause starts from.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_FINDING_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_FINDING_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "fuzz/monitors/library/clause.h"
#include "fuzz/monitors/verdict.h"
#include "fuzz/trace/profile.h"

namespace wsfuzz::library {

enum class Symptom : uint8_t {
  // After these, the library and the RFC no longer read the run alike.
  kAccepted,      // It let an invalid frame by.
  kRefused,       // It ended the connection over valid input.
  kMisdelivered,  // A message was lost, changed or added.
  kDiverged,      // In any other way.
  // The run is judged on after these.
  kWrongCode,
  kLapse,
};

// Ends the clause of a MUST that is broken where no MUST binds the library, as
// after the peer's Close.
inline constexpr std::string_view kStrictOnly = " (strict only)";

struct Finding : Violation {
  Symptom symptom = Symptom::kLapse;
  Moment turn;  // The end of the read or call that showed it.
  bool is_while_closing = false;
  // Where the peer's frame starts that it is about, if there is one.
  std::optional<size_t> frame_start;

  bool diverges() const { return symptom <= Symptom::kDiverged; }

  bool HasAlias(const Finding& other) const;
  void AddAlias(Alias::Kind kind, std::string signature);
  // Gives it the name of its cause. The name so far becomes an alias of each of
  // these kinds.
  void Rename(const Clause& cause, const Profile& profile,
              std::initializer_list<Alias::Kind> kinds = {
                  Alias::Kind::kFormer});
};

bool HasSignature(std::span<const Finding> findings, const Finding& finding);

RequirementLevel LevelOf(Grade grade, const Profile& profile);

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_FINDING_H_
