#include "tools/command/fuzzing/history.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

constexpr size_t kMostSamples = 200;
constexpr double kSecondsBetweenWrites = 2;

HistorySample SampleOf(const FleetReport& report) {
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

Json SampleAsJson(const HistorySample& sample) {
  return {{"seconds", sample.seconds},
          {"executions", sample.executions},
          {"coverage", sample.coverage}};
}

RunRecord RunFromJson(const Json& json) {
  RunRecord run;
  json.at("flags").get_to(run.subject.flags);
  json.at("subject").get_to(run.subject.description);
  json.at("started").get_to(run.started);
  json.at("seed").get_to(run.seed);
  json.at("cores").get_to(run.cores);
  json.at("exercised").get_to(run.exercised);
  json.at("waived").get_to(run.waived);
  json.at("not_checked").get_to(run.not_checked);
  json.at("executions").get_to(run.executions);
  for (const Json& entry : json.at("samples")) {
    HistorySample& sample = run.samples.emplace_back();
    entry.at("seconds").get_to(sample.seconds);
    entry.at("executions").get_to(sample.executions);
    entry.at("coverage").get_to(sample.coverage);
  }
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
                             const Subject& subject, const FleetPlan& plan,
                             const Result& abilities)
    : run_{LabelOf(subject), TimeStamp(), plan.seed, plan.cores.size()} {
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const std::string& lack = abilities.property_lacks[i];
    if (!lack.empty()) run_.not_checked[Cat(kProperties[i].id)] = lack;
  }
  uint64_t last = 0;
  for (const Path& file : FilesBelow(folder.runs())) {
    last = std::max<uint64_t>(last,
                              std::strtoull(file.stem().c_str(), nullptr, 10));
  }
  path_ = folder.runs() / absl::StrFormat("%06d.json", last + 1);
}

absl::Status HistoryWriter::Observe(const FleetReport& so_far) {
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

absl::Status HistoryWriter::Write(const FleetReport& so_far) {
  const HistorySample latest = SampleOf(so_far);
  next_write_ = latest.seconds + kSecondsBetweenWrites;
  Json json = {
      {"flags", run_.subject.flags}, {"subject", run_.subject.description},
      {"started", run_.started},     {"seed", run_.seed},
      {"cores", run_.cores},         {"executions", Json::object()},
      {"waived", Json::object()},    {"not_checked", run_.not_checked}};
  const Tally total = so_far.Total();
  for (size_t i = 0; i < kPropertyCount; ++i) {
    json["exercised"][Cat(kProperties[i].id)] = total.exercised[i];
    if (total.waived[i] > 0) {
      json["waived"][Cat(kProperties[i].id)] = total.waived[i];
    }
  }
  for (const auto& [target, of_target] : so_far.targets) {
    json["executions"][Cat(Name(target))] = of_target.tally.executions;
  }
  for (const HistorySample& sample : run_.samples) {
    if (sample.seconds < latest.seconds) {
      json["samples"].push_back(SampleAsJson(sample));
    }
  }
  json["samples"].push_back(SampleAsJson(latest));
  return WriteFile(path_, JsonLine(json));
}

}  // namespace wsfuzz
