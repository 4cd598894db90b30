#include "fuzz/harness/harness.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "fuzz/base/setup.h"
#include "fuzz/base/strings.h"
#include "fuzz/harness/examine.h"
#include "fuzz/harness/examiners.h"
#include "fuzz/harness/report.h"
#include "fuzz/ipc/environment.h"
#include "fuzz/ipc/journal.h"
#include "fuzz/scenario/engine_form.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier,*-redundant-declaration)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*)());

namespace wsfuzz {
namespace {

// Under the command a strict violation aborts too, and the command decides
// whether it counts. Other drivers take every abort for a failure.
#if defined(WSFUZZ_STANDALONE) && !defined(WSFUZZ_STRICT)
constexpr bool kStopsAtStrict = false;
#else
constexpr bool kStopsAtStrict = true;
#endif

// Null unless the command started this fuzzer.
Journal* journal = nullptr;

template <typename Shared>
Shared* MapFile(const char* path) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  void* memory = file < 0 ? MAP_FAILED
                          : mmap(nullptr, sizeof(Shared),
                                 PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) ExitOverFile(path);
  close(file);
  return static_cast<Shared*>(memory);
}

}  // namespace

Harness::Harness(Target target, FeatureSink hit_feature)
    : target_(target),
      hit_feature_(hit_feature),
      config_(ConfigurationFromEnvironment()),
      leak_watch_(config_, /*is_rationed=*/true) {
  const Profile& profile = config_.impl->profile();
  RequireTarget(config_, target);
  std::fputs(config_.waivers.warnings.c_str(), stderr);
  if (const char* path = std::getenv(environment::kTally)) {
    tally_ = MapFile<Tally>(path);
  }
  if (const char* path = std::getenv(environment::kJournal)) {
    journal = MapFile<Journal>(path);
    // AFL++ keeps no report, so this tells a crash from an exit. libFuzzer
    // replaces the callback, and saves the report itself.
    if (__sanitizer_set_death_callback) {
      __sanitizer_set_death_callback(
          [] { journal->End(Journal::Fate::kSanitizerReport); });
    }
  }
  if (const char* name = std::getenv(environment::kBaseline)) baseline_ = name;
  if (const char* name = std::getenv(environment::kKernels)) {
    forced_kernels_ = FindByName<KernelPath>(kKernelPathNames, name);
    if (!forced_kernels_ || !profile.kernel_paths.Has(*forced_kernels_)) {
      ExitOverSetup(Cat(profile.name, " has no kernel path ", name,
                        " on this processor"));
    }
  }
}

void Harness::FuzzRaw(ByteView input) {
  Scenario scenario{.steps = {WireBytes{Data(input)}}};
  Aim(scenario, target_);
  ++tally_->executions;
  tally_->expanded_bytes += input.size();
  PlayUnjudged(*config_.impl, scenario, Expand(scenario));
}

void Harness::Fuzz(ByteView input) {
  if (!journal) return FuzzScenario(input);
  // Only AFL++ forks, and the call costs as much as a short read.
  static const pid_t first_process = getpid();
  journal->Begin(input, WSFUZZ_ENGINE_AFL ? getpid() : first_process);
  leak_watch_.BeforeInput();
  FuzzScenario(input);
  if (leak_watch_.HasLeaked()) std::abort();
  journal->End(Journal::Fate::kFinished);
}

void Harness::FuzzScenario(ByteView input) {
  // libFuzzer gives up on a first input that covers nothing.
  hit_feature_(0);
  if (baseline_ == "raw") return FuzzRaw(input);
  Scenario scenario = DecodeEngineForm(input, target_);
  if (forced_kernels_) scenario.settings.kernels = *forced_kernels_;
  ++tally_->executions;
  tally_->expanded_bytes += ExpandedSize(scenario);
  const KernelPath path = scenario.settings.kernels;
  tally_->on_path[static_cast<size_t>(path)] +=
      config_.impl->profile().kernel_paths.Has(path);

  std::optional<Meter> meter;
  learnt_.MaybeWatch(scenario, meter);
  Outcome outcome = Examine(config_, scenario, hit_feature_);
  if (meter) learnt_.Learn(meter->sizes());
  meter.reset();
  for (size_t i = 0; i < kPropertyCount; ++i) {
    tally_->exercised[i] += outcome.verdict.exercised()[i];
  }
  if (outcome.verdict.clean()) return;
  for (const Violation& violation : outcome.verdict.violations()) {
    CountObscured(violation.aliases, tally_->obscured);
  }
  for (const Violation& waived : outcome.verdict.SetAside(
           [&](const Violation& of) { return config_.Waives(of); })) {
    CountWaived(waived);
  }
  outcome.verdict.SetAside(
      [&](const Violation& of) { return config_.Knows(of); });
  if (!kStopsAtStrict) PassOverStrict(scenario, outcome.verdict);
  if (outcome.verdict.clean()) return;
  if (journal) journal->End(Journal::Fate::kViolation);
  AbortOverViolation(scenario, outcome);
}

void Harness::CountWaived(const Violation& waived) {
  if (waived.id != Id::kDiff) ++tally_->waived[static_cast<size_t>(waived.id)];
  const std::string signature = waived.Signature();
  const std::vector<Waiver>& waivers = config_.waivers.entries;
  for (size_t i = 0; i < waivers.size(); ++i) {
    if (waivers[i].Concerns(signature, waived.level, waived.aliases)) {
      tally_->has_matched[i % tally_->has_matched.size()] = 1;
    }
  }
}

void Harness::PassOverStrict(const Scenario& scenario, Verdict& verdict) {
  for (const Violation& strict : verdict.SetAside([](const Violation& of) {
         return of.level == RequirementLevel::kStrict;
       })) {
    std::fputs(Describe(scenario, strict).c_str(), stderr);
    config_.known += Cat("\n", strict.Signature(), "\n");
  }
}

}  // namespace wsfuzz
