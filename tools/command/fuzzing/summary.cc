#include "tools/command/fuzzing/summary.h"

#include <algorithm>

#include "tools/command/fuzzing/history.h"
#include "tools/command/subject/checkout.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

std::string ExercisedOfAll(const Tally& tally) {
  const auto unseen =
      std::count(tally.exercised.begin(), tally.exercised.end(), 0U);
  return Cat(kPropertyCount - static_cast<size_t>(unseen), " of ",
             kPropertyCount, " properties exercised");
}

std::string PropertyTable(const Summary& summary, const Tally& total) {
  std::vector<Row> rows = {{"ID", "Property", "Exercised", "Verdict"}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const Property& property = kProperties[i];
    const uint64_t times = total.exercised[i];
    const PropertyVerdict verdict =
        JudgeProperty(property.id, times, summary.findings);
    rows.push_back(
        {Cat(property.id), Cat(property.name), Grouped(times),
         verdict == PropertyVerdict::kBroken ? "BROKEN" : Cat(Name(verdict))});
  }
  return Table("llrl", rows);
}

std::string TargetTable(const Summary& summary) {
  std::vector<Row> rows = {{"Target", "Runs", "Seeds", "Corpus"}};
  for (const auto& [target, of_target] : summary.report.targets) {
    rows.push_back({Cat(Name(target)), Grouped(of_target.tally.executions),
                    Grouped(of_target.seeds),
                    Grouped(FilesBelow(summary.folder.corpus(target)).size())});
  }
  return Table("lrrr", rows);
}

std::string FindingText(const FindingRecord& finding) {
  const Path reproducer = finding.reproducer();
  if (!finding.has_shown) {
    return Cat("Finding (", Name(finding.status),
               ", did not show): ", finding.symptom.signature, "\n  ",
               Shown(reproducer), "\n\n");
  }
  return Cat(
      "Finding (", Name(finding.status), "): ", finding.symptom.explanation,
      "\n", Indent(finding.ScenarioText(), "    "),
      "\n  Show it:   ", finding.ReplayCommand(reproducer),
      "\n  Keep it:   ", CommandName(), " regress ",
      ShellWord(reproducer.string()),
      "\n  As found:  ", finding.ReplayCommand(finding.original()), "\n\n");
}

// Such as "3 findings (1 new, 2 known)".
std::string FindingCounts(const std::vector<FindingRecord>& findings) {
  if (findings.empty()) return "no finding";
  std::map<FindingStatus, size_t> counts;
  for (const FindingRecord& finding : findings) ++counts[finding.status];
  std::string text;
  for (const auto& [status, count] : counts) {
    text += Cat(text.empty() ? "" : ", ", count, " ", Name(status));
  }
  return Cat(Count(findings.size(), "finding"), " (", text, ")");
}

}  // namespace

std::string ProgressLine(const FleetReport& report, absl::Duration planned,
                         const std::vector<FindingRecord>& findings) {
  const Tally total = report.Total();
  const double rate = static_cast<double>(total.executions) /
                      absl::ToDoubleSeconds(report.elapsed);
  return Cat(absl::ToInt64Seconds(report.elapsed),
             planned == absl::InfiniteDuration()
                 ? ""
                 : Cat(" of ", absl::ToInt64Seconds(planned)),
             " s: ", Grouped(total.executions), " runs (",
             Grouped(static_cast<uint64_t>(rate)), "/s), ",
             ExercisedOfAll(total),
             findings.empty() ? "" : Cat(", ", FindingCounts(findings)));
}

std::string SummaryAsText(const Summary& summary) {
  const Tally total = summary.report.Total();
  std::string text =
      Cat(PropertyTable(summary, total), "\n", TargetTable(summary), "\n");
  for (const FindingRecord& finding : summary.findings) {
    text += FindingText(finding);
  }
  return text + Cat(Interrupted() || !summary.report.failure.ok()
                        ? "Stopped early. "
                        : "",
                    "Fuzzed ", summary.subject.Describe(), ".\n",
                    Grouped(total.executions), " runs in ",
                    Decimal(absl::ToDoubleSeconds(summary.report.elapsed), 1),
                    " s, ", ExercisedOfAll(total), ", ",
                    FindingCounts(summary.findings), ".\n");
}

std::string SummaryAsJson(const Summary& summary) {
  const Tally total = summary.report.Total();
  Json json = {{"impl", summary.subject.implementation},
               {"model", summary.subject.WhyNoModel().empty()},
               {"seed", summary.plan.seed},
               {"seconds", absl::ToDoubleSeconds(summary.report.elapsed)},
               {"interrupted", Interrupted()},
               {"executions", total.executions},
               {"expanded_bytes", total.expanded_bytes}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    json["exercised"][Cat(kProperties[i].id)] = total.exercised[i];
  }
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const std::string_view id = kProperties[i].id;
    json["verdicts"][Cat(id)] =
        Name(JudgeProperty(id, total.exercised[i], summary.findings));
  }
  for (size_t i = 0; i < kKernelPathNames.size(); ++i) {
    json["kernels"][Cat(kKernelPathNames[i])] = total.on_path[i];
  }
  for (const auto& [target, of_target] : summary.report.targets) {
    json["targets"][Cat(Name(target))] = {
        {"executions", of_target.tally.executions},
        {"seeds", of_target.seeds},
        {"corpus", FilesBelow(summary.folder.corpus(target)).size()}};
    for (const auto& [engine, coverage] : of_target.coverage) {
      json["targets"][Cat(Name(target))]["coverage"][EngineName(engine)] =
          coverage;
    }
  }
  json["findings"] = Json::array();
  for (const FindingRecord& finding : summary.findings) {
    json["findings"].push_back({{"id", finding.symptom.id},
                                {"signature", finding.symptom.signature},
                                {"status", Name(finding.status)},
                                {"fails", FailsRun(finding, summary.fail_on)},
                                {"target", Name(finding.target)},
                                {"detail", finding.symptom.detail},
                                {"reproducer", finding.reproducer().string()},
                                {"original", finding.original().string()}});
  }
  if (!summary.report.failure.ok()) {
    json["error"] = std::string(summary.report.failure.message());
  }
  return JsonLine(json);
}

}  // namespace wsfuzz
