#include <algorithm>
#include <atomic>
#include <cmath>

#include "absl/strings/str_join.h"
#include "fuzz/targets/environment.h"
#include "tools/command/commands/measuring/commands.h"
#include "tools/command/fuzzing/engines.h"
#include "tools/command/fuzzing/findings.h"
#include "tools/command/subject/mutant_list.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
#include "tools/command/support/json.h"
#include "tools/command/support/parallel.h"

namespace wsfuzz {
namespace {

// One mutant fuzzed once.
struct Hunt {
  bool is_done = false;
  std::optional<std::string> found;
  double seconds = 0;

  // A survivor would have taken longer than any that was found.
  double rank() const { return found ? seconds : INFINITY; }
};

struct Score {
  Mutant mutant;
  std::vector<Hunt> hunts;  // From the quickest.

  const Hunt& median() const { return hunts[hunts.size() / 2]; }
};

absl::StatusOr<std::vector<Mutant>> ChosenMutants(
    const MutantsOptions& options) {
  if (options.names.empty()) return ListMutants();
  std::vector<Mutant> mutants;
  for (const std::string& name : options.names) {
    ASSIGN_OR_RETURN(mutants.emplace_back(), FindMutant(name));
  }
  return mutants;
}

FleetPlan PlanOfHunt(const MutantsOptions& options, FleetPlan plan, int core,
                     size_t repeat) {
  plan.time = absl::Seconds(options.seconds);
  if (options.seeds_only) plan.runs = 0;
  plan.seed = options.seed + static_cast<uint32_t>(repeat);
  plan.uses_seeds = !options.no_seeds;
  plan.cores = {core};
  if (!options.baseline.empty()) {
    SetForFuzzers(plan, environment::kBaseline, options.baseline);
    plan.afl_mutator.clear();
  }
  if (options.baseline == "raw") {
    // Raw bytes make no calls, and the seeds and words are in engine form.
    std::erase_if(plan.targets,
                  [](Target target) { return !Plays(target, WireBytes{}); });
    plan.uses_seeds = plan.uses_dictionaries = false;
  }
  return plan;
}

absl::StatusOr<Hunt> RunHunt(const FleetPlan& plan, const Programs& for_player,
                             bool is_raw) {
  const ScratchFolder scratch;
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Open(scratch.path()));
  ASSIGN_OR_RETURN(const FleetReport report,
                   RunFleet(plan, folder, [](const FleetReport&) {}));
  Hunt hunt{.is_done = !Interrupted(),
            .seconds = absl::ToDoubleSeconds(report.elapsed)};
  if (report.finds.empty()) return hunt;
  // The monitors must not name what the raw baseline stumbled on.
  if (is_raw) {
    ASSIGN_OR_RETURN(const std::string log, ReadFile(report.finds[0].log));
    hunt.found = ReadReport(log).value_or(BareSymptom("crash", "")).id;
    return hunt;
  }
  Player player(for_player);
  ASSIGN_OR_RETURN(const Finding finding, Confirm(player, report.finds[0]));
  hunt.found = finding.reproducer.symptom.id;
  return hunt;
}

absl::StatusOr<std::vector<Score>> HuntAll(const MutantsOptions& options,
                                           const std::vector<Mutant>& mutants) {
  std::vector<Subject> subjects(mutants.size(), options.subject);
  std::vector<Score> scores;
  for (size_t i = 0; i < mutants.size(); ++i) {
    subjects[i].implementation = "mutant:" + mutants[i].name;
    scores.push_back({mutants[i], std::vector<Hunt>(options.repeats)});
  }
  ASSIGN_OR_RETURN(
      const std::vector<Outfit> outfits,
      BuildOutfits(subjects, TargetsOrAll(options.targets), options.engine));
  CatchInterrupts();
  const std::vector<int> cores = UsableCores(options.jobs);
  const size_t count = mutants.size() * options.repeats;
  std::atomic<size_t> done = 0;
  RETURN_IF_ERROR(ForEachInParallel(
      count, cores.size(), [&](size_t thread) { return cores[thread]; },
      [&](int core, size_t i) -> absl::Status {
        if (Interrupted()) return absl::OkStatus();
        const size_t mutant = i / options.repeats;
        const size_t repeat = i % options.repeats;
        ASSIGN_OR_RETURN(
            scores[mutant].hunts[repeat],
            RunHunt(PlanOfHunt(options, outfits[mutant].plan, core, repeat),
                    outfits[mutant].for_player, options.baseline == "raw"));
        ShowProgress(
            Cat(++done, " of ", count, " done: ", mutants[mutant].name));
        return absl::OkStatus();
      }));
  for (Score& score : scores) {
    std::erase_if(score.hunts, [](const Hunt& hunt) { return !hunt.is_done; });
    std::sort(score.hunts.begin(), score.hunts.end(),
              [](const Hunt& a, const Hunt& b) { return a.rank() < b.rank(); });
  }
  std::erase_if(scores, [](const Score& score) { return score.hunts.empty(); });
  return scores;
}

std::string TimeOf(const Hunt& hunt) {
  return hunt.found ? Decimal(hunt.seconds, 2) + " s" : "not found";
}

std::string GroupLine(std::string_view title, const std::vector<Score>& scores,
                      bool hard_only) {
  std::vector<Hunt> medians;
  Hunt slowest{.found = ""};
  for (const Score& score : scores) {
    if (hard_only && !score.mutant.is_hard) continue;
    medians.push_back(score.median());
    if (score.hunts.back().rank() > slowest.rank()) {
      slowest = score.hunts.back();
    }
  }
  if (medians.empty()) return "";
  std::sort(medians.begin(), medians.end(),
            [](const Hunt& a, const Hunt& b) { return a.rank() < b.rank(); });
  const auto found =
      std::count_if(medians.begin(), medians.end(),
                    [](const Hunt& hunt) { return hunt.found.has_value(); });
  return Cat(title, ": ", found, " of ", medians.size(), " found; median ",
             TimeOf(medians[medians.size() / 2]), ", slowest ",
             TimeOf(medians.back()), ", slowest single run ", TimeOf(slowest),
             ".\n");
}

std::string ScoresAsText(const std::vector<Score>& scores) {
  std::vector<Row> rows = {{"Mutant", "Expected", "Found as", "Time", ""}};
  for (const Score& score : scores) {
    rows.push_back({score.mutant.name,
                    absl::StrJoin(score.mutant.expected, " "),
                    score.median().found.value_or("-"), TimeOf(score.median()),
                    score.mutant.is_hard ? "hard" : ""});
  }
  return Cat(Table("lllrl", rows), "\n", GroupLine("All", scores, false),
             GroupLine("Hard", scores, true));
}

Json MutantAsJson(const Mutant& mutant) {
  return {{"name", mutant.name},
          {"expected", mutant.expected},
          {"hard", mutant.is_hard},
          {"fault", mutant.fault}};
}

Json HuntAsJson(const Hunt& hunt) {
  return {{"found", hunt.found ? Json(*hunt.found) : Json()},
          {"seconds", hunt.seconds}};
}

std::string ScoresAsJson(const std::vector<Score>& scores) {
  Json list = Json::array();
  for (const Score& score : scores) {
    Json& entry = list.emplace_back(MutantAsJson(score.mutant));
    entry.update(HuntAsJson(score.median()));
    for (const Hunt& hunt : score.hunts) {
      entry["runs"].push_back(HuntAsJson(hunt));
    }
  }
  return JsonLine(list);
}

std::string Listing(const std::vector<Mutant>& mutants, bool as_json) {
  Json list = Json::array();
  std::vector<Row> rows = {{"ID", "Mutant", "Fault"}};
  for (const Mutant& mutant : mutants) {
    list.push_back(MutantAsJson(mutant));
    rows.push_back({mutant.expected[0], mutant.name, mutant.fault});
  }
  return as_json ? JsonLine(list) : Table("lll", rows);
}

}  // namespace

ExitOr MutantsCommand(const MutantsOptions& options) {
  ASSIGN_OR_RETURN(const std::vector<Mutant> mutants, ChosenMutants(options));
  if (options.list) {
    Print(Listing(mutants, options.json));
    return Exit::kClean;
  }
  ASSIGN_OR_RETURN(const std::vector<Score> scores, HuntAll(options, mutants));
  Print(options.json ? ScoresAsJson(scores) : ScoresAsText(scores));
  // Here the bad news is a planted fault that was not found.
  const bool any_survived =
      std::any_of(scores.begin(), scores.end(),
                  [](const Score& score) { return !score.hunts.back().found; });
  return any_survived ? Exit::kFinding : Exit::kClean;
}

}  // namespace wsfuzz
