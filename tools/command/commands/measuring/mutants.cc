#include <algorithm>

#include "absl/strings/str_join.h"
#include "tools/command/commands/measuring/commands.h"
#include "tools/command/commands/measuring/hunt.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

absl::StatusOr<std::vector<Mutant>> ChosenMutants(
    const MutantsOptions& options) {
  if (options.names.empty()) return ListMutants();
  std::vector<Mutant> mutants;
  for (const std::string& name : options.names) {
    ASSIGN_OR_RETURN(mutants.emplace_back(), FindMutant(name));
  }
  return mutants;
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
    slowest = std::max(slowest, score.hunts.back());
  }
  if (medians.empty()) return "";
  std::sort(medians.begin(), medians.end());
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
          {"planted_in", mutant.is_of_starter ? "starter" : "core"},
          {"fault", mutant.fault}};
}

Json HuntAsJson(const Hunt& hunt) {
  return {{"found", hunt.found ? Json(*hunt.found) : Json()},
          {"seconds", hunt.seconds},
          {"others", hunt.others}};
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
