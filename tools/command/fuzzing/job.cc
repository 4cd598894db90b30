#include "tools/command/fuzzing/job.h"

#include <fcntl.h>

#include <csignal>
#include <utility>

#include "fuzz/targets/environment.h"

namespace wsfuzz {
namespace {

constexpr absl::Duration kBetweenLooks = absl::Milliseconds(250);
constexpr absl::Duration kLongestStart = absl::Minutes(5);

}  // namespace

absl::StatusOr<Child> StartFuzzer(Launch launch, const Programs& programs,
                                  const Path& log) {
  ASSIGN_OR_RETURN(const Descriptor nothing,
                   Descriptor::Open("/dev/null", O_RDONLY));
  ASSIGN_OR_RETURN(const Descriptor output,
                   Descriptor::Open(log, O_WRONLY | O_CREAT | O_TRUNC));
  launch.environment.insert(programs.environment.begin(),
                            programs.environment.end());
  launch.input = nothing.get();
  launch.output = launch.errors = output.get();
  launch.is_subject = true;
  return Child::Start(launch);
}

std::string LogEnding(const Path& log) {
  constexpr size_t kShown = 1200;
  std::string text = ReadFile(log).value_or("");
  if (text.size() > kShown) {
    text.erase(0, text.find('\n', text.size() - kShown) + 1);
  }
  return Cat(Shown(log), " ends:\n", Indent(text, "  "));
}

Job::Job(JobPlan plan, Descriptor tally, Descriptor log, Child child)
    : plan_(std::move(plan)),
      tally_(std::move(tally)),
      log_(std::move(log)),
      child_(std::move(child)) {}

absl::StatusOr<Job> Job::Start(const JobPlan& plan) {
  for (const Path& folder :
       {plan.inputs, plan.fresh, plan.folder / kArtifactFolder}) {
    std::filesystem::create_directories(folder);
  }
  const Path tally_path = plan.folder / "tally";
  RETURN_IF_ERROR(WriteFile(tally_path, std::string(sizeof(Tally), '\0')));
  ASSIGN_OR_RETURN(Descriptor tally, Descriptor::Open(tally_path, O_RDONLY));
  ASSIGN_OR_RETURN(Launch launch, plan.engine == Engine::kAfl
                                      ? AflLaunch(plan)
                                      : LibFuzzerLaunch(plan));
  launch.environment[environment::kTally] =
      std::filesystem::absolute(tally_path);
  launch.niceness = plan.niceness;
  launch.cores = plan.cores;
  ASSIGN_OR_RETURN(Child child,
                   StartFuzzer(std::move(launch), plan.programs, plan.log()));
  ASSIGN_OR_RETURN(Descriptor log, Descriptor::Open(plan.log(), O_RDONLY));
  return Job(plan, std::move(tally), std::move(log), std::move(child));
}

Tally Job::ReadTally() const {
  Tally tally;
  return pread(tally_.get(), &tally, sizeof tally, 0) == sizeof tally ? tally
                                                                      : Tally();
}

uint64_t Job::ReadCoverage() const {
  return plan_.engine == Engine::kAfl ? AflCoverage(plan_) : news_.coverage;
}

void Job::FollowLog() {
  char block[1 << 14];
  for (ssize_t size = 0; (size = read(log_.get(), block, sizeof block)) > 0;) {
    for (const char c : std::string_view(block, static_cast<size_t>(size))) {
      if (c != '\n') {
        unfinished_line_ += c;
      } else if (plan_.engine == Engine::kAfl) {
        ReadAflLine(std::exchange(unfinished_line_, {}), plan_, news_);
      } else {
        ReadLibFuzzerLine(std::exchange(unfinished_line_, {}), news_);
      }
    }
  }
}

// libFuzzer's own limit goes by the wall clock, and so has to be generous.
void Job::AbortIfStuck() {
  const uint64_t executions = ReadTally().executions;
  const absl::Duration time = child_.ProcessorTime();
  if (std::exchange(executions_seen_, executions) != executions ||
      executions == 0) {
    time_at_last_execution_ = time;
  } else if (time - time_at_last_execution_ > plan_.patience &&
             !std::exchange(was_stuck_, true)) {
    child_.Signal(SIGABRT);
  }
}

std::vector<Find> Job::Poll() {
  if (has_ended()) return {};
  status_ = child_.Poll();
  if (!has_ended() && absl::Now() < next_look_) return {};
  next_look_ = absl::Now() + kBetweenLooks;
  if (absl::Now() - start_ > kLongestStart && ReadTally().executions == 0) {
    child_.Kill();
  }
  FollowLog();

  std::vector<Find> finds = std::exchange(news_.finds, {});
  if (plan_.engine == Engine::kAfl) {
    // AFL++ limits only the address space, of which ASan needs terabytes. It
    // takes this death for a crash.
    child_.LimitDescendants(kMostMegabytes << 20);
    for (Find& find : AflFinds(plan_)) finds.push_back(std::move(find));
  } else if (has_ended()) {
    finds = LibFuzzerFinds(plan_);
    for (Find& find : finds) find.is_hang |= was_stuck_;
  } else {
    AbortIfStuck();
  }
  // An empty file may be one that is not written yet.
  const bool may_be_empty = plan_.engine == Engine::kLibFuzzer && !was_killed_;
  std::erase_if(finds, [&](const Find& find) {
    return (!may_be_empty && std::filesystem::is_empty(find.input)) ||
           !found_.insert(find.input).second;
  });
  return finds;
}

absl::Status Job::Failure() const {
  if (!has_ended() || was_killed_ || !found_.empty()) return absl::OkStatus();
  const bool has_begun = ReadTally().executions > 0;
  if (has_begun && !has_failed()) return absl::OkStatus();
  return Error("the ", Name(plan_.target), " fuzzer ",
               has_begun ? "ended with no finding" : "could not start",
               " (status ", *status_, "). ", LogEnding(plan_.log()));
}

void Job::AskToStop() {
  // Before its first input, an engine may not be handling signals yet.
  if (was_asked_to_stop_ || ReadTally().executions == 0) return;
  was_asked_to_stop_ = true;
  child_.Signal(plan_.engine == Engine::kAfl ? SIGINT : SIGUSR1);
}

void Job::Kill() {
  if (child_.Poll()) return;
  was_killed_ = true;
  child_.Kill();
}

}  // namespace wsfuzz
