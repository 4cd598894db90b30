#include "tools/command/report/page.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "report_style.h"
#include "tools/command/findings/bug_report.h"
#include "tools/command/fuzzing/judgement.h"
#include "tools/command/implementation/adapter_location.h"
#include "tools/command/implementation/checkout.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"

namespace wsfuzz {
namespace {

using TheoremsById = std::map<std::string, std::vector<std::string>>;

TheoremsById TheoremsFromCatalogue(const Json& catalogue) {
  TheoremsById theorems;
  for (const Json& property : catalogue) {
    property.at("theorems").get_to(theorems[property.at("id")]);
  }
  return theorems;
}

// All that the folder holds of one implementation and build.
struct Chapter {
  ImplementationLabel impl;
  std::vector<RunRecord> runs;
  std::vector<FindingRecord> findings;

  // What the library's adapter calls it, or failing that its folder's name.
  std::string Title() const {
    std::string name = impl.name();
    if (!IsOtherLibrary(name)) return name;
    if (!runs.empty() && !runs.back().name.empty()) return runs.back().name;
    return Path(name).filename();
  }
  Markup Heading() const {
    const std::string title = Title() + " ";
    const size_t repeated =
        impl.description.starts_with(title) ? title.size() : 0;
    return Series(title, Tag("small", impl.description.substr(repeated)));
  }
  // `part` is empty for the chapter itself.
  std::string Anchor(std::string_view part = "") const {
    return Cat("subject-", Digest(impl.flags), part.empty() ? "" : "-", part);
  }
};

// The latest to have run comes first.
std::vector<Chapter> ReadChapters(const CampaignFolder& folder) {
  std::vector<Chapter> chapters;
  const auto to_front = [&](const ImplementationLabel& impl) -> Chapter& {
    auto found = std::find_if(chapters.begin(), chapters.end(),
                              [&](const Chapter& chapter) {
                                return chapter.impl.IsSameImplementation(impl);
                              });
    if (found == chapters.end()) found = chapters.insert(found, {impl});
    std::rotate(chapters.begin(), found, found + 1);
    return chapters.front();
  };
  for (const FindingRecord& finding : ByUrgency(ReadFindings(folder).records)) {
    to_front(finding.impl).findings.push_back(finding);
  }
  for (const RunRecord& run : ReadRuns(folder)) {
    to_front({run.flags, run.subject}).runs.push_back(run);
  }
  return chapters;
}

Markup Classed(const char* tag, std::string_view kind, const Markup& content) {
  return Tag(tag, {{"class", Cat(kind)}}, content);
}

Markup Badge(std::string_view word) {
  return Classed("span",
                 Cat("badge ", absl::StrReplaceAll(Cat(word), {{" ", "-"}})),
                 word);
}

std::string ReadableTime(const std::string& stamp) {
  return absl::StrReplaceAll(stamp, {{"T", " "}, {"Z", " UTC"}});
}

std::string ReadableDuration(double seconds) {
  const auto whole = static_cast<uint64_t>(seconds);
  if (whole < 60) return Cat(Decimal(seconds, 1), " s");
  if (whole < 3600) return Cat(whole / 60, " min ", whole % 60, " s");
  return Cat(whole / 3600, " h ", whole / 60 % 60, " min");
}

std::string AnchorOf(const FindingRecord& finding) {
  return Cat("finding-", Digest(finding.folder.filename().string()));
}

// The timeline marks an offending byte with a line that begins "^^".
Markup MarkedTimeline(const std::string& timeline) {
  const std::vector<std::string> lines = absl::StrSplit(timeline, '\n');
  Markup marked;
  for (const std::string& line : lines) {
    const size_t start = line.find_first_not_of(' ');
    if (start == std::string::npos && &line == &lines.back()) break;
    marked += start != std::string::npos && line.substr(start, 2) == "^^"
                  ? Series(line.substr(0, start),
                           Tag("mark", line.substr(start)), "\n")
                  : Series(line, "\n");
  }
  return marked;
}

Markup LinkTo(const std::string& anchor, const Markup& content) {
  return Tag("a", {{"href", Cat("#", anchor)}}, content);
}

std::string_view WhatItBreaks(const CrashSignature& crash) {
  if (!FindId(crash.id)) return "crash";
  constexpr std::string_view kLevels[] = {"exact behaviour", "MUST",
                                          "strict reading"};
  return kLevels[static_cast<size_t>(crash.level)];
}

Markup FindingIndex(const std::vector<FindingRecord>& findings) {
  if (findings.empty()) return {};
  Markup rows = Tag("tr", Series(Tag("th", "Status"), Tag("th", "Finding"),
                                 Tag("th", "Kind"), Tag("th", "Target")));
  for (const FindingRecord& finding : findings) {
    rows += Tag(
        "tr",
        Series(Tag("td", Badge(StandingOf(finding))),
               Tag("td", LinkTo(AnchorOf(finding), finding.crash.signature)),
               Tag("td", WhatItBreaks(finding.crash)),
               Tag("td", Name(finding.target))));
  }
  return Classed("table", "index", rows);
}

// Nothing if its reproducer is lost, or is not enough to show it.
Markup BugReportOf(const FindingRecord& finding, const std::string& library) {
  const absl::StatusOr<ScenarioFile> file =
      ScenarioFile::Read(finding.reproducer());
  if (!file.ok() || finding.depends_on_state) return {};
  return Tag(
      "details", {{"open", ""}},
      Series(Tag("summary", "For the bug tracker"),
             Classed("pre", "paste",
                     BugReport(library, {file->scenario(), finding.crash}))));
}

Markup FindingCard(const FindingRecord& finding, const std::string& library) {
  const auto block = [](const char* title, const Markup& text) {
    if (text.source().empty()) return Markup();
    return Tag("div", Series(Tag("h5", title), Tag("pre", text)));
  };
  const Markup facts =
      Classed("p", "quiet",
              Cat("Target ", Name(finding.target), " · first seen ",
                  ReadableTime(finding.first_seen), " · last seen ",
                  ReadableTime(finding.last_seen),
                  finding.is_minimized ? "" : " · not minimized"));
  return Tag(
      "article",
      {{"id", AnchorOf(finding)}, {"class", Cat(StandingOf(finding))}},
      Series(Tag("h4", Series(Badge(StandingOf(finding)), " ",
                              finding.crash.signature)),
             facts,
             Classed("div", "beside",
                     Series(block("What happened", finding.crash.explanation),
                            block("Reproducer", finding.ScenarioText()))),
             block("Timeline", MarkedTimeline(finding.timeline)),
             block("Replay", finding.ReplayCommand(finding.reproducer())),
             BugReportOf(finding, library)));
}

class ChapterWriter {
 public:
  ChapterWriter(const Chapter& chapter, const CampaignFolder& folder,
                const TheoremsById& theorems)
      : chapter_(chapter), folder_(folder), theorems_(theorems) {
    for (const RunRecord& run : chapter.runs) {
      for (const auto& [id, times] : run.exercised) {
        exposure_[id].exercised += times;
      }
      for (const auto& [id, times] : run.waived) exposure_[id].waived += times;
      for (const auto& [name, count] : run.executions) {
        by_target_[name] += count;
      }
      seconds_ += run.samples.back().seconds;
      executions_ += run.samples.back().executions;
    }
    if (chapter.runs.empty()) return;
    for (const auto& [id, why] : chapter.runs.back().not_checked) {
      exposure_[id].is_checked = false;
    }
  }

