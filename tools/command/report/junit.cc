#include "tools/command/fuzzing/summary.h"
#include "tools/command/report/markup.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

class JunitSuite {
 public:
  // `outcome` is "failure", "error", "skipped", or null for a pass.
  void Add(const char* group, std::string name, const char* outcome = nullptr,
           std::string message = "", const std::string& text = "") {
    Markup content;
    if (outcome) {
      ++counts_[outcome];
      content = Tag(outcome, {{"message", std::move(message)}}, text);
    }
    ++tests_;
    cases_ += Series(Tag("testcase",
                         {{"classname", Cat("wsfuzz.", group)},
                          {"name", std::move(name)},
                          {"time", "0"}},
                         content),
                     "\n");
  }

  std::string Write(std::string name, absl::Duration time) {
    const Markup suite =
        Tag("testsuite",
            {{"name", std::move(name)},
             {"tests", Cat(tests_)},
             {"failures", Cat(counts_["failure"])},
             {"errors", Cat(counts_["error"])},
             {"skipped", Cat(counts_["skipped"])},
             {"time", Decimal(absl::ToDoubleSeconds(time), 3)}},
            Series("\n", cases_));
    return Cat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n",
               Tag("testsuites", suite).source(), "\n");
  }

 private:
  Markup cases_;
  size_t tests_ = 0;
  std::map<std::string, size_t> counts_;
};

// A finding that does not fail the run skips its case, which did not pass.
void AddJunitCase(JunitSuite& suite, const char* group, const std::string& name,
                  std::vector<FindingRecord> findings, const Summary& summary,
                  std::string_view why_skipped) {
  std::erase_if(findings, [](const FindingRecord& finding) {
    return !finding.has_shown;
  });
  if (findings.empty()) {
    return suite.Add(group, name, why_skipped.empty() ? nullptr : "skipped",
                     Cat(why_skipped));
  }
  bool fails = false;
  std::string message;
  std::string text;
  for (const FindingRecord& finding : findings) {
    fails |= summary.Fails(finding);
    message += Cat(message.empty() ? "" : "; ", finding.crash.signature, " (",
                   Name(finding.status), ")");
    text += Cat(finding.crash.explanation, "\n",
                Indent(finding.ScenarioText(), "    "), "\n",
                finding.ReplayCommand(finding.reproducer()), "\n\n");
  }
  suite.Add(group, name, fails ? "failure" : "skipped", message, text);
}

}  // namespace

std::string SummaryAsJunit(const Summary& summary) {
  std::map<Id, std::vector<FindingRecord>> by_id;
  for (const FindingRecord& finding : summary.findings) {
    by_id[FindId(finding.crash.id).value_or(Id::kDiff)].push_back(finding);
  }
  JunitSuite suite;
  const Tally total = summary.report.Total();
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const Property& property = kProperties[i];
    const PropertyVerdict verdict = summary.VerdictOn(i);
    AddJunitCase(suite, "properties", Cat(property.id, " ", property.name),
                 by_id[static_cast<Id>(i)], summary,
                 verdict == PropertyVerdict::kHeld ? "" : Name(verdict));
  }
  AddJunitCase(suite, "run", "No crash, hang or difference from the model",
               by_id[Id::kDiff], summary,
               total.executions > 0 ? "" : "nothing was played");
  const absl::Status& failure = summary.report.failure;
  suite.Add("run", "The run ended", failure.ok() ? nullptr : "error",
            Cat(View(failure.message())));
  return suite.Write(Cat("wsfuzz: ", summary.impl.Describe()),
                     summary.report.elapsed);
}

std::string UnfinishedRunAsJunit() {
  JunitSuite suite;
  suite.Add("run", "The run ended", "error",
            "it was killed, or could not start");
  return suite.Write("wsfuzz", absl::ZeroDuration());
}

}  // namespace wsfuzz
