#include "tools/command/fuzzing/job.h"

#include <fcntl.h>

#include <csignal>
#include <utility>

#include "absl/time/clock.h"
#include "fuzz/targets/environment.h"

namespace wsfuzz {
namespace {

std::string LastLines(const std::string& text) {
  constexpr size_t kShown = 1200;
  if (text.size() <= kShown) return text;
  return text.substr(text.find('\n', text.size() - kShown) + 1);
}

std::vector<Path> FindsOf(const JobPlan& plan) {
  if (plan.engine == Engine::kAfl) return AflFinds(plan);
  std::vector<Path> finds = FilesBelow(plan.folder / kArtifactFolder);
  std::erase_if(finds, [](const Path& path) {
    return path.filename().string().starts_with("slow-unit-");
  });
  return finds;
}

}  // namespace

Job::Job(JobPlan plan, Descriptor tally, Child child)
    : plan_(std::move(plan)),
      tally_(std::move(tally)),
      child_(std::move(child)) {}

absl::StatusOr<Job> Job::Start(const JobPlan& plan) {
  for (const Path& folder :
       {plan.corpus, plan.seeds, plan.folder / kArtifactFolder}) {
    std::filesystem::create_directories(folder);
  }
  const Path tally_path = plan.folder / "tally";
  RETURN_IF_ERROR(WriteFile(tally_path, std::string(sizeof(Tally), '\0')));
  ASSIGN_OR_RETURN(Descriptor tally, Descriptor::Open(tally_path, O_RDONLY));
  ASSIGN_OR_RETURN(const Descriptor nothing,
                   Descriptor::Open("/dev/null", O_RDONLY));
  ASSIGN_OR_RETURN(const Descriptor log,
                   Descriptor::Open(plan.log(), O_WRONLY | O_CREAT));
  ASSIGN_OR_RETURN(Launch launch, plan.engine == Engine::kAfl
                                      ? AflLaunch(plan)
                                      : LibFuzzerLaunch(plan));
  launch.environment.insert(plan.programs.environment.begin(),
                            plan.programs.environment.end());
  launch.environment[environment::kTally] =
      std::filesystem::absolute(tally_path);
  launch.input = nothing.get();
  launch.output = launch.errors = log.get();
  launch.is_subject = true;
  launch.niceness = plan.niceness;
  launch.cores = plan.cores;
  ASSIGN_OR_RETURN(Child child, Child::Start(launch));
  return Job(plan, std::move(tally), std::move(child));
}

Tally Job::ReadTally() const {
  Tally tally;
  return pread(tally_.get(), &tally, sizeof tally, 0) == sizeof tally ? tally
                                                                      : Tally();
}

bool Job::HasTripped() {
  const std::optional<int> status = child_.Poll();
  if (status && *status != 0 && !was_killed_) return true;
  // AFL++ exits with 0 after a crash, and goes on after a hang.
  if (plan_.engine != Engine::kAfl || (!status && absl::Now() < next_look_)) {
    return false;
  }
  next_look_ = absl::Now() + absl::Milliseconds(250);
  return !AflFinds(plan_).empty();
}

void Job::AskToStop() {
  // Before its first input, an engine may not be handling signals yet.
  if (was_asked_to_stop_ || ReadTally().executions == 0) return;
  was_asked_to_stop_ = true;
  child_.Signal(plan_.engine == Engine::kAfl ? SIGINT : SIGUSR1);
}

void Job::Kill() {
  if (!IsRunning()) return;
  was_killed_ = true;
  child_.Signal(SIGKILL);
  child_.Wait();
}

absl::StatusOr<std::vector<Path>> Job::Collect() {
  if (plan_.engine == Engine::kAfl) {
    RETURN_IF_ERROR(AddAflQueueToCorpus(plan_));
  }
  std::vector<Path> finds = FindsOf(plan_);
  if (!finds.empty() || !HasTripped()) return finds;
  ASSIGN_OR_RETURN(const std::string text, ReadFile(plan_.log()));
  return Error("the ", Name(plan_.target), " fuzzer ended with status ",
               child_.Wait(), " and no finding. ", Shown(plan_.log()),
               " ends:\n", Indent(LastLines(text), "  "));
}

}  // namespace wsfuzz
