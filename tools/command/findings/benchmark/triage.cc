#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/random.h"
#include "tools/command/findings/benchmark/benchmark.h"
#include "tools/command/findings/benchmark/cost.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// Each has up to four exchanges on either side of its reproducer, and a name
// that tells neither its mutant nor its target.
absl::Status WriteCrashFiles(const std::vector<Specimen>& specimens,
                             size_t count, const Path& folder) {
  std::vector<Player> players;
  players.reserve(specimens.size());
  for (const Specimen& specimen : specimens) {
    players.emplace_back(specimen.programs);
  }
  Random random(count);
  for (size_t i = 0; i < specimens.size(); ++i) {
    ASSIGN_OR_RETURN(const std::vector<Exchange> traffic,
                     HarmlessTraffic(specimens[i], players, 50'000));
    const auto some = [&] {
      std::vector<Exchange> picked(random.Between(1, 4));
      for (Exchange& exchange : picked) exchange = random.Pick(traffic);
      return picked;
    };
    for (size_t number = i; number < count; number += specimens.size()) {
      const std::vector<Exchange> before = some();
      RETURN_IF_ERROR(WriteScenarioFile(
          folder / ("crash-" + Digest(Cat(number))), Form::kEngine,
          Surrounded(specimens[i].reproducer.scenario, before, some())));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status MeasureTriage(const std::vector<Specimen>& specimens) {
  std::vector<Row> rows = {
      {"files", "seconds", "CPU s", "peak MiB", "with its players"}};
  for (const size_t count : {1'000U, 10'000U}) {
    const ScratchFolder folder;
    const Path crashes = folder.path() / "crashes";
    const Path log = folder.path() / "log";
    RETURN_IF_ERROR(WriteCrashFiles(specimens, count, crashes));
    Launch launch{
        {WSFUZZ_COMMAND, "triage", crashes, "-o", folder.path() / "triage"}};
    for (const Specimen& specimen : specimens) {
      launch.arguments.push_back("--impl=" + specimen.subject.implementation);
    }
    ASSIGN_OR_RETURN(const Cost cost, MeasureCost(launch, log));
    ASSIGN_OR_RETURN(const std::string output, ReadFile(log));
    if (cost.status != 1) return Error("triage failed:\n", output);
    for (const absl::string_view line : absl::StrSplit(output, '\n')) {
      if (absl::StrContains(line, " file")) Print(Cat(View(line), "\n"));
    }
    rows.push_back({Grouped(count), Decimal(cost.seconds, 1),
                    Decimal(cost.processor_seconds, 1),
                    Cat(cost.own_bytes >> 20), Cat(cost.all_bytes >> 20)});
  }
  Print(Table("rrrrr", rows));
  return absl::OkStatus();
}

}  // namespace wsfuzz
