#include "fuzz/ipc/environment.h"
#include "tools/command/commands/fuzzing/commands.h"
#include "tools/command/fuzzing/pruning.h"
#include "tools/command/implementation/player.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

ExitOr PruneCommand(const PruneOptions& options) {
  RETURN_IF_ERROR(CampaignFolder::Inspect(options.folder).status());
  ASSIGN_OR_RETURN(
      Programs programs,
      BuildImplementation(options.impl, TargetsOrAll(options.targets)));
  ASSIGN_OR_RETURN(const Result abilities, Player(programs).Abilities());
  ASSIGN_OR_RETURN(const std::vector<Target> targets,
                   ServedTargets(options.targets, abilities));
  // An input with a finding must end the fuzzer, or it could become a seed.
  programs.environment[environment::kKnown] = "";
  ASSIGN_OR_RETURN(const CampaignFolder folder,
                   CampaignFolder::Open(options.folder));
  CatchInterrupts();
  Json json = Json::object();
  std::vector<Row> rows = {{"Target", "Corpus", "Kept"}};
  if (options.seeds) rows[0].insert(rows[0].end(), {"Seeds", "Now"});
  for (const Target target : targets) {
    if (Interrupted()) break;
    Row& row = rows.emplace_back(Row{Cat(Name(target))});
    const auto add = [&](const char* kind, const PruneCounts& counts) {
      json[row[0]][kind] = {{"before", counts.before}, {"after", counts.after}};
      row.insert(row.end(), {Grouped(counts.before), Grouped(counts.after)});
    };
    ASSIGN_OR_RETURN(const PruneCounts corpus,
                     PruneCorpus(folder, target, programs));
    add("corpus", corpus);
    if (!options.seeds) continue;
    ASSIGN_OR_RETURN(const PruneCounts seeds,
                     RefreshSeeds(folder, target, programs, *options.seeds));
    add("seeds", seeds);
  }
  if (Interrupted()) Note("Stopped early.");
  Print(options.json ? JsonLine(json) : Table("lrrrr", rows));
  return Exit::kClean;
}

}  // namespace wsfuzz
