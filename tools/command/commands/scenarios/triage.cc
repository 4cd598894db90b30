#include <atomic>
#include <map>
#include <mutex>

#include "absl/strings/str_replace.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/commands/scenarios/commands.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"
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
  bool is_minimal = false;
};

struct Sorting {
  // By signature, and by the index of the subject that shows it.
  std::map<std::pair<std::string, size_t>, Group> groups;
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
  Triage(const TriageOptions& options, const std::vector<Subject>& subjects,
         std::vector<Programs> programs)
      : options_(options),
        subjects_(subjects),
        programs_(std::move(programs)) {}

  absl::Status Sort(const std::vector<InputFile>& files) {
    RETURN_IF_ERROR(
        InParallel("Played", files.size(), [&](Players& players, size_t i) {
          return SortFile(players, files[i]);
        }));
    for (auto& [key, group] : sorting_.groups) {
      std::sort(group.files.begin(), group.files.end());
    }
    std::sort(sorting_.clean.begin(), sorting_.clean.end());
    std::sort(sorting_.unreadable.begin(), sorting_.unreadable.end());
    return absl::OkStatus();
  }

  absl::Status MinimizeEachGroup() {
    std::vector<std::pair<Group*, size_t>> groups;
    for (auto& [key, group] : sorting_.groups) {
      const auto& [signature, subject] = key;
      const std::string name =
          subjects_.size() == 1
              ? signature
              : Cat(signature, " on ",
                    absl::StrReplaceAll(subjects_[subject].implementation,
                                        {{":", " "}}));
      group.minimized = options_.output / (SlugOf(name) + ".ws");
      for (const std::string& file : group.files) {
        RETURN_IF_ERROR(RefuseToOverwrite(file, group.minimized));
      }
      groups.emplace_back(&group, subject);
    }
    return InParallel(
        "Minimized", groups.size(), [&](Players& players, size_t i) {
          const auto [group, subject] = groups[i];
          ASSIGN_OR_RETURN(
              const MinimizedReproducer smallest,
              MinimizeReproducer(players[subject], group->reproducer,
                                 options_.limits()));
          group->reproducer = {smallest.scenario, smallest.symptom};
          group->is_minimal = smallest.is_minimal;
          return WriteReproducer(group->minimized, group->reproducer,
                                 subjects_[subject]);
        });
  }

  const Sorting& sorting() const { return sorting_; }

 private:
  using Players = std::vector<Player>;  // One for each subject.

  template <typename Work>
  absl::Status InParallel(std::string_view verb, size_t count, Work work) {
    std::atomic<size_t> done = 0;
    return ForEachInParallel(
        count, UsableCores(options_.jobs).size(),
        [&](size_t) {
          Players players;
          for (const Programs& programs : programs_) {
            players.push_back(options_.MakePlayer(programs));
          }
          return players;
        },
        [&](Players& players, size_t i) {
          absl::Status status = work(players, i);
          ShowProgress(Cat(verb, " ", Grouped(++done), " of ", Grouped(count)));
          return status;
        });
  }

  absl::Status SortFile(Players& players, const InputFile& input) {
    const Path& path = input.path;
    const absl::StatusOr<ScenarioFile> file =
        ScenarioFile::Read(input, options_.hints);
    if (!file.ok()) {
      Note(file.status());
      const std::lock_guard lock(mutex_);
      sorting_.unreadable.push_back(path);
      return absl::OkStatus();
    }
    for (const Target target : file->targets()) {
      for (size_t i = 0; i < players.size(); ++i) {
        ASSIGN_OR_RETURN(auto reproducer, Reproduce(players[i], *file, target));
        if (!reproducer) continue;
        const std::lock_guard lock(mutex_);
        Group& group = sorting_.groups[{reproducer->symptom.signature, i}];
        AddTo(group, path, *std::move(reproducer));
        return absl::OkStatus();
      }
    }
    const std::lock_guard lock(mutex_);
    sorting_.clean.push_back(path);
    return absl::OkStatus();
  }

  const TriageOptions& options_;
  const std::vector<Subject>& subjects_;
  const std::vector<Programs> programs_;
  std::mutex mutex_;
  Sorting sorting_;
};

