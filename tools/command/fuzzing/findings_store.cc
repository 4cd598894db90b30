#include "tools/command/fuzzing/findings_store.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kDependsOnState =
    "  It depends on state: it shows only in a process that has first played\n"
    "  the scenarios in the folder earlier/, beside its reproducer.\n";

// A fuzzer can go on past a monitor's violation, unlike a crash.
bool IsPassable(const CrashSignature& crash) {
  return FindId(crash.id).has_value();
}

// Warns and gives nothing if a stored scenario was lost or damaged.
std::optional<Scenario> ReadStored(const Path& path,
                                   std::optional<Target> target = {}) {
  const auto file = ScenarioFile::Read(path, {FormByEnding(path), target});
  if (file.ok()) return file->scenario();
  Note(file.status());
  return std::nullopt;
}

std::vector<Scenario> ReadEarlier(const Path& folder) {
  std::vector<Scenario> scenarios;
  for (const Path& path : FilesBelow(folder)) {
    if (auto scenario = ReadStored(path)) scenarios.push_back(*scenario);
  }
  return scenarios;
}

absl::Status WriteEarlier(const Path& folder,
                          const std::vector<Scenario>& scenarios) {
  std::filesystem::remove_all(folder);
  for (size_t i = 0; i < scenarios.size(); ++i) {
    RETURN_IF_ERROR(WriteScenarioFile(
        folder / absl::StrFormat("%07d.ws", i + 1), Form::kText, scenarios[i]));
  }
  return absl::OkStatus();
}

}  // namespace

FindingsStore::FindingsStore(const CampaignFolder& folder,
                             const Implementation& impl, Player& player,
                             std::optional<KernelPath> forced_kernels,
                             bool passes_known)
    : folder_(folder),
      impl_(impl),
      label_(LabelOf(impl)),
      player_(player),
      forced_kernels_(forced_kernels),
      passes_known_(passes_known) {}

absl::Status FindingsStore::Resume(const std::vector<Target>& targets) {
  targets_ = targets;
  const auto [records, damaged] = ReadFindings(folder_);
  for (const FindingRecord& record : records) {
    // Each spelling of an adapter's path may have stored the same finding.
    if (record.impl.IsSameImplementation(label_) &&
        !Lookup(record.crash.signature)) {
      records_.push_back(record);
      records_.back().impl = label_;
    }
  }
  for (size_t i = 0, stored = records_.size(); i < stored; ++i) {
    if (std::count(targets.begin(), targets.end(), records_[i].target) > 0) {
      RETURN_IF_ERROR(Replay(i));
    }
  }
  for (const Path& folder : damaged) RETURN_IF_ERROR(Recover(folder));
  RETURN_IF_ERROR(EnterUnconfirmed(std::nullopt));
  for (size_t i = 0; i < kKernelPathNames.size(); ++i) {
    RETURN_IF_ERROR(EnterUnconfirmed(static_cast<KernelPath>(i)));
  }
  return absl::OkStatus();
}

// A change may mend the minimized case and not the one that was found.
absl::Status FindingsStore::Replay(size_t index) {
  const FindingRecord stored = records_[index];
  ShowProgress(Cat("Replaying ", stored.crash.signature));
  const std::vector<Scenario> earlier = ReadEarlier(stored.earlier());
  bool was_played = false;
  for (const Path& path : {stored.reproducer(), stored.original()}) {
    if (records_[index].has_shown) break;
    const std::optional<Scenario> scenario = ReadStored(path, stored.target);
    if (!scenario) continue;
    was_played = true;
    ASSIGN_OR_RETURN(
        const Examination examination,
        player_.After(earlier).Examine(*scenario, RequestKind::kVerdict));
    const Bytes input = EncodeEngineForm(*scenario);
    for (const CrashSignature& fault : examination.Faults()) {
      if (!examination.Find(stored.crash.signature) &&
          IsFormerSignature(stored.crash, fault) &&
          fault.signature != records_[index].crash.signature) {
        if (Lookup(fault.signature)) {
          records_[index].is_duplicate = true;
        } else {
          records_[index].crash = fault;
        }
      }
      if (fault.is_waived &&
          fault.signature != records_[index].crash.signature) {
        continue;
      }
      RETURN_IF_ERROR(
          Record({.reproducer = {*scenario, fault}, .earlier = earlier},
                 AsText(input), "")
              .status());
    }
  }
  FindingRecord& record = records_[index];
  if (record.has_shown || record.is_duplicate || !was_played ||
      record.status == FindingStatus::kFlaky) {
    return absl::OkStatus();
  }
  record.status = FindingStatus::kFixed;
  return WriteFinding(record);
}

