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
  MinimizedReproducer reproducer;
  Path reproducer_file;
  Path minimized;
};

struct Sorting {
  // By signature, and by the index of the implementation that shows it.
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
    group.reproducer = {std::move(reproducer)};
    group.reproducer_file = path;
  }
  group.files.push_back(path);
}

class Triage {
 public:
  Triage(const TriageOptions& options, const std::vector<Implementation>& impls,
         std::vector<Programs> programs)
      : options_(options), impls_(impls), programs_(std::move(programs)) {}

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
      const auto& [signature, impl] = key;
      const std::string name =
          impls_.size() == 1
              ? signature
              : Cat(signature, " on ",
                    absl::StrReplaceAll(impls_[impl].name, {{":", " "}}));
      group.minimized = options_.output / (SlugOf(name) + ".ws");
      for (const std::string& file : group.files) {
        RETURN_IF_ERROR(RefuseToOverwrite(file, group.minimized));
      }
      groups.emplace_back(&group, impl);
    }
    return InParallel(
        "Minimized", groups.size(), [&](Players& players, size_t i) {
          const auto [group, impl] = groups[i];
          ASSIGN_OR_RETURN(group->reproducer,
                           MinimizeReproducer(players[impl], group->reproducer,
                                              options_.limits()));
          return WriteReproducer(group->minimized, group->reproducer,
                                 impls_[impl]);
        });
  }

  const Sorting& sorting() const { return sorting_; }

 private:
  using Players = std::vector<Player>;  // One for each implementation.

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
        Group& group = sorting_.groups[{reproducer->crash.signature, i}];
        AddTo(group, path, *std::move(reproducer));
        return absl::OkStatus();
      }
    }
    const std::lock_guard lock(mutex_);
    sorting_.clean.push_back(path);
    return absl::OkStatus();
  }

  const TriageOptions& options_;
  const std::vector<Implementation>& impls_;
  const std::vector<Programs> programs_;
  std::mutex mutex_;
  Sorting sorting_;
};

std::string SortingAsJson(const Sorting& sorting,
                          const std::vector<Implementation>& impls) {
  Json groups = Json::array();
  for (const auto& [key, group] : sorting.groups) {
    groups.push_back(CrashAsJson(group.reproducer.crash,
                                 {{"impl", impls[key.second].name},
                                  {"reproducer", group.minimized.string()},
                                  {"minimal", group.reproducer.is_minimal},
                                  {"files", group.files}}));
  }
  return JsonLine({{"findings", groups},
                   {"not_reproduced", sorting.clean},
                   {"unreadable", sorting.unreadable}});
}

std::string SortingAsText(const Sorting& sorting,
                          const std::vector<Implementation>& impls) {
  std::string text;
  for (const auto& [key, group] : sorting.groups) {
    const Implementation& impl = impls[key.second];
    text +=
        Cat(Count(group.files.size(), "file"),
            group.reproducer.crash.is_waived ? ", waived: " : ": ",
            group.reproducer.crash.explanation, "\n",
            Indent(WriteTextForm(group.reproducer.scenario), "    "),
            "\n  From:     ", Shown(group.reproducer_file), "\n  Show it:  ",
            CommandLineOf("replay", impl.Flags(), group.minimized),
            "\n  Keep it:  ",
            CommandLineOf("regress", impl.Flags(), group.minimized), "\n\n");
  }
  if (!sorting.clean.empty()) text += "These do not reproduce:\n";
  for (const std::string& file : sorting.clean) {
    text += Cat("  ", Shown(file), "\n");
  }
  for (const Implementation& impl : impls) {
    text += Cat("Played on ", impl.Describe(), ".\n");
  }
  return text + Cat(Count(sorting.groups.size(), "finding"), "; ",
                    Count(sorting.clean.size(), "file"),
                    " did not reproduce.\n");
}

std::vector<Implementation> ImplementationsToTry(const TriageOptions& options) {
  std::vector<Implementation> impls;
  for (const std::string& name : options.implementations) {
    impls.emplace_back(options.impl).name = name;
  }
  if (impls.empty()) impls.push_back(options.impl);
  return impls;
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
  const std::vector<Implementation> impls = ImplementationsToTry(options);
  ASSIGN_OR_RETURN(std::vector<Programs> programs,
                   BuildImplementations(impls, {}, Engine::kLibFuzzer));
  Triage triage(options, impls, std::move(programs));
  RETURN_IF_ERROR(triage.Sort(files));
  CatchInterrupts();
  RETURN_IF_ERROR(triage.MinimizeEachGroup());
  const Sorting& sorting = triage.sorting();
  Print(options.json ? SortingAsJson(sorting, impls)
                     : SortingAsText(sorting, impls));
  if (!sorting.unreadable.empty()) return Exit::kTrouble;
  for (const auto& [key, group] : sorting.groups) {
    if (group.reproducer.crash.Counts(options.impl.strict)) {
      return Exit::kFinding;
    }
  }
  return Exit::kClean;
}

}  // namespace wsfuzz
