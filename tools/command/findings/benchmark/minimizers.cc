#include <algorithm>

#include "absl/strings/str_join.h"
#include "fuzz/scenario/engine_form.h"
#include "tools/command/findings/benchmark/benchmark.h"
#include "tools/command/findings/benchmark/cost.h"
#include "tools/command/subject/sanitizer_options.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr size_t kBuriedSize = 100'000;
constexpr int kRivalSeconds = 30;

enum class Tool { kWsfuzz, kLibFuzzer, kAflTmin };
constexpr std::string_view kToolNames[] = {"wsfuzz", "libFuzzer", "afl-tmin"};

struct Shrinking {
  Cost cost;
  uint64_t file_bytes = 0;
  uint64_t wire_bytes = 0;
  bool keeps_signature = false;
};

absl::StatusOr<Launch> LaunchOf(Tool tool, const Specimen& specimen,
                                const Path& input, const Path& output) {
  if (tool == Tool::kWsfuzz) {
    return Launch{{WSFUZZ_COMMAND, "minimize", "--impl",
                   specimen.subject.implementation, input, "-o", output}};
  }
  const Target target = specimen.reproducer.scenario.settings.target;
  const bool is_afl = tool == Tool::kAflTmin;
  ASSIGN_OR_RETURN(const Programs programs,
                   BuildSubject(specimen.subject, {target},
                                is_afl ? Engine::kAfl : Engine::kLibFuzzer));
  const Path fuzzer = programs.fuzzer(target);
  Launch launch{.environment = programs.environment, .is_subject = true};
  if (is_afl) {
    launch.arguments = {"afl-tmin", "-t",   "10000", "-i",  input,
                        "-o",       output, "--",    fuzzer};
  } else {
    // Its own limit is for one step of many.
    launch.arguments = {fuzzer,
                        "-minimize_crash=1",
                        "-seed=1",
                        "-runs=1000000000",
                        "-exact_artifact_path=" + output.string(),
                        input};
  }
  // Either would otherwise spend much of its time on naming stack frames.
  SetSanitizerOptions(launch.environment,
                      {.finds_leaks = false, .aborts = is_afl});
  launch.environment["ASAN_OPTIONS"] += ":dedup_token_length=3";
  return launch;
}

absl::StatusOr<Shrinking> Shrink(Tool tool, const Specimen& specimen,
                                 const Scenario& buried) {
  const ScratchFolder folder;
  const Target target = buried.settings.target;
  const Path input = folder.path() / Cat("crash-", Name(target), "_fuzzer");
  const Path output = folder.path() / "smallest";
  const Path log = folder.path() / "log";
  RETURN_IF_ERROR(WriteScenarioFile(input, Form::kEngine, buried));
  ASSIGN_OR_RETURN(const Launch launch,
                   LaunchOf(tool, specimen, input, output));
  ASSIGN_OR_RETURN(
      const Cost cost,
      MeasureCost(launch, log, tool == Tool::kWsfuzz ? 1e9 : kRivalSeconds));
  // libFuzzer writes nothing until it has taken a step.
  const bool has_written = std::filesystem::exists(output);
  if (!has_written && cost.processor_seconds < kRivalSeconds) {
    return Error(kToolNames[static_cast<size_t>(tool)], " failed on ",
                 specimen.name, ":\n", ReadFile(log).value_or(""));
  }
  ASSIGN_OR_RETURN(const std::string bytes,
                   ReadFile(has_written ? output : input));
  // Ours may make a client's scenario a server's, and says so in it.
  const Scenario smallest = DecodeEngineForm(
      AsBytes(bytes),
      tool == Tool::kWsfuzz ? std::nullopt : std::optional(target));
  Player player(specimen.programs, absl::Seconds(1));
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(smallest, RequestKind::kVerdict));
  return Shrinking{
      cost, bytes.size(), WireBytesOf(smallest),
      examination.symptom && examination.symptom->signature ==
                                 specimen.reproducer.symptom.signature};
}

Row SummaryRow(Tool tool, const std::vector<Shrinking>& all) {
  const auto median = [&](auto figure, int places) {
    std::vector<double> values;
    values.reserve(all.size());
    for (const Shrinking& one : all) {
      values.push_back(static_cast<double>(figure(one)));
    }
    std::sort(values.begin(), values.end());
    return Decimal(
        (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2,
        places);
  };
  const auto kept =
      std::count_if(all.begin(), all.end(),
                    [](const Shrinking& one) { return one.keeps_signature; });
  return {
      "median",
      "",
      Cat(kToolNames[static_cast<size_t>(tool)]),
      median([](const Shrinking& one) { return one.cost.seconds; }, 2),
      median([](const Shrinking& one) { return one.cost.processor_seconds; },
             2),
      median([](const Shrinking& one) { return one.file_bytes; }, 1),
      median([](const Shrinking& one) { return one.wire_bytes; }, 1),
      Cat(kept, " of ", all.size())};
}

}  // namespace

absl::Status MeasureMinimizers(const std::vector<Specimen>& specimens,
                               bool rivals) {
  std::vector<Tool> tools = {Tool::kWsfuzz};
  if (rivals) tools.insert(tools.end(), {Tool::kLibFuzzer, Tool::kAflTmin});
  std::vector<Row> rows = {{"mutant", "buried at", "tool", "seconds", "CPU s",
                            "file bytes", "wire bytes", "signature kept"}};
  std::map<Tool, std::vector<Shrinking>> results;
  for (const Specimen& specimen : specimens) {
    ASSIGN_OR_RETURN(const Burial burial, Bury(specimen, kBuriedSize));
    for (const Tool tool : tools) {
      ASSIGN_OR_RETURN(const Shrinking result,
                       Shrink(tool, specimen, burial.scenario));
      results[tool].push_back(result);
      rows.push_back({specimen.name, Cat(burial.place),
                      Cat(kToolNames[static_cast<size_t>(tool)]),
                      Decimal(result.cost.seconds, 2),
                      Decimal(result.cost.processor_seconds, 2),
                      Cat(result.file_bytes), Cat(result.wire_bytes),
                      result.keeps_signature ? "yes" : "no"});
      ShowProgress(absl::StrJoin(rows.back(), "  "));
    }
  }
  for (const auto& [tool, all] : results) rows.push_back(SummaryRow(tool, all));
  Print(Table("lllrrrrl", rows));
  return absl::OkStatus();
}

}  // namespace wsfuzz
