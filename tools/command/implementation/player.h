// The command's end of the player: a child process that holds the code under
// test, and is started again whenever that ends it.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_PLAYER_H_
#define WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_PLAYER_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"
#include "fuzz/ipc/result.h"
#include "fuzz/scenario/scenario.h"
#include "tools/command/implementation/crash_signature.h"
#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

// Time spent computing or blocked, after which a small scenario is a hang.
inline constexpr absl::Duration kHangTime = absl::Seconds(10);
// All hangs have one signature, so only the first need be waited out.
inline constexpr absl::Duration kKnownHangTime = absl::Milliseconds(200);

struct Examination {
  // The finding. It is a waived one only if that ended the player.
  std::optional<CrashSignature> crash;
  Result result;       // Empty if the player died.
  std::string report;  // What it printed then, for RequestKind::kEverything.

  bool has_ended_player() const { return crash && result.violations.empty(); }
  // Each separate fault, the waived ones last. Only another library can show
  // several: an exact endpoint's violations all stem from one.
  std::vector<CrashSignature> Faults() const;
  std::optional<CrashSignature> Find(std::string_view signature) const;
  // The variant of the scenario that showed that fault, if it did not itself.
  std::optional<Scenario> VariantFor(std::string_view signature) const;
};

// Use each from one thread.
class Player {
 public:
  explicit Player(Programs programs, absl::Duration hang_time = kHangTime);
  Player(Player&&) noexcept;
  ~Player();

  // A new player of the same programs. If `earlier` has any, it plays those
  // before each scenario, in a fresh process each time.
  Player After(std::vector<Scenario> earlier) const;
  // The next scenario meets no state that the last ones have left.
  void Restart();

  // An error is a failure of the tool, never of the code under test. It is
  // kUnimplemented if that code lacks what the scenario's target needs, and
  // kFailedPrecondition if its adapter broke the interface, or if a running
  // program cannot be reached.
  // `hang_time` can only shorten the player's own.
  absl::StatusOr<Examination> Examine(
      const Scenario& scenario, RequestKind kind,
      absl::Duration hang_time = absl::InfiniteDuration());

  // Whether it plays on a running program.
  bool is_relayed() const { return programs_.relay != nullptr; }

  // Its `name` and its two lists of what it lacks.
  absl::StatusOr<Result> Abilities();

 private:
  class Process;

  absl::StatusOr<Examination> Play(const Scenario& scenario, RequestKind kind,
                                   absl::Duration hang_time);
  absl::StatusOr<Examination> DiagnoseDeath(Process& dead, RequestKind kind);
  // The report of `dead` again, with the names of functions. It may be empty.
  absl::StatusOr<std::string> SymbolizedReport(const Process& dead) const;

  Programs programs_;
  absl::Duration hang_time_;
  std::vector<Scenario> earlier_;
  std::unique_ptr<Process> process_;
  // With the waivers, which the player cannot apply to what ends it.
  Result abilities_;
  // Symbolizing a stack takes far longer than crashing, so it is done once.
  std::map<std::string, CrashSignature> crash_by_fingerprint_;
};

// The targets named, or else all that the implementation serves. Naming one
// that it does not serve is an error.
absl::StatusOr<std::vector<Target>> ServedTargets(
    const std::vector<Target>& named, const Result& abilities);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPLEMENTATION_PLAYER_H_
