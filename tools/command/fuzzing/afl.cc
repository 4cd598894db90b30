#include "fuzz/targets/environment.h"
#include "tools/command/fuzzing/job.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/subject/player.h"

namespace wsfuzz {
namespace {

Path AflOutput(const JobPlan& plan) {
  return std::filesystem::absolute(plan.folder / "afl");
}

Path AflInputs(const JobPlan& plan) {
  return std::filesystem::absolute(plan.folder / "inputs");
}

// AFL++ does not save a starting input that crashes or hangs. It skips it, and
// says so in its log alone.
std::vector<Path> SkippedInputs(const JobPlan& plan) {
  constexpr std::string_view kBefore = ",orig:";
  const std::string log = ReadFile(plan.log()).value_or("");
  std::vector<Path> inputs;
  for (size_t at = 0;
       (at = log.find(" results in a ", at + 1)) != std::string::npos;) {
    const size_t name = log.rfind(kBefore, at);
    if (name == std::string::npos) continue;
    const size_t start = name + kBefore.size();
    inputs.push_back(AflInputs(plan) /
                     log.substr(start, log.find('\'', start) - start));
  }
  return inputs;
}

// AFL++ takes one folder of inputs, and no empty one.
absl::StatusOr<Path> GatherInputs(const JobPlan& plan) {
  const Path inputs = AflInputs(plan);
  RETURN_IF_ERROR(WriteFile(inputs / "newline", "\n"));
  size_t count = 0;
  for (const Path& folder : {plan.seeds, plan.corpus}) {
    for (const Path& file : FilesBelow(folder)) {
      // libFuzzer may be replacing files of the corpus by smaller ones.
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
      {"afl-fuzz", "-i", inputs, "-o", AflOutput(plan), "-G",
       Cat(kLongestInput), "-t", Cat(absl::ToInt64Milliseconds(kHangTime)),
       "-c", fuzzer},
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
          // Stop at the first finding.
          {"AFL_BENCH_UNTIL_CRASH", "1"},
          {environment::kMutatorTarget, Cat(Name(plan.target))},
      }};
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
  AddSanitizerOptions(
      launch.environment,
      Cat(kSanitizerOptionsForSpeed, ":abort_on_error=1:detect_leaks=0"));
  // AFL++ checks this one for an exit code of its own, and no build here uses
  // it.
  launch.environment.erase("MSAN_OPTIONS");
  return launch;
}

std::vector<Path> AflFinds(const JobPlan& plan) {
  std::vector<Path> finds = SkippedInputs(plan);
  for (const char* kind : {"crashes", "hangs"}) {
    for (Path& file : FilesBelow(AflOutput(plan) / "default" / kind)) {
      if (file.filename() != "README.txt") finds.push_back(std::move(file));
    }
  }
  return finds;
}

absl::Status AddAflQueueToCorpus(const JobPlan& plan) {
  for (const Path& file : FilesBelow(AflOutput(plan) / "default" / "queue")) {
    if (file.filename().string().find(",orig:") != std::string::npos) continue;
    ASSIGN_OR_RETURN(const std::string input, ReadFile(file));
    RETURN_IF_ERROR(WriteFile(plan.corpus / Digest(input), input));
  }
  return absl::OkStatus();
}

}  // namespace wsfuzz
