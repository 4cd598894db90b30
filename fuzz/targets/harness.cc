#include "fuzz/targets/harness.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/strings.h"
#include "fuzz/targets/environment.h"
#include "fuzz/targets/examine.h"
#include "fuzz/targets/journal.h"
#include "fuzz/targets/subjects.h"
#include "fuzz/targets/violation.h"

// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __sanitizer_set_death_callback(void (*)());

namespace wsfuzz {
namespace {

// The command hears of a finding by the abort, and weighs it itself. To
// whatever runs a user's own target, every abort is a failure.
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
  if (memory == MAP_FAILED) {
    ExitOverSetup(Cat(path, ": ", std::strerror(errno)));
  }
  close(file);
  return static_cast<Shared*>(memory);
}

}  // namespace

Harness::Harness(Target target, FeatureSink hit_feature)
    : target_(target),
      hit_feature_(hit_feature),
      lineup_(LineupFromEnvironment()),
      leak_watch_(lineup_, /*is_rationed=*/true) {
  const wsfuzz_endpoint& subject = *lineup_.subject;
  RequireTarget(lineup_, target);
  std::fputs(lineup_.waivers.warnings.c_str(), stderr);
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
  for (size_t i = 0; i < has_path_.size(); ++i) {
    has_path_[i] =
        subject.kernels && subject.kernels->has_path &&
        subject.kernels->has_path(static_cast<wsfuzz_kernel_path>(i));
  }
  if (const char* name = std::getenv(environment::kKernels)) {
    forced_kernels_ = FindByName<KernelPath>(kKernelPathNames, name);
    if (!forced_kernels_ || !has_path_[static_cast<size_t>(*forced_kernels_)]) {
      ExitOverSetup(Cat(subject.name, " has no kernel path ", name,
                        " on this processor"));
    }
  }
}

void Harness::FuzzRaw(ByteView input) {
  Scenario scenario{.steps = {WireBytes{Data(input)}}};
  Aim(scenario, target_);
  ++tally_->executions;
  tally_->expanded_bytes += input.size();
  PlayUnjudged(*lineup_.subject, scenario, Expand(scenario));
}

void Harness::Fuzz(ByteView input) {
  if (!journal) return FuzzScenario(input);
  journal->Begin(input);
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
  const auto path = static_cast<size_t>(scenario.settings.kernels);
  tally_->on_path[path] += has_path_[path];

  Outcome outcome = Examine(lineup_, scenario, hit_feature_);
  for (size_t i = 0; i < kPropertyCount; ++i) {
    tally_->exercised[i] += outcome.verdict.exercised()[i];
  }
  if (outcome.verdict.clean()) return;
  for (const Objection& waived : outcome.verdict.SetAside(
           [&](const Objection& of) { return lineup_.Waives(of); })) {
    CountWaived(waived);
  }
  outcome.verdict.SetAside(
      [&](const Objection& of) { return lineup_.Knows(of); });
  if (!kStopsAtStrict) PassOverStrict(scenario, outcome.verdict);
  if (outcome.verdict.clean()) return;
  if (journal) journal->End(Journal::Fate::kViolation);
  AbortOverViolation(scenario, outcome);
}

void Harness::CountWaived(const Objection& waived) {
  if (waived.id != Id::kDiff) ++tally_->waived[static_cast<size_t>(waived.id)];
  const std::string signature = waived.Signature();
  const std::vector<Waiver>& waivers = lineup_.waivers.entries;
  for (size_t i = 0; i < waivers.size(); ++i) {
    if (waivers[i].Matches(signature, waived.ground)) {
      tally_->has_matched[i % tally_->has_matched.size()] = 1;
    }
  }
}

void Harness::PassOverStrict(const Scenario& scenario, Verdict& verdict) {
  for (const Objection& strict : verdict.SetAside(
           [](const Objection& of) { return of.ground == Ground::kStrict; })) {
    std::fputs(Describe(scenario, strict).c_str(), stderr);
    lineup_.known += Cat("\n", strict.Signature(), "\n");
  }
}

}  // namespace wsfuzz
