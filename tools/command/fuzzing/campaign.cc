#include "tools/command/fuzzing/campaign.h"

#include <algorithm>

#include "fuzz/ipc/environment.h"
#include "tools/command/fuzzing/pruning.h"
#include "tools/command/fuzzing/summary.h"
#include "tools/command/fuzzing/worker_pool.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

// A round begins by playing the corpus, so rounds get longer as gains thin out.
constexpr absl::Duration kFirstRound = absl::Minutes(1);
constexpr absl::Duration kLongestRound = absl::Minutes(16);

class Campaign {
 public:
  Campaign(const CampaignPlan& plan, const CampaignFolder& folder,
           FindingsStore& store, HistoryWriter& history)
      : plan_(plan),
        folder_(folder),
        store_(store),
        history_(history),
        round_plan_(plan.pool) {
    round_plan_.tells_coverage = true;
    round_plan_.outlasts_crashes = plan.passes_known;
  }

  PoolReport Run() {
    total_.failure.Update(RunRounds());
    total_.failure.Update(store_.FinishMinimizing());
    if (!total_.targets.empty()) total_.failure.Update(history_.Write(total_));
    return total_;
  }

 private:
  absl::Status RunRounds() {
    for (bool goes_on = true; goes_on && !Interrupted();) {
      RETURN_IF_ERROR(folder_.ClearWork());
      RETURN_IF_ERROR(folder_.CheckRoom());
      RETURN_IF_ERROR(folder_.ClaimWork(store_.owner()));
      RETURN_IF_ERROR(PruneWhatIsDue());
      ASSIGN_OR_RETURN(goes_on, RunRound());
    }
    return absl::OkStatus();
  }

  // Gives whether another is to follow.
  absl::StatusOr<bool> RunRound() {
    PlanRound();
    ASSIGN_OR_RETURN(
        const PoolReport round,
        RunWorkerPool({std::bind_front(&Campaign::Watch, this),
                       std::bind_front(&Campaign::Screen, this),
                       std::bind_front(&Campaign::PassesOver, this)},
                      round_plan_, folder_));
    const bool ran_its_time = round.elapsed >= round_plan_.time;
    if (ran_its_time) {
      CountIdleRounds(total_, round, round_plan_.idle_rounds);
      round_time_ = std::min(2 * round_time_, kLongestRound);
    }
    total_ += round;
    // Far enough on not to meet the seeds of a neighbouring run.
    round_plan_.seed += 7919;
    return total_.failure.ok() && total_.elapsed < plan_.pool.time &&
           !must_end_ && (ran_its_time || !round.finds.empty());
  }

  void PlanRound() {
    round_plan_.time = plan_.pool.time - total_.elapsed;
    if (const std::optional<uint64_t> runs = plan_.pool.runs) {
      // Rounds go by the clock, which no run can repeat.
      round_plan_.runs = *runs - std::min(*runs, total_.Total().executions);
    } else if (round_plan_.time > 1.5 * round_time_) {
      round_plan_.time = round_time_;
    }
    // The user's own setting would hide findings from the summary.
    SetForFuzzers(round_plan_, environment::kKnown,
                  store_.PassableSignatures());
  }

  absl::Status Watch(const PoolReport& round) {
    PoolReport so_far = total_;
    so_far += round;
    ShowProgress(ProgressLine(so_far, plan_.pool.time, store_.Findings()));
    RETURN_IF_ERROR(store_.KeepMinimizing());
    return history_.Observe(so_far);
  }

  // A known crash or hang among the starting inputs would end every job at
  // once. Such inputs are skipped in this run, and stay in the corpus.
  absl::Status Screen(Target target, const Path& inputs) {
    const size_t fatal = store_.CountFatal();
    const bool plays_them = std::exchange(screened_for_[target], fatal) < fatal;
    for (const Path& input : FilesBelow(inputs)) {
      bool sits_out = sitting_out_[target].contains(input.filename());
      if (plays_them && !sits_out && !Interrupted()) {
        ShowProgress(Cat("Looking for known crashes among the inputs of ",
                         Name(target)));
        ASSIGN_OR_RETURN(sits_out, store_.EndsFuzzer(target, input));
      }
      if (sits_out) {
        sitting_out_[target].insert(input.filename());
        std::filesystem::remove(input);
      }
    }
    return absl::OkStatus();
  }

  // A finding that is new to this run ends the round, so that every fuzzer
  // learns of it.
  absl::StatusOr<bool> PassesOver(const Find& find) {
    ASSIGN_OR_RETURN(const FindingsStore::Entry entry, store_.Enter(find));
    must_end_ |= (entry == FindingsStore::Entry::kNew && !plan_.passes_new) ||
                 (entry == FindingsStore::Entry::kKnown && !plan_.passes_known);
    return entry == FindingsStore::Entry::kOnlySlow ||
           (entry == FindingsStore::Entry::kRepeat && !must_end_);
  }

  absl::Status PruneWhatIsDue() {
    if (!plan_.pruner) return absl::OkStatus();
    Programs programs = *plan_.pruner;
    programs.environment[environment::kKnown] = store_.PassableSignatures();
    for (const Target target : plan_.pool.targets) {
      // Each hang that is not yet screened out would be waited for.
      const bool may_hang = store_.HasOpen(kTimeoutId) &&
                            screened_for_[target] < store_.CountFatal();
      if (may_hang || Interrupted() || !IsPruningDue(folder_, target)) continue;
      ASSIGN_OR_RETURN(
          const PruneCounts counts,
          PruneCorpus(folder_, target, programs, sitting_out_[target]));
      Note(Cat("Pruned the corpus of ", Name(target), " from ",
               Grouped(counts.before), " to ", Grouped(counts.after), "."));
    }
    return absl::OkStatus();
  }

  const CampaignPlan& plan_;
  const CampaignFolder& folder_;
  FindingsStore& store_;
  HistoryWriter& history_;
  PoolPlan round_plan_;
  absl::Duration round_time_ = kFirstRound;
  PoolReport total_;
  bool must_end_ = false;
  std::map<Target, std::set<std::string>> sitting_out_;  // By staged name.
  std::map<Target, size_t> screened_for_;  // So many fatal findings.
};

}  // namespace

PoolReport RunCampaign(const CampaignPlan& plan, const CampaignFolder& folder,
                       FindingsStore& store, HistoryWriter& history) {
  return Campaign(plan, folder, store, history).Run();
}

void CountIdleRounds(const PoolReport& earlier, const PoolReport& round,
                     std::map<Target, int>& idle_rounds) {
  PoolReport both = earlier;
  both += round;
  for (const auto& [target, of_target] : both.targets) {
    const bool is_idle =
        earlier.targets.contains(target) &&
        earlier.targets.at(target).coverage == of_target.coverage;
    idle_rounds[target] = is_idle ? idle_rounds[target] + 1 : 0;
  }
}

}  // namespace wsfuzz