std::string SortingAsJson(const Sorting& sorting,
                          const std::vector<Subject>& subjects) {
  Json groups = Json::array();
  for (const auto& [key, group] : sorting.groups) {
    groups.push_back({{"id", group.reproducer.symptom.id},
                      {"signature", key.first},
                      {"ground", Name(group.reproducer.symptom.ground)},
                      {"waived", group.reproducer.symptom.is_waived},
                      {"impl", subjects[key.second].implementation},
                      {"reproducer", group.minimized.string()},
                      {"minimal", group.is_minimal},
                      {"files", group.files}});
  }
  return JsonLine({{"findings", groups},
                   {"not_reproduced", sorting.clean},
                   {"unreadable", sorting.unreadable}});
}

std::string SortingAsText(const Sorting& sorting,
                          const std::vector<Subject>& subjects) {
  std::string text;
  for (const auto& [key, group] : sorting.groups) {
    const Subject& subject = subjects[key.second];
    text +=
        Cat(Count(group.files.size(), "file"),
            group.reproducer.symptom.is_waived ? ", waived: " : ": ",
            group.reproducer.symptom.explanation, "\n",
            Indent(WriteTextForm(group.reproducer.scenario), "    "),
            "\n  From:     ", Shown(group.reproducer_file),
            "\n  Show it:  ", ReplayLine(group.minimized, subject),
            "\n  Keep it:  ", RegressLine(group.minimized, subject), "\n\n");
  }
  if (!sorting.clean.empty()) text += "These do not reproduce:\n";
  for (const std::string& file : sorting.clean) {
    text += Cat("  ", Shown(file), "\n");
  }
  for (const Subject& subject : subjects) {
    text += Cat("Played on ", subject.Describe(), ".\n");
  }
  return text + Cat(Count(sorting.groups.size(), "finding"), "; ",
                    Count(sorting.clean.size(), "file"),
                    " did not reproduce.\n");
}

std::vector<Subject> SubjectsToTry(const TriageOptions& options) {
  std::vector<Subject> subjects;
  for (const std::string& implementation : options.implementations) {
    subjects.emplace_back(options.subject).implementation = implementation;
  }
  if (subjects.empty()) subjects.push_back(options.subject);
  return subjects;
}

// Less what an earlier call wrote, if the output folder lies within an input.
std::vector<InputFile> CrashFiles(const TriageOptions& options) {
  const auto is_output = [&](const Path& folder) {
    std::error_code one_is_missing;
    return std::filesystem::equivalent(folder, options.output, one_is_missing);
  };
  std::vector<InputFile> files;
  for (const Path& input : options.inputs) {
    const size_t before = files.size();
    for (InputFile& file : GatherInputs(input, Wanted::kFinds)) {
      if (file.path == input || !is_output(file.path.parent_path()) ||
          is_output(input)) {
        files.push_back(std::move(file));
      }
    }
    if (files.size() == before) {
      Note(Error("there is no crash file in ", Shown(input)));
    }
  }
  return files;
}

}  // namespace

ExitOr TriageCommand(const TriageOptions& options) {
  const std::vector<InputFile> files = CrashFiles(options);
  if (files.empty()) return Exit::kTrouble;
  const std::vector<Subject> subjects = SubjectsToTry(options);
  ASSIGN_OR_RETURN(std::vector<Programs> programs,
                   BuildSubjects(subjects, {}, Engine::kLibFuzzer));
  Triage triage(options, subjects, std::move(programs));
  RETURN_IF_ERROR(triage.Sort(files));
  CatchInterrupts();
  RETURN_IF_ERROR(triage.MinimizeEachGroup());
  const Sorting& sorting = triage.sorting();
  Print(options.json ? SortingAsJson(sorting, subjects)
                     : SortingAsText(sorting, subjects));
  if (!sorting.unreadable.empty()) return Exit::kTrouble;
  for (const auto& [key, group] : sorting.groups) {
    if (group.reproducer.symptom.Counts(options.subject.strict)) {
      return Exit::kFinding;
    }
  }
  return Exit::kClean;
}

}  // namespace wsfuzz
