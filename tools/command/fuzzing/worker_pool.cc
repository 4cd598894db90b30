#include "tools/command/fuzzing/worker_pool.h"

#include <algorithm>
#include <set>

#include "absl/time/clock.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

constexpr absl::Duration kPollInterval = absl::Milliseconds(10);
constexpr absl::Duration kWatchInterval = absl::Milliseconds(250);
// How long the others get to end by themselves after a find or Ctrl-C.
constexpr absl::Duration kGrace = absl::Seconds(1);

// A place in the pool, which one job after another may fill.
struct Worker {
  std::optional<Job> job;
  Tally earlier_jobs;
  std::set<std::string> finds;  // By their staged names.
  bool is_stuck = false;        // Taking its find away did not help.
};

class WorkerPool {
 public:
  WorkerPool(const PoolCallbacks& callbacks, const PoolPlan& plan,
             const CampaignFolder& folder)
      : callbacks_(callbacks), plan_(plan), folder_(folder) {}

  absl::StatusOr<PoolReport> Run() {
    RETURN_IF_ERROR(folder_.CheckRoom());
    for (const Target target : plan_.targets) {
      RETURN_IF_ERROR(StageInputsOf(target));
    }
    // The first job runs while the others start.
    start_ = absl::Now();
    for (const JobPlan& job_plan : PlanJobs(plan_, folder_)) {
      ASSIGN_OR_RETURN(Job job, Job::Start(job_plan));
      workers_.emplace_back().job.emplace(std::move(job));
    }
    Supervise();
    UpdateReport();
    for (const Worker& worker : workers_) {
      report_.failure.Update(HarvestAfl(worker.job->plan()));
    }
    for (const Target target : plan_.targets) {
      report_.failure.Update(MoveIntoCorpus(FilesBelow(folder_.fresh(target)),
                                            folder_.corpus(target)));
    }
    return report_;
  }

 private:
  absl::Status StageInputsOf(Target target) {
    const Path inputs = folder_.inputs(target);
    std::filesystem::create_directories(inputs);
    std::vector<Path> files = CorpusFiles(folder_.corpus(target));
    const std::vector<Path> seeds =
        plan_.uses_seeds ? SeedFiles(target) : std::vector<Path>();
    report_.targets[target].seeds = seeds.size();
    files.insert(files.end(), seeds.begin(), seeds.end());
    for (const Path& file : files) {
      RETURN_IF_ERROR(StageInput({file}, target, inputs).status());
    }
    if (plan_.borrowed.contains(target)) {
      for (const InputFile& file : plan_.borrowed.at(target)) {
        RETURN_IF_ERROR(StageInput(file, target, inputs).status());
      }
    }
    return callbacks_.screen ? callbacks_.screen(target, inputs)
                             : absl::OkStatus();
  }

  // Returns once all have ended.
  void Supervise() {
    absl::Time watched = start_;
    absl::Time kill_time = absl::InfiniteFuture();
    for (bool any_runs = true; any_runs; absl::SleepFor(kPollInterval)) {
      const absl::Time now = absl::Now();
      UpdateElapsed();
      any_runs = false;
      for (Worker& worker : workers_) {
        if (now >= kill_time) worker.job->Kill();
        report_.failure.Update(Tend(worker));
        any_runs |= !worker.job->has_ended();
        if (MustStop()) kill_time = std::min(kill_time, absl::Now() + kGrace);
        if (MustStop() || IsTimeUp()) worker.job->AskToStop();
      }
      if (now - watched >= kWatchInterval) {
        watched = now;
        UpdateReport();
        report_.failure.Update(folder_.CheckRoom());
        if (callbacks_.watch) report_.failure.Update(callbacks_.watch(report_));
      }
    }
  }

  void UpdateElapsed() {
    if (report_.finds.empty()) report_.elapsed = absl::Now() - start_;
  }

  bool IsTimeUp() const { return report_.elapsed >= plan_.time; }

  bool MustStop() const {
    return !report_.finds.empty() || !report_.failure.ok() || Interrupted();
  }

