#include "tools/command/fuzzing/summary.h"

#include <algorithm>

#include "tools/command/findings/reproducer.h"
#include "tools/command/implementation/unmatched_waivers.h"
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
    return Cat("Finding (", StandingOf(finding),
               ", did not show): ", finding.crash.signature, "\n  ",
               Shown(reproducer), "\n\n");
  }
  return Cat(
      "Finding (", StandingOf(finding), "): ", finding.crash.explanation, "\n",
      Indent(finding.ScenarioText(), "    "),
      "\n  Show it:   ", finding.ReplayCommand(reproducer), "\n  Keep it:   ",
      CommandLineOf("regress", finding.impl.flags, reproducer),
      "\n  As found:  ", finding.ReplayCommand(finding.original()), "\n\n");
}

// Such as "3 findings (1 new, 2 waived)".
std::string FindingCounts(const std::vector<FindingRecord>& findings) {
  if (findings.empty()) return "no finding";
  std::map<std::string_view, size_t> counts;
  for (const FindingRecord& finding : findings) ++counts[StandingOf(finding)];
  std::string text;
  for (const char* standing : {"new", "known", "flaky", "waived", "fixed"}) {
    if (!counts.contains(standing)) continue;
    text += Cat(text.empty() ? "" : ", ", counts[standing], " ", standing);
  }
  return Cat(Count(findings.size(), "finding"), " (", text, ")");
}

UnmatchedWaivers UnmatchedIn(const Summary& summary) {
  UnmatchedWaivers unmatched(summary.abilities.waivers, summary.report.Total());
  for (const FindingRecord& finding : summary.findings) {
    if (finding.has_shown) unmatched.Notice(finding.crash);
  }
  return unmatched;
}

}  // namespace

PropertyVerdict Summary::VerdictOn(size_t property) const {
  const Tally total = report.Total();
  return JudgeProperty(kProperties[property].id,
                       {total.exercised[property], total.waived[property],
                        abilities.property_lacks[property].empty()},
                       findings);
}

bool Summary::Fails(const FindingRecord& finding) const {
  return FailsRun(finding, fail_on, impl.strict);
}

std::string ProgressLine(const PoolReport& report, absl::Duration planned,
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
      Cat(PropertyTable(total.exercised, summary.abilities,
                        std::bind_front(&Summary::VerdictOn, &summary)),
          "\n", TargetTable(summary), "\n");
  for (const FindingRecord& finding : ByUrgency(summary.findings)) {
    text += FindingText(finding);
  }
  text += UnmatchedIn(summary).AsText();
  const auto is_strict_only = [&](const FindingRecord& finding) {
    return finding.has_shown && finding.crash.Counts(/*strict=*/true) &&
           !finding.crash.Counts(summary.impl.strict);
  };
  if (std::any_of(summary.findings.begin(), summary.findings.end(),
                  is_strict_only)) {
    text += "What breaks only the strict reading fails a run with --strict.\n";
  }
  return text + Cat(Interrupted() || !summary.report.failure.ok()
                        ? "Stopped early. "
                        : "",
                    "Fuzzed ", summary.impl.Describe(), ".\n",
                    Grouped(total.executions), " runs in ",
                    Decimal(absl::ToDoubleSeconds(summary.report.elapsed), 1),
                    " s, ", ExercisedOfAll(total), ", ",
                    FindingCounts(summary.findings), ".\n");
}

std::string SummaryAsJson(const Summary& summary) {
  const Tally total = summary.report.Total();
  Json json = {{"impl", summary.impl.name},
               {"model", summary.impl.WhyNoModel().empty()},
               {"seed", summary.plan.seed},
               {"seconds", absl::ToDoubleSeconds(summary.report.elapsed)},
               {"interrupted", Interrupted()},
               {"executions", total.executions},
               {"expanded_bytes", total.expanded_bytes}};
  for (size_t i = 0; i < kPropertyCount; ++i) {
    json["exercised"][Cat(kProperties[i].id)] = total.exercised[i];
    json["verdicts"][Cat(kProperties[i].id)] = Name(summary.VerdictOn(i));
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
      json["targets"][Cat(Name(target))]["coverage"][Cat(Name(engine))] =
          coverage;
    }
  }
  json["findings"] = Json::array();
  for (const FindingRecord& finding : summary.findings) {
    json["findings"].push_back(CrashAsJson(
        finding.crash, {{"status", Name(finding.status)},
                        {"fails", summary.Fails(finding)},
                        {"target", Name(finding.target)},
                        {"depends_on_state", finding.depends_on_state},
                        {"reproducer", finding.reproducer().string()},
                        {"original", finding.original().string()}}));
  }
  json["unmatched_waivers"] = UnmatchedIn(summary).AsJson();
  if (!summary.report.failure.ok()) {
    json["error"] = View(summary.report.failure.message());
  }
  return JsonLine(json);
}

}  // namespace wsfuzz