// The folder's name tells whether its reproducer is of this implementation.
absl::Status FindingsStore::Recover(const Path& damaged) {
  const FindingRecord lost{.folder = damaged};
  const std::optional<Scenario> scenario = ReadStored(lost.reproducer());
  if (!scenario) return absl::OkStatus();
  const std::vector<Scenario> earlier = ReadEarlier(lost.earlier());
  const auto examination =
      player_.After(earlier).Examine(*scenario, RequestKind::kVerdict);
  if (absl::IsUnimplemented(examination.status())) return absl::OkStatus();
  RETURN_IF_ERROR(examination.status());
  for (const CrashSignature& fault : examination->Faults()) {
    if (FolderFor(fault.signature) != damaged) continue;
    return Record({.reproducer = {*scenario, fault}, .earlier = earlier},
                  AsText(EncodeEngineForm(*scenario)), "")
        .status();
  }
  return absl::OkStatus();
}

Path FindingsStore::FolderFor(std::string_view signature) const {
  return folder_.findings() /
         Cat(SlugOf(signature), "-",
             Digest(Cat(label_.flags, signature)).substr(8));
}

Path FindingsStore::OwnerWith(std::optional<KernelPath> kernels) const {
  return Cat(Digest(label_.flags), kernels ? Cat("-", Name(*kernels)) : "");
}

absl::Status FindingsStore::EnterUnconfirmed(
    std::optional<KernelPath> kernels) {
  const Path folder = folder_.unconfirmed() / OwnerWith(kernels);
  for (const Target target : kAllTargets) {
    for (const Path& input : FilesBelow(folder / Name(target))) {
      if (input.extension() == ".log") continue;
      const Find find{target, input, Cat(input.string(), ".log"),
                      input.filename().string().starts_with(kHangPrefix)};
      RETURN_IF_ERROR(EnterWith(kernels, find).status());
    }
  }
  std::filesystem::remove_all(folder);
  return absl::OkStatus();
}

absl::StatusOr<FindingsStore::Entry> FindingsStore::Enter(const Find& find) {
  return EnterWith(forced_kernels_, find);
}

absl::StatusOr<FindingsStore::Entry> FindingsStore::EnterWith(
    std::optional<KernelPath> kernels, const Find& find) {
  const Confirmation how{kernels,
                         HasOpen(kTimeoutId) ? kKnownHangTime : kHangTime,
                         [&](std::string_view signature) {
                           const FindingRecord* record = Lookup(signature);
                           return record && IsToBePassed(*record);
                         }};
  ASSIGN_OR_RETURN(const Finding finding, Confirm(player_, find, how));
  if (finding.is_flaky && find.is_hang) {
    Note(Cat("The ", Name(find.target),
             " fuzzer gave up on an input that is slow, but ends."));
    std::filesystem::remove(find.input);
    return Entry::kOnlySlow;
  }
  ASSIGN_OR_RETURN(std::string original, ReadFile(find.input));
  // An engine says nothing if it could not write the input.
  if (finding.is_flaky && original.empty()) {
    RETURN_IF_ERROR(folder_.CheckRoom());
  }
  // The finding may be in one of the inputs before it, or on a forced path.
  if (DecodeEngineForm(AsBytes(original), find.target) !=
      finding.reproducer.scenario) {
    original = AsText(EncodeEngineForm(finding.reproducer.scenario));
  }
  absl::StatusOr<Entry> entry = Record(finding, original, find.log);
  if (entry.ok()) {
    std::filesystem::remove(find.input);
  } else {
    Note(Cat("This finding could not be stored: ",
             finding.reproducer.crash.explanation,
             Indent(WriteTextForm(finding.reproducer.scenario), "    ")));
  }
  return entry;
}

