#include "tools/command/fuzzing/summary.h"

#include <algorithm>

#include "fuzz/scenario/text_form.h"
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
    const bool is_broken =
        std::any_of(summary.findings.begin(), summary.findings.end(),
                    [&](const Finding& finding) {
                      return finding.reproducer.symptom.id == property.id;
                    });
    const uint64_t times = total.exercised[i];
    rows.push_back({Cat(property.id), Cat(property.name), Grouped(times),
                    is_broken   ? "BROKEN"
                    : times > 0 ? "held"
                                : "not exercised"});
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

std::string FindingText(const Finding& finding, const Subject& subject) {
  const Reproducer& reproducer = finding.reproducer;
  return Cat("Finding (", finding.status, "): ", reproducer.symptom.explanation,
             "\n", Indent(WriteTextForm(reproducer.scenario), "    "),
             "\n  Show it:   ", ReplayLine(finding.reproducer_path, subject),
             "\n  Keep it:   ", CommandName(), " regress ",
             ShellWord(finding.reproducer_path.string()),
             "\n  As found:  ", ReplayLine(finding.original_path, subject),
             "\n\n");
}

}  // namespace

std::string ProgressLine(const FleetReport& report, absl::Duration planned) {
  const Tally total = report.Total();
  const double rate = static_cast<double>(total.executions) /
                      absl::ToDoubleSeconds(report.elapsed);
  return Cat(absl::ToInt64Seconds(report.elapsed),
             planned == absl::InfiniteDuration()
                 ? ""
                 : Cat(" of ", absl::ToInt64Seconds(planned)),
             " s: ", Grouped(total.executions), " runs (",
             Grouped(static_cast<uint64_t>(rate)), "/s), ",
             ExercisedOfAll(total));
}

std::string SummaryAsText(const Summary& summary) {
  const Tally total = summary.report.Total();
  std::string text =
      Cat(PropertyTable(summary, total), "\n", TargetTable(summary), "\n");
  for (const Finding& finding : summary.findings) {
    text += FindingText(finding, summary.subject);
  }
  return text + Cat(Interrupted() ? "Stopped early. " : "", "Fuzzed ",
                    summary.subject.Describe(), ".\n",
                    Grouped(total.executions), " runs in ",
                    Decimal(absl::ToDoubleSeconds(summary.report.elapsed), 1),
                    " s, ", ExercisedOfAll(total), ", ",
                    summary.findings.empty()
                        ? "no finding"
                        : Count(summary.findings.size(), "finding"),
                    ".\n");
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
  for (size_t i = 0; i < kKernelPathNames.size(); ++i) {
    json["kernels"][Cat(kKernelPathNames[i])] = total.on_path[i];
  }
  for (const auto& [target, of_target] : summary.report.targets) {
    json["targets"][Cat(Name(target))] = {
        {"executions", of_target.tally.executions},
        {"seeds", of_target.seeds},
        {"corpus", FilesBelow(summary.folder.corpus(target)).size()}};
  }
  json["findings"] = Json::array();
  for (const Finding& finding : summary.findings) {
    const auto& [scenario, symptom] = finding.reproducer;
    json["findings"].push_back(
        {{"id", symptom.id},
         {"signature", symptom.signature},
         {"status", finding.status},
         {"target", Name(scenario.settings.target)},
         {"detail", symptom.detail},
         {"reproducer", finding.reproducer_path.string()},
         {"original", finding.original_path.string()}});
  }
  return JsonLine(json);
}

}  // namespace wsfuzz
