#include "tools/command/fuzzing/ledger.h"

#include <algorithm>

#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/text_form.h"
#include "tools/command/support/console.h"
#include "tools/command/support/interrupt.h"

namespace wsfuzz {
namespace {

// All hangs have one signature, so only the first need be waited out.
constexpr absl::Duration kKnownHangTime = absl::Milliseconds(200);

// A monitor's objection leaves the process alive.
bool IsPassable(const Symptom& symptom) {
  return FindId(symptom.id).has_value();
}

}  // namespace

Ledger::Ledger(const CampaignFolder& folder, const Subject& subject,
               Player& player, std::optional<KernelPath> forced_kernels,
               bool passes_known)
    : folder_(folder),
      subject_(subject),
      label_(LabelOf(subject)),
      player_(player),
      forced_kernels_(forced_kernels),
      passes_known_(passes_known) {}

absl::Status Ledger::Resume(const std::vector<Target>& targets) {
  targets_ = targets;
  ASSIGN_OR_RETURN(records_, ReadFindings(folder_));
  std::erase_if(records_, [&](const FindingRecord& record) {
    return record.subject.flags != label_.flags;
  });
  for (size_t i = 0, stored = records_.size(); i < stored; ++i) {
    if (std::count(targets.begin(), targets.end(), records_[i].target) > 0) {
      RETURN_IF_ERROR(Replay(i));
    }
  }
  RETURN_IF_ERROR(EnterUnconfirmed(std::nullopt));
  for (size_t i = 0; i < kKernelPathNames.size(); ++i) {
    RETURN_IF_ERROR(EnterUnconfirmed(static_cast<KernelPath>(i)));
  }
  return absl::OkStatus();
}

// A change may mend the minimized case and not the one that was found.
absl::Status Ledger::Replay(size_t index) {
  const FindingRecord stored = records_[index];
  ShowProgress(Cat("Replaying ", stored.symptom.signature));
  for (const Path& path : {stored.reproducer(), stored.original()}) {
    if (records_[index].has_shown) break;
    ASSIGN_OR_RETURN(const ScenarioFile file,
                     ScenarioFile::Read(path, {.target = stored.target}));
    const Scenario scenario = file.scenario();
    ASSIGN_OR_RETURN(const Examination examination,
                     player_.Examine(scenario, RequestKind::kVerdict));
    const Bytes input = EncodeEngineForm(scenario);
    for (const Symptom& fault : examination.Faults()) {
      if (fault.is_waived && fault.signature != stored.symptom.signature) {
        continue;
      }
      RETURN_IF_ERROR(Record({{scenario, fault}}, AsText(input), "").status());
    }
  }
  FindingRecord& record = records_[index];
  if (record.has_shown || record.status == FindingStatus::kFlaky) {
    return absl::OkStatus();
  }
  record.status = FindingStatus::kFixed;
  return WriteFinding(record);
}

Path Ledger::OwnerWith(std::optional<KernelPath> kernels) const {
  return Cat(Digest(label_.flags), kernels ? Cat("-", Name(*kernels)) : "");
}

absl::Status Ledger::EnterUnconfirmed(std::optional<KernelPath> kernels) {
  const Path folder = folder_.unconfirmed() / OwnerWith(kernels);
  for (const Target target : AllTargets()) {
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

absl::StatusOr<Ledger::Entry> Ledger::Enter(const Find& find) {
  return EnterWith(forced_kernels_, find);
}

absl::StatusOr<Ledger::Entry> Ledger::EnterWith(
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
  if (kernels) original = AsText(EncodeEngineForm(finding.reproducer.scenario));
  absl::StatusOr<Entry> entry = Record(finding, original, find.log);
  if (entry.ok()) {
    std::filesystem::remove(find.input);
  } else {
    Note(Cat("This finding could not be stored: ",
             finding.reproducer.symptom.explanation,
             Indent(WriteTextForm(finding.reproducer.scenario), "    ")));
  }
  return entry;
}

absl::StatusOr<Ledger::Entry> Ledger::Record(const Finding& finding,
                                             std::string_view original,
                                             const Path& log) {
  const auto& [scenario, symptom] = finding.reproducer;
  FindingRecord* const stored = Lookup(symptom.signature);
  // One that was fixed and is back is news again.
  const bool is_news = !stored || stored->status == FindingStatus::kFixed;
  const bool is_better_case =
      is_news || (stored->status == FindingStatus::kFlaky && !finding.is_flaky);
  if (!is_better_case && stored->has_shown) {
    return IsToBePassed(*stored) ? Entry::kRepeat : Entry::kKnown;
  }

  const std::string name =
      Cat(SlugOf(symptom.signature), "-",
          Digest(label_.flags + symptom.signature).substr(8));
  FindingRecord record =
      stored ? *stored
             : FindingRecord{.folder = folder_.findings() / name,
                             .subject = label_,
                             .first_seen = TimeStamp()};
  record.has_shown = true;
  record.symptom.is_waived = symptom.is_waived;
  record.last_seen = TimeStamp();
  record.was_reported &= !is_news;
  if (is_better_case || record.status != FindingStatus::kFlaky) {
    record.status = is_better_case && finding.is_flaky ? FindingStatus::kFlaky
                    : record.was_reported              ? FindingStatus::kKnown
                                                       : FindingStatus::kNew;
  }
  if (is_better_case) {
    record.target = scenario.settings.target;
    record.is_minimized = false;
    record.timeline.clear();
    // Two faults can share a signature, so no earlier input is written over.
    record.original_name =
        Cat(Name(record.target), "_fuzzer-original-", Digest(original));
    RETURN_IF_ERROR(WriteFile(record.original(), original));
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
    Note(Cat("Found ", symptom.signature, ": ", Shown(record.folder)));
  }
  if (!symptom.Counts(subject_.strict)) return Entry::kExcused;
  return is_news ? Entry::kNew : Entry::kKnown;
}

// The record goes last: a folder without one is not yet a finding.
absl::Status Ledger::Store(FindingRecord& record,
                           const Reproducer& reproducer) {
  record.symptom = reproducer.symptom;
  RETURN_IF_ERROR(WriteReproducer(record.reproducer(), reproducer, subject_));
  return WriteFinding(record);
}

absl::Status Ledger::MinimizeAll() {
  for (FindingRecord& record : records_) {
    if (!record.has_shown || record.is_minimized) continue;
    ShowProgress(Cat("Minimizing ", record.symptom.signature));
    ASSIGN_OR_RETURN(const ScenarioFile file,
                     ScenarioFile::Read(record.reproducer()));
    Reproducer smallest{file.scenario(), record.symptom};
    const bool is_flaky = record.status == FindingStatus::kFlaky;
    if (!is_flaky) {
      ASSIGN_OR_RETURN(smallest, MinimizeReproducer(player_, smallest));
    }
    ASSIGN_OR_RETURN(const Examination examination,
                     player_.Examine(smallest.scenario,
                                     RequestKind::kEverything, kKnownHangTime));
    const std::string& comparison = examination.result.comparison;
    record.timeline = Cat(examination.result.timeline, examination.report,
                          comparison.empty() ? "" : "\nBeside the model:\n",
                          Indent(comparison, "  "));
    record.is_minimized = !is_flaky && !Interrupted();
    RETURN_IF_ERROR(Store(record, smallest));
  }
  return absl::OkStatus();
}

absl::Status Ledger::MarkReported() {
  for (FindingRecord& record : records_) {
    if (!record.has_shown || record.was_reported) continue;
    record.was_reported = true;
    RETURN_IF_ERROR(WriteFinding(record));
  }
  return absl::OkStatus();
}

absl::StatusOr<bool> Ledger::EndsFuzzer(Target target, const Path& input) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(input));
  Scenario scenario =
      DecodeEngineForm(AsBytes(bytes.substr(0, kLongestInput)), target);
  if (forced_kernels_) scenario.settings.kernels = *forced_kernels_;
  ASSIGN_OR_RETURN(
      const Examination examination,
      player_.Examine(scenario, RequestKind::kVerdict,
                      HasOpen(kTimeoutId) ? kKnownHangTime : kHangTime));
  if (!examination.symptom || IsPassable(*examination.symptom)) return false;
  const FindingRecord* record = Lookup(examination.symptom->signature);
  return record && IsToBePassed(*record);
}

bool Ledger::IsToBePassed(const FindingRecord& record) const {
  return record.has_shown &&
         (passes_known_ || !record.symptom.Counts(subject_.strict));
}

size_t Ledger::CountFatal() const {
  return static_cast<size_t>(std::count_if(
      records_.begin(), records_.end(), [&](const FindingRecord& record) {
        return IsToBePassed(record) && !IsPassable(record.symptom);
      }));
}

std::string Ledger::PassableSignatures() const {
  std::string lines;
  for (const FindingRecord& record : records_) {
    if (IsToBePassed(record) && IsPassable(record.symptom)) {
      lines += Cat(record.symptom.signature, "\n");
    }
  }
  return lines;
}

std::vector<FindingRecord> Ledger::Findings() const {
  std::vector<FindingRecord> findings = records_;
  std::erase_if(findings, [&](const FindingRecord& record) {
    return !record.has_shown &&
           std::count(targets_.begin(), targets_.end(), record.target) == 0;
  });
  return findings;
}

FindingRecord* Ledger::Lookup(std::string_view signature) {
  for (FindingRecord& record : records_) {
    if (record.symptom.signature == signature) return &record;
  }
  return nullptr;
}

bool Ledger::HasOpen(std::string_view signature) {
  const FindingRecord* record = Lookup(signature);
  return record && record->has_shown;
}

}  // namespace wsfuzz
