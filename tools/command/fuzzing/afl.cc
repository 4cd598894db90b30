#include <cstdlib>

#include "absl/strings/str_replace.h"
#include "fuzz/ipc/environment.h"
#include "tools/command/fuzzing/job.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/implementation/player.h"

namespace wsfuzz {
namespace {

Path AflOutput(const JobPlan& plan) {
  return std::filesystem::absolute(plan.folder / "afl");
}

Path AflInputs(const JobPlan& plan) {
  return std::filesystem::absolute(plan.folder / "inputs");
}

// AFL++ takes one folder of inputs, and no empty one.
absl::StatusOr<Path> GatherInputs(const JobPlan& plan) {
  const Path inputs = AflInputs(plan);
  RETURN_IF_ERROR(WriteFile(inputs / "newline", "\n"));
  size_t count = 0;
  for (const Path& folder : {plan.inputs, plan.fresh}) {
    for (const Path& file : FilesBelow(folder)) {
      // libFuzzer may be replacing its fresh inputs by smaller ones.
      std::error_code vanished;
      std::filesystem::copy_file(file, inputs / Cat(++count), vanished);
    }
  }
  return inputs;
}

}  // namespace

absl::StatusOr<Launch> AflLaunch(const JobPlan& plan) {
  ASSIGN_OR_RETURN(const Path inputs, GatherInputs(plan));
  const Path fuzzer = plan.programs.fuzzer(plan.target);
  Launch launch{
      {"afl-fuzz", "-i", inputs, "-o", AflOutput(plan), "-t",
       Cat(absl::ToInt64Milliseconds(kHangTime))},
      {
          // No system tuning, and no claim on a core of its own.
          {"AFL_SKIP_CPUFREQ", "1"},
          {"AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES", "1"},
          {"AFL_NO_AFFINITY", "1"},
          {"AFL_NO_UI", "1"},
          // A short run would be spent on measuring and trimming its inputs.
          {"AFL_FAST_CAL", "1"},
          {"AFL_CMPLOG_ONLY_NEW", "1"},
          {"AFL_DISABLE_TRIM", "1"},
          {environment::kMutatorTarget, Cat(Name(plan.target))},
      }};
  RETURN_IF_ERROR(AddOptionsOfAflVersion(fuzzer, launch));
  launch.is_guarded = true;
  if (!plan.outlasts_crashes) launch.environment["AFL_BENCH_UNTIL_CRASH"] = "1";
  if (!plan.afl_mutator.empty()) {
    launch.environment["AFL_CUSTOM_MUTATOR_LIBRARY"] = plan.afl_mutator;
  }
  const auto add = [&](std::string_view flag, std::string value) {
    launch.arguments.emplace_back(flag);
    launch.arguments.push_back(std::move(value));
  };
  if (plan.uses_dictionary) {
    add("-x", InCheckout("dictionaries") / Cat(Name(plan.target), ".dict"));
  }
  if (plan.runs) {
    add("-E", Cat(*plan.runs));
    // With a seed AFL++ stops timing its inputs, and favours slow ones as much.
    add("-s", Cat(plan.seed));
  }
  add("--", fuzzer);
  SetSanitizerOptions(
      launch.environment,
      {.is_fuzzer = true, .finds_leaks = plan.finds_leaks, .aborts = true});
  return launch;
}

std::vector<Find> AflFinds(const JobPlan& plan) {
  std::vector<Find> finds;
  for (const std::string_view kind : {"crashes", "hangs"}) {
    for (const Path& file : FilesBelow(AflOutput(plan) / "default" / kind)) {
      if (file.filename() == "README.txt") continue;
      finds.push_back({plan.target, file, plan.log(), kind == "hangs"});
    }
  }
  return finds;
}

// AFL++ does not save a starting input that crashes or hangs. It skips it, and
// says so in its log alone.
void ReadAflLine(const std::string& line, const JobPlan& plan, LogNews& news) {
  constexpr std::string_view kBefore = ",orig:";
  if (const size_t at = line.find(kBefore); at != std::string::npos) {
    const size_t start = at + kBefore.size();
    news.being_played = line.substr(start, line.find('\'', start) - start);
  }
  if (line.find(" results in a ") != std::string::npos) {
    news.finds.push_back({plan.target, AflInputs(plan) / news.being_played,
                          plan.log(),
                          line.find("a timeout") != std::string::npos});
  }
}

uint64_t AflCoverage(const JobPlan& plan) {
  const std::string stats =
      ReadFile(AflOutput(plan) / "default" / "fuzzer_stats").value_or("");
  const size_t colon = stats.find(':', stats.find("\nedges_found"));
  if (colon == std::string::npos) return 0;
  return std::strtoull(&stats[colon + 1], nullptr, 10);
}

void RemoveAflColons(const JobPlan& plan) {
  const Path output = AflOutput(plan) / "default";
  std::filesystem::remove_all(output / "queue");
  for (const Path& file : FilesBelow(output)) {
    const std::string name = file.filename();
    std::filesystem::rename(
        file, file.parent_path() / absl::StrReplaceAll(name, {{":", "_"}}));
  }
}

std::vector<Path> AflDiscoveries(const JobPlan& plan) {
  std::vector<Path> files = FilesBelow(AflOutput(plan) / "default" / "queue");
  std::erase_if(files, [](const Path& file) {
    return file.filename().string().find(",orig:") != std::string::npos;
  });
  return files;
}

}  // namespace wsfuzz