  Markup Write() {
    Markup plots;
    for (const Plot& plot : HistoryPlots(chapter_.runs)) {
      plots += DrawPlot(plot);
    }
    Markup findings;
    for (const FindingRecord& finding : chapter_.findings) {
      findings += FindingCard(finding, chapter_.Title());
    }
    if (chapter_.findings.empty()) findings = Classed("p", "quiet", "None.");
    Markup links;
    Markup parts;
    const auto add_part = [&](const char* title, const char* gloss,
                              const Markup& content) {
      const std::string anchor = chapter_.Anchor(SlugOf(title));
      links += LinkTo(anchor, title);
      parts += Series(
          Tag("h3", {{"id", anchor}}, Series(title, " ", Tag("small", gloss))),
          content);
    };
    add_part("Over time", "of fuzzing; a tick below the axis is a resumption",
             Classed("div", "plots", plots));
    add_part("Properties",
             "each with its theorem, the times that its condition arose, and "
             "its verdict",
             Grid());
    add_part("Findings", "", findings);
    add_part("Targets", "", TargetRows());
    return Series(Tag("h2", chapter_.Heading()), Figures(), Tag("nav", links),
                  FindingIndex(chapter_.findings), parts);
  }

  // Its verdict, as a link to its finding if it has one.
  Markup BadgeOf(const Property& property) {
    Markup badge = Badge(Name(VerdictOf(property)));
    for (const FindingRecord& finding : chapter_.findings) {
      if (finding.crash.id == property.id) {
        return LinkTo(AnchorOf(finding), badge);
      }
    }
    return badge;
  }

 private:
  PropertyVerdict VerdictOf(const Property& property) {
    return JudgeProperty(property.id, exposure_[Cat(property.id)],
                         chapter_.findings);
  }

  Markup Figures() {
    const auto figure = [](const std::string& value, const std::string& label,
                           std::string_view kind = "") {
      return Classed("li", kind, Series(Tag("b", value), label));
    };
    const auto held =
        std::count_if(kProperties.begin(), kProperties.begin() + kPropertyCount,
                      [&](const Property& property) {
                        return VerdictOf(property) == PropertyVerdict::kHeld;
                      });
    size_t open = 0;
    std::map<std::string_view, size_t, std::greater<>> settled;
    for (const FindingRecord& finding : chapter_.findings) {
      ++(IsOpen(finding) ? open : settled[StandingOf(finding)]);
    }
    std::string label = open == 1 ? "open finding" : "open findings";
    for (const auto& [standing, count] : settled) {
      label += Cat(", ", count, " ", standing);
    }
    return Classed("ul", "figures",
                   Series(figure(Cat(open), label,
                                 open > 0          ? "broken"
                                 : executions_ > 0 ? "held"
                                                   : ""),
                          figure(Cat(held, " of ", kPropertyCount),
                                 "properties exercised and held"),
                          figure(Grouped(executions_), "executions"),
                          figure(ReadableDuration(seconds_),
                                 Cat("of fuzzing, in ",
                                     Count(chapter_.runs.size(), "run")))));
  }