absl::StatusOr<FindingsStore::Entry> FindingsStore::Record(
    const Finding& finding, std::string_view original, const Path& log) {
  const auto& [scenario, crash] = finding.reproducer;
  FindingRecord* const stored = Lookup(crash.signature);
  // One that was fixed and is back is news again.
  const bool is_news = !stored || stored->status == FindingStatus::kFixed;
  const bool is_better_case =
      is_news || (stored->status == FindingStatus::kFlaky && !finding.is_flaky);
  if (!is_better_case && stored->has_shown) {
    return IsToBePassed(*stored) ? Entry::kRepeat : Entry::kKnown;
  }

  FindingRecord record =
      stored ? *stored
             : FindingRecord{.folder = FolderFor(crash.signature),
                             .impl = label_,
                             .first_seen = TimeStamp()};
  record.has_shown = true;
  record.crash.is_waived = crash.is_waived;
  record.last_seen = TimeStamp();
  record.was_reported &= !is_news;
  if (is_better_case || record.status != FindingStatus::kFlaky) {
    record.status = is_better_case && finding.is_flaky ? FindingStatus::kFlaky
                    : record.was_reported              ? FindingStatus::kKnown
                                                       : FindingStatus::kNew;
  }
  if (is_better_case) {
    record.target = scenario.settings.target;
    record.is_minimized = record.has_met_minimizer = false;
    record.depends_on_state = !finding.earlier.empty();
    record.timeline.clear();
    // Two faults can share a signature, so no earlier input is written over.
    record.original_name =
        Cat(Name(record.target), "_fuzzer-original-", Digest(original));
    RETURN_IF_ERROR(WriteFile(record.original(), original));
    RETURN_IF_ERROR(WriteEarlier(record.earlier(), finding.earlier));
    if (finding.is_flaky) {
      RETURN_IF_ERROR(
          WriteFile(record.folder / "engine.log", ReadFile(log).value_or("")));
    }
    RETURN_IF_ERROR(Store(record, finding.reproducer));
  } else {
    RETURN_IF_ERROR(WriteFinding(record));
  }
  (stored ? *stored : records_.emplace_back()) = record;
  if (is_news) {
    Note(Cat("Found ", crash.signature, ": ", Shown(record.folder)));
  }
  if (!crash.Counts(impl_.strict)) return Entry::kExcused;
  return is_news ? Entry::kNew : Entry::kKnown;
}

// The record goes last: a folder without one is not yet a finding.
absl::Status FindingsStore::Store(FindingRecord& record,
                                  const Reproducer& reproducer) {
  record.crash = reproducer.crash;
  if (record.depends_on_state &&
      !record.crash.explanation.ends_with(kDependsOnState)) {
    record.crash.explanation += kDependsOnState;
  }
  RETURN_IF_ERROR(WriteReproducer(
      record.reproducer(), {reproducer.scenario, record.crash}, impl_,
      Form::kText, record.depends_on_state ? record.earlier() : Path()));
  return WriteFinding(record);
}

absl::StatusOr<FindingsStore::Minimized> FindingsStore::MinimizeStored(
    Player player, const FindingRecord& record,
    const Scenario& scenario) const {
  MinimizedReproducer smallest{{scenario, record.crash},
                               /*is_minimal=*/false};
  if (record.status != FindingStatus::kFlaky) {
    ASSIGN_OR_RETURN(
        smallest,
        MinimizeReproducer(player, smallest,
                           {.is_cancelled = [&] { return is_ending_.load(); },
                            .shows_progress = false}));
  }
  player.Restart();
  ASSIGN_OR_RETURN(const Examination examination,
                   player.Examine(smallest.scenario, RequestKind::kEverything,
                                  kKnownHangTime));
  const std::string& comparison = examination.result.comparison;
  return Minimized{smallest,
                   Cat(examination.result.timeline, examination.report,
                       comparison.empty() ? "" : "\nBeside the model:\n",
                       Indent(comparison, "  "))};
}

