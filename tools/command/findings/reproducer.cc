#include "tools/command/findings/reproducer.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "fuzz/minimizer/minimize.h"
#include "fuzz/scenario/script.h"
#include "fuzz/scenario/strands.h"
#include "tools/command/findings/failing_run.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

// Each try that hangs costs this much, and while a hang is shrunk many do. The
// result is then confirmed with the full time.
absl::Duration HangTimeWhileShrinking(const CrashSignature& crash) {
  return crash.id == kTimeoutId ? absl::Milliseconds(50) : absl::Seconds(1);
}

std::string NamesOf(const std::vector<Target>& targets) {
  std::string names;
  for (const Target target : targets) {
    names += Cat(names.empty() ? "" : ", ", Name(target));
  }
  return names;
}

}  // namespace

absl::StatusOr<std::optional<Reproducer>> Reproduce(Player& player,
                                                    const ScenarioFile& file) {
  for (const Target target : file.targets()) {
    ASSIGN_OR_RETURN(auto reproducer, Reproduce(player, file, target));
    if (reproducer) return reproducer;
  }
  return std::nullopt;
}

absl::StatusOr<std::optional<Reproducer>> Reproduce(Player& player,
                                                    const ScenarioFile& file,
                                                    Target target) {
  Scenario scenario = file.For(target);
  const absl::StatusOr<Examination> examination =
      player.Examine(scenario, RequestKind::kVerdict);
  // No finding can come from a target that the implementation does not serve.
  if (absl::IsUnimplemented(examination.status())) return std::nullopt;
  RETURN_IF_ERROR(examination.status());
  const std::vector<CrashSignature> faults = examination->Faults();
  if (faults.empty()) return std::nullopt;
  const auto named = std::find_if(
      faults.begin(), faults.end(), [&](const CrashSignature& fault) {
        return file.comments().find(Cat(kSignatureLabel, fault.signature,
                                        "\n")) != std::string::npos;
      });
  return Reproducer{std::move(scenario),
                    named == faults.end() ? faults[0] : *named};
}

absl::Status DoesNotReproduce(const Path& path, const ScenarioFile& file,
                              const Implementation& impl) {
  return InputError(
      Shown(path), ": does not reproduce, read as the ", Name(file.form()),
      " form\n  targets tried: ", NamesOf(file.targets()),
      "\n  build tried:   ", impl.Describe(),
      "\nName what it was found with: --target, --impl, --sanitizer, --arch.");
}

absl::StatusOr<MinimizedReproducer> MinimizeReproducer(
    Player& player, const Reproducer& original, const MinimizeLimits& limits) {
  const std::string& signature = original.crash.signature;
  const absl::Time deadline = absl::Now() + limits.budget;
  absl::Status failure;
  bool is_stopped = false;
  const auto should_stop = [&] {
    is_stopped = is_stopped || !failure.ok() || Interrupted() ||
                 absl::Now() >= deadline ||
                 (limits.is_cancelled && limits.is_cancelled());
    return is_stopped;
  };
  ASSIGN_OR_RETURN(const FailingRun failing, FindFailingRun(player, original));
  uint64_t tries = 0;
  uint64_t smallest_size = WireBytesOf(original.scenario);
  const auto reproduces = [&](const Scenario& scenario) {
    if (limits.shows_progress) {
      ShowProgress(Cat("Minimizing: ", Grouped(smallest_size), " bytes after ",
                       Grouped(tries), " tries of ", signature));
    }
    ++tries;
    const absl::StatusOr<Examination> examination = player.Examine(
        scenario, failing.kind, HangTimeWhileShrinking(original.crash));
    // The minimizer tries the other role, which an adapter may lack or get
    // wrong.
    if (absl::IsUnimplemented(examination.status()) ||
        absl::IsFailedPrecondition(examination.status())) {
      return false;
    }
    failure = examination.status();
    if (!examination.ok()) return false;
    const std::optional<CrashSignature> fault = examination->Find(signature);
    if (!fault || (fault->is_waived && !original.crash.is_waived) ||
        examination->VariantFor(signature)) {
      return false;
    }
    smallest_size = WireBytesOf(scenario);
    return true;
  };
  const Scenario smallest = Minimize(failing.scenario, reproduces, should_stop);
  if (limits.shows_progress) ClearProgress();
  RETURN_IF_ERROR(failure);
  // The tries may have left state behind that the result must not rely on.
  player.Restart();
  ASSIGN_OR_RETURN(const Examination last,
                   player.Examine(smallest, RequestKind::kVerdict));
  const std::optional<CrashSignature> shown = last.Find(signature);
  if (!shown) {
    if (limits.shows_progress) {
      Note("The smaller scenario did not repeat, so the original stands.");
    }
    return MinimizedReproducer{original, /*is_minimal=*/false};
  }
  if (is_stopped && limits.shows_progress) {
    Note(Cat("Stopped minimizing ", signature, " after ", Grouped(tries),
             tries == 1 ? " try" : " tries",
             ", and kept the smallest so far. `minimize` can go on from it."));
  }
  return MinimizedReproducer{{smallest, *shown}, !is_stopped};
}

absl::Status WriteReproducer(const Path& path, const Reproducer& reproducer,
                             const Implementation& impl, Form form,
                             const Path& earlier) {
  return WriteScenarioFile(
      path, form, reproducer.scenario,
      Cat(reproducer.crash.explanation, kSignatureLabel,
          reproducer.crash.signature, "\nFound in:  target ",
          Name(reproducer.scenario.settings.target), ", ", impl.Describe(),
          "\n", kReplayLabel,
          CommandLineOf("replay", impl.Flags(), path, earlier,
                        form == FormByEnding(path) ? "" : " --form text"),
          "\n"));
}

std::string CommandLineOf(std::string_view subcommand, std::string_view flags,
                          const Path& path, const Path& earlier,
                          std::string_view hints) {
  const size_t spawn = std::min(flags.find(kSpawnFlag), flags.size());
  return Cat(CommandName(), " ", subcommand, flags.substr(0, spawn), " ",
             earlier.empty() ? "" : ShellPath(earlier) + " ", ShellPath(path),
             hints, flags.substr(spawn));
}

uint64_t WireBytesOf(const Scenario& scenario) {
  if (Plays(scenario.settings.target, Pass{})) return ExpandedSize(scenario);
  uint64_t size = 0;
  for (const Step& step : scenario.steps) {
    size += WireSize(step, scenario.settings.role);
  }
  return size;
}

size_t CountSteps(const Scenario& scenario) {
  const Target target = scenario.settings.target;
  if (!Plays(target, Read{})) return scenario.steps.size();
  size_t count = 0;
  for (const Strand& strand : Braid(scenario.steps).strands) {
    const Script script = Expand({scenario.settings, strand.steps});
    count += script.calls.size();
    for (const Reads& reads : script.reads) count += reads.count;
  }
  return count;
}

std::string SlugOf(std::string_view signature) {
  constexpr size_t kLongest = 80;
  std::string slug;
  bool is_faithful = signature.size() <= kLongest;
  for (const char c : signature.substr(0, kLongest)) {
    const bool is_kept =
        absl::ascii_isalnum(static_cast<unsigned char>(c)) || c == '_';
    slug += is_kept ? c : '-';
    is_faithful &= is_kept || c == ' ' || c == '-' || c == '\'';
  }
  return is_faithful ? slug : Cat(slug, "-", Digest(signature));
}

}  // namespace wsfuzz