  absl::Status Tend(Worker& worker) {
    Job& job = *worker.job;
    if (job.has_ended()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<Find> finds, job.Poll());
    for (const Find& find : finds) {
      report_.failure.Update(Weigh(find, worker));
    }
    if (absl::Status failure = job.Failure(); !failure.ok()) {
      RETURN_IF_ERROR(folder_.CheckRoom());
      return failure;
    }
    if (!job.was_cut_short() || MustStop() || IsTimeUp()) {
      return absl::OkStatus();
    }
    if (!worker.is_stuck) return Restart(worker);
    Note(Cat("The ", Name(job.plan().target),
             " fuzzer cannot get past a known finding."));
    return absl::OkStatus();
  }

  absl::Status Weigh(const Find& find, Worker& worker) {
    // Weighing an earlier find takes time, in which the other jobs run on.
    UpdateElapsed();
    ASSIGN_OR_RETURN(const std::string input, ReadFile(find.input));
    ASSIGN_OR_RETURN(const bool is_passed, callbacks_.passes_over(find));
    // The next job must not start from it.
    const std::string name = StagedName(input);
    std::filesystem::remove(folder_.inputs(find.target) / name);
    worker.is_stuck =
        !worker.finds.insert(name).second && worker.job->ReadCoverage() == 0;
    if (!is_passed) report_.finds.push_back(find);
    return absl::OkStatus();
  }

  absl::Status Restart(Worker& worker) {
    // Far enough on not to meet the seed of another job.
    constexpr uint32_t kSeedStep = 1000003;
    UpdateReport();
    JobPlan plan = worker.job->plan();
    const Tally done = worker.job->ReadTally();
    if (plan.runs) *plan.runs -= std::min(*plan.runs, done.executions);
    plan.seed += kSeedStep;
    RETURN_IF_ERROR(HarvestAfl(plan));
    std::filesystem::remove_all(plan.folder);
    ASSIGN_OR_RETURN(Job job, Job::Start(plan));
    worker.earlier_jobs += done;
    worker.job.emplace(std::move(job));
    return absl::OkStatus();
  }

  absl::Status HarvestAfl(const JobPlan& plan) const {
    RETURN_IF_ERROR(
        MoveIntoCorpus(AflDiscoveries(plan), folder_.corpus(plan.target)));
    RemoveAflColons(plan);
    return absl::OkStatus();
  }

  void UpdateReport() {
    for (auto& [target, of_target] : report_.targets) of_target.tally = {};
    for (const auto& [job, earlier_jobs, finds, is_stuck] : workers_) {
      PoolReport::OfTarget& of_target = report_.targets[job->plan().target];
      of_target.tally += earlier_jobs;
      of_target.tally += job->ReadTally();
      if (const uint64_t coverage = job->ReadCoverage(); coverage > 0) {
        uint64_t& most = of_target.coverage[job->plan().engine];
        most = std::max(most, coverage);
      }
    }
  }

  const PoolCallbacks& callbacks_;
  const PoolPlan& plan_;
  const CampaignFolder& folder_;
  absl::Time start_;
  std::vector<Worker> workers_;
  PoolReport report_;
};

}  // namespace

Tally PoolReport::Total() const {
  Tally total;
  for (const auto& [target, of_target] : targets) total += of_target.tally;
  return total;
}

PoolReport& PoolReport::operator+=(const PoolReport& later) {
  for (const auto& [target, of_later] : later.targets) {
    OfTarget& of_target = targets[target];
    of_target.tally += of_later.tally;
    of_target.seeds = of_later.seeds;
    for (const auto& [engine, coverage] : of_later.coverage) {
      uint64_t& most = of_target.coverage[engine];
      most = std::max(most, coverage);
    }
  }
  elapsed += later.elapsed;
  failure.Update(later.failure);
  return *this;
}

absl::StatusOr<PoolReport> RunWorkerPool(const PoolCallbacks& callbacks,
                                         const PoolPlan& plan,
                                         const CampaignFolder& folder) {
  return WorkerPool(callbacks, plan, folder).Run();
}

}  // namespace wsfuzz
