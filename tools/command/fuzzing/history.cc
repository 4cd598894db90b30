#include "tools/command/fuzzing/history.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "tools/command/fuzzing/judgement.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HistorySample, seconds, executions, coverage)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunRecord, flags, subject, started, seed,
                                   cores, exercised, waived, executions,
                                   not_checked, samples)

namespace {

constexpr size_t kMostSamples = 200;
constexpr double kSecondsBetweenWrites = 2;

HistorySample SampleOf(const PoolReport& report) {
  HistorySample sample{
      static_cast<double>(absl::ToInt64Milliseconds(report.elapsed)) / 1000,
      report.Total().executions};
  for (const auto& [target, of_target] : report.targets) {
    for (const auto& [engine, coverage] : of_target.coverage) {
      sample.coverage[Cat(Name(engine))][Cat(Name(target))] = coverage;
    }
  }
  return sample;
}

RunRecord RunFromJson(const Json& json) {
  RunRecord run = nlohmann::json(json);
  run.name = json.value("name", "");
  return run;
}

}  // namespace

std::vector<RunRecord> ReadRuns(const CampaignFolder& folder) {
  std::vector<RunRecord> runs;
  for (const Path& file : FilesBelow(folder.runs())) {
    absl::StatusOr<RunRecord> run = ReadJsonFile(file, RunFromJson);
    if (!run.ok()) {
      Note(run.status());
    } else if (!run->samples.empty()) {
      runs.push_back(*std::move(run));
    }
  }
  return runs;
}

HistoryWriter::HistoryWriter(const CampaignFolder& folder,
                             const Implementation& impl, const PoolPlan& plan,
                             const Result& abilities)
    : run_{LabelOf(impl).flags, impl.Describe(), TimeStamp(), plan.seed,
           plan.cores.size()},
      abilities_(abilities) {
  run_.name = abilities.name;
  uint64_t last = 0;
  for (const Path& file : FilesBelow(folder.runs())) {
    last = std::max<uint64_t>(last,
                              std::strtoull(file.stem().c_str(), nullptr, 10));
  }
  path_ = folder.runs() / absl::StrFormat("%06d.json", last + 1);
}

absl::Status HistoryWriter::Observe(const PoolReport& so_far) {
  const double seconds = absl::ToDoubleSeconds(so_far.elapsed);
  if (seconds >= next_sample_) {
    std::vector<HistorySample>& samples = run_.samples;
    if (samples.size() == kMostSamples) {
      for (size_t i = 1; i < kMostSamples / 2; ++i) samples[i] = samples[2 * i];
      samples.resize(kMostSamples / 2);
      between_samples_ *= 2;
    }
    samples.push_back(SampleOf(so_far));
    next_sample_ = seconds + between_samples_;
  }
  return seconds >= next_write_ ? Write(so_far) : absl::OkStatus();
}

absl::Status HistoryWriter::Write(const PoolReport& so_far) {
  const HistorySample latest = SampleOf(so_far);
  next_write_ = latest.seconds + kSecondsBetweenWrites;
  RunRecord run = run_;
  const Tally total = so_far.Total();
  NoteObscured(total.obscured, abilities_);
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const std::string id = Cat(kProperties[i].id);
    run.exercised[id] = total.exercised[i];
    if (total.waived[i] > 0) run.waived[id] = total.waived[i];
    const std::string& lack = abilities_.property_lacks[i];
    if (!lack.empty()) run.not_checked[id] = lack;
  }
  for (const auto& [target, of_target] : so_far.targets) {
    run.executions[Cat(Name(target))] = of_target.tally.executions;
  }
  std::erase_if(run.samples, [&](const HistorySample& sample) {
    return sample.seconds >= latest.seconds;
  });
  run.samples.push_back(latest);
  nlohmann::json json = run;
  json["name"] = run.name;
  return WriteFile(path_, JsonLine(json));
}

}  // namespace wsfuzz
