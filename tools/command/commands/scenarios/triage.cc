#include <atomic>
#include <map>
#include <mutex>

#include "fuzz/scenario/text_form.h"
#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/support/console.h"
#include "tools/command/support/json.h"
#include "tools/command/support/parallel.h"

namespace wsfuzz {
namespace {

struct Group {
  std::vector<std::string> files;
  // Only the smallest is held, so memory does not grow with the files'
  // contents.
  Reproducer reproducer;
  Path reproducer_file;
  Path minimized;
};

struct Sorting {
  std::map<std::string, Group> groups;  // By signature.
  std::vector<std::string> clean;
  std::vector<std::string> unreadable;
};

void AddTo(Group& group, const Path& path, Reproducer reproducer) {
  // Ties go by name, so that the threads' order does not show.
  if (group.files.empty() ||
      std::pair(ExpandedSize(reproducer.scenario), path) <
          std::pair(ExpandedSize(group.reproducer.scenario),
                    group.reproducer_file)) {
    group.reproducer = std::move(reproducer);
    group.reproducer_file = path;
  }
  group.files.push_back(path);
}

class Triage {
 public:
  Triage(const TriageOptions& options, Programs programs)
      : options_(options), programs_(std::move(programs)) {}

  absl::Status Sort(const std::vector<Path>& paths) {
    RETURN_IF_ERROR(InParallel(
        "Played", paths.size(),
        [&](Player& player, size_t i) { return SortFile(player, paths[i]); }));
    for (auto& [signature, group] : sorting_.groups) {
      std::sort(group.files.begin(), group.files.end());
    }
    std::sort(sorting_.clean.begin(), sorting_.clean.end());
    std::sort(sorting_.unreadable.begin(), sorting_.unreadable.end());
    return absl::OkStatus();
  }

  absl::Status MinimizeEachGroup() {
    std::vector<Group*> groups;
    for (auto& [signature, group] : sorting_.groups) {
      group.minimized = options_.output / (SlugOf(signature) + ".ws");
      for (const std::string& file : group.files) {
        RETURN_IF_ERROR(RefuseToOverwrite(file, group.minimized));
      }
      groups.push_back(&group);
    }
    return InParallel(
        "Minimized", groups.size(), [&](Player& player, size_t i) {
          Group& group = *groups[i];
          ASSIGN_OR_RETURN(group.reproducer,
                           MinimizeReproducer(player, group.reproducer));
          return WriteReproducer(group.minimized, group.reproducer,
                                 options_.subject);
        });
  }

  const Sorting& sorting() const { return sorting_; }

 private:
  template <typename Work>
  absl::Status InParallel(std::string_view verb, size_t count, Work work) {
    std::atomic<size_t> done = 0;
    return ForEachInParallel(
        count, UsableCores(options_.jobs).size(),
        [&](size_t) { return Player(programs_); },
        [&](Player& player, size_t i) {
          absl::Status status = work(player, i);
          ShowProgress(Cat(verb, " ", Grouped(++done), " of ", Grouped(count)));
          return status;
        });
  }

  absl::Status SortFile(Player& player, const Path& path) {
    const absl::StatusOr<ScenarioFile> file =
        ScenarioFile::Read(path, options_.hints);
    std::optional<Reproducer> reproducer;
    if (file.ok()) {
      ASSIGN_OR_RETURN(reproducer, Reproduce(player, *file));
    }
    const std::lock_guard lock(mutex_);
    if (!file.ok()) {
      Note(file.status());
      sorting_.unreadable.push_back(path);
    } else if (!reproducer) {
      sorting_.clean.push_back(path);
    } else {
      Group& group = sorting_.groups[reproducer->symptom.signature];
      AddTo(group, path, *std::move(reproducer));
    }
    return absl::OkStatus();
  }

  const TriageOptions& options_;
  const Programs programs_;
  std::mutex mutex_;
  Sorting sorting_;
};

std::string SortingAsJson(const Sorting& sorting) {
  Json groups = Json::array();
  for (const auto& [signature, group] : sorting.groups) {
    groups.push_back({{"id", group.reproducer.symptom.id},
                      {"signature", signature},
                      {"reproducer", group.minimized.string()},
                      {"files", group.files}});
  }
  return JsonLine({{"findings", groups},
                   {"not_reproduced", sorting.clean},
                   {"unreadable", sorting.unreadable}});
}

std::string SortingAsText(const Sorting& sorting, const Subject& subject) {
  std::string text;
  for (const auto& [signature, group] : sorting.groups) {
    text += Cat(Count(group.files.size(), "file"), ": ",
                group.reproducer.symptom.explanation, "\n",
                Indent(WriteTextForm(group.reproducer.scenario), "    "),
                "\n  From:     ", Shown(group.reproducer_file),
                "\n  Show it:  ", ReplayLine(group.minimized, subject), "\n\n");
  }
  if (!sorting.clean.empty()) text += "These do not reproduce:\n";
  for (const std::string& file : sorting.clean) {
    text += Cat("  ", Shown(file), "\n");
  }
  return text + Cat(Count(sorting.groups.size(), "signature"), " on ",
                    subject.Describe(), "; ",
                    Count(sorting.clean.size(), "file"),
                    " did not reproduce.\n");
}

}  // namespace

ExitOr TriageCommand(const TriageOptions& options) {
  const std::vector<Path> paths =
      InputFiles(options.inputs, /*finds_only=*/true);
  ASSIGN_OR_RETURN(const Programs programs, BuildSubject(options.subject));
  Triage triage(options, programs);
  RETURN_IF_ERROR(triage.Sort(paths));
  RETURN_IF_ERROR(triage.MinimizeEachGroup());
  const Sorting& sorting = triage.sorting();
  Print(options.json ? SortingAsJson(sorting)
                     : SortingAsText(sorting, options.subject));
  if (!sorting.unreadable.empty()) return Exit::kTrouble;
  return sorting.groups.empty() ? Exit::kClean : Exit::kFinding;
}

}  // namespace wsfuzz