absl::Status FindingsStore::KeepMinimizing() {
  if (minimized_.valid()) {
    const auto status = minimized_.wait_for(std::chrono::seconds(0));
    if (status != std::future_status::ready) return absl::OkStatus();
    ASSIGN_OR_RETURN(const Minimized smallest, minimized_.get());
    FindingRecord& record = *Lookup(being_minimized_);
    // Otherwise a better case has replaced it meanwhile.
    if (record.has_met_minimizer) {
      record.timeline = smallest.timeline;
      record.is_minimized = smallest.is_minimal;
      RETURN_IF_ERROR(Store(record, smallest));
    }
  }
  for (FindingRecord& record : records_) {
    if (!record.has_shown || record.is_minimized ||
        std::exchange(record.has_met_minimizer, true)) {
      continue;
    }
    if (std::optional<Scenario> scenario = ReadStored(record.reproducer())) {
      being_minimized_ = record.crash.signature;
      minimized_ = std::async(
          std::launch::async, &FindingsStore::MinimizeStored, this,
          player_.After(ReadEarlier(record.earlier())), record, *scenario);
      break;
    }
  }
  return absl::OkStatus();
}

absl::Status FindingsStore::FinishMinimizing() {
  while (true) {
    RETURN_IF_ERROR(KeepMinimizing());
    if (!minimized_.valid()) return absl::OkStatus();
    ShowProgress(Cat("Minimizing ", being_minimized_));
    minimized_.wait_for(std::chrono::seconds(1));
  }
}

absl::Status FindingsStore::MarkReported() {
  for (FindingRecord& record : records_) {
    if (!record.has_shown || record.was_reported) continue;
    record.was_reported = true;
    RETURN_IF_ERROR(WriteFinding(record));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> FindingsStore::EndsFuzzer(Target target,
                                               const Path& input) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(input));
  Scenario scenario =
      DecodeEngineForm(AsBytes(bytes.substr(0, kLongestInput)), target);
  if (forced_kernels_) scenario.settings.kernels = *forced_kernels_;
  ASSIGN_OR_RETURN(
      const Examination examination,
      player_.Examine(scenario, RequestKind::kVerdict,
                      HasOpen(kTimeoutId) ? kKnownHangTime : kHangTime));
  if (!examination.crash || IsPassable(*examination.crash)) return false;
  const FindingRecord* record = Lookup(examination.crash->signature);
  return record && IsToBePassed(*record);
}

bool FindingsStore::IsToBePassed(const FindingRecord& record) const {
  return record.has_shown &&
         (passes_known_ || !record.crash.Counts(impl_.strict));
}

size_t FindingsStore::CountFatal() const {
  return static_cast<size_t>(std::count_if(
      records_.begin(), records_.end(), [&](const FindingRecord& record) {
        return IsToBePassed(record) && !IsPassable(record.crash);
      }));
}

std::string FindingsStore::PassableSignatures() const {
  std::string lines;
  for (const FindingRecord& record : records_) {
    if (IsToBePassed(record) && IsPassable(record.crash)) {
      lines += Cat(record.crash.signature, "\n");
    }
  }
  return lines;
}

std::vector<FindingRecord> FindingsStore::Findings() const {
  std::vector<FindingRecord> findings = records_;
  std::erase_if(findings, [&](const FindingRecord& record) {
    return record.is_duplicate ||
           (!record.has_shown &&
            std::count(targets_.begin(), targets_.end(), record.target) == 0);
  });
  return findings;
}

FindingRecord* FindingsStore::Lookup(std::string_view signature) {
  for (FindingRecord& record : records_) {
    if (record.crash.signature == signature) return &record;
  }
  return nullptr;
}

bool FindingsStore::HasOpen(std::string_view signature) {
  const FindingRecord* record = Lookup(signature);
  return record && record->has_shown;
}

}  // namespace wsfuzz