  Markup Grid() {
    Markup cells;
    for (size_t i = 0; i < kPropertyCount; ++i) cells += Cell(kProperties[i]);
    return Classed("ul", "grid", cells);
  }

  Markup Cell(const Property& property) {
    const std::string id(property.id);
    const PropertyVerdict verdict = VerdictOf(property);
    const Markup badge = BadgeOf(property);
    const auto proved = theorems_.find(id);
    const bool has_theorem =
        proved != theorems_.end() && !proved->second.empty();
    const std::string names =
        has_theorem ? absl::StrJoin(proved->second, ", ") : "monitor only";
    return Tag(
        "li",
        {{"data-id", id},
         {"data-verdict", Cat(Name(verdict))},
         {"title",
          Cat(property.statement,
              property.section.empty()
                  ? ""
                  : Cat(" (RFC ", property.rfc, ", ", property.section, ")"))}},
        Series(Tag("header", Series(Tag("b", id),
                                    Classed("span", "times",
                                            Grouped(exposure_[id].exercised)),
                                    badge)),
               Tag("p", property.name), Tag("code", names)));
  }

  Markup TargetRows() {
    Markup rows = Tag("tr", Series(Tag("th", "Target"), Tag("th", "Executions"),
                                   Tag("th", "Corpus")));
    for (const Target target : kAllTargets) {
      const auto count = by_target_.find(Cat(Name(target)));
      if (count == by_target_.end()) continue;
      rows += Tag(
          "tr",
          Series(
              Tag("td", count->first), Tag("td", Grouped(count->second)),
              Tag("td", Grouped(FilesBelow(folder_.corpus(target)).size()))));
    }
    return Tag("table", rows);
  }

  const Chapter& chapter_;
  const CampaignFolder& folder_;
  const TheoremsById& theorems_;
  std::map<std::string, Exposure> exposure_;
  CountsByName by_target_;
  double seconds_ = 0;
  uint64_t executions_ = 0;
};

// A row for each property, and a column for each implementation.
Markup Comparison(const std::vector<Chapter>& chapters,
                  std::vector<ChapterWriter>& writers) {
  Markup head = Tag("th", "Property");
  for (const Chapter& chapter : chapters) {
    head += Tag("th", LinkTo(chapter.Anchor(), chapter.Heading()));
  }
  Markup rows = Tag("tr", head);
  for (const Property& property :
       std::span(kProperties).first(kPropertyCount)) {
    Markup cells = Tag("td", Series(Tag("b", property.id), " ", property.name));
    for (ChapterWriter& writer : writers) {
      cells += Tag("td", writer.BadgeOf(property));
    }
    rows += Tag("tr", cells);
  }
  return Tag("section", Series(Tag("h2", "Side by side"),
                               Classed("table", "comparison", rows)));
}

constexpr std::string_view kPageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
)";

}  // namespace

absl::StatusOr<std::string> ReportPage(const CampaignFolder& folder) {
  ASSIGN_OR_RETURN(
      const TheoremsById theorems,
      ReadJsonFile(InCheckout("fuzz/catalogue.json"), TheoremsFromCatalogue));
  const std::vector<Chapter> chapters = ReadChapters(folder);
  if (chapters.empty()) return Error(Shown(folder.root()), " holds no run yet");
  Markup links;
  Markup sections;
  std::vector<ChapterWriter> writers;
  for (const Chapter& chapter : chapters) {
    links += LinkTo(chapter.Anchor(), chapter.Heading());
    sections += Tag("section", {{"id", chapter.Anchor()}},
                    writers.emplace_back(chapter, folder, theorems).Write());
  }
  const Markup banner =
      Series(Tag("h1", "wsfuzz report"),
             Classed("p", "quiet",
                     Cat(Shown(folder.root()), " · ", ReadableTime(TimeStamp()),
                         " · wsfuzz " WSFUZZ_VERSION)));
  const Markup body =
      Series(Tag("header", banner),
             chapters.size() > 1
                 ? Series(Tag("nav", links), Comparison(chapters, writers))
                 : Markup(),
             sections);
  return Cat(kPageHead,
             Tag("title", Cat(chapters[0].Title(), ": wsfuzz report")).source(),
             "\n<style>\n", kReportStyle, "</style></head>\n",
             Tag("body", body).source(), "</html>\n");
}

}  // namespace wsfuzz
