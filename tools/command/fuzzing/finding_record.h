// A finding as a campaign folder holds it.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FINDING_RECORD_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FINDING_RECORD_H_

#include <string>
#include <string_view>
#include <vector>

#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/implementation/crash_signature.h"
#include "tools/command/implementation/implementation.h"

namespace wsfuzz {

// The implementation and build that a finding or a run belongs to.
struct ImplementationLabel {
  std::string flags;  // Implementation::Flags().
  std::string description;

  // Two paths that lead to one adapter name one implementation.
  bool IsSameImplementation(const ImplementationLabel& other) const;
  // The value of --impl.
  std::string name() const;
};

ImplementationLabel LabelOf(const Implementation& impl);

enum class FindingStatus { kNew, kKnown, kFlaky, kFixed };

std::string_view Name(FindingStatus status);

struct FindingRecord {
  Path folder;
  ImplementationLabel impl;
  CrashSignature crash;
  Target target = Target::kServer;
  FindingStatus status = FindingStatus::kNew;
  bool is_minimized = false;
  // Whether a run has ended with it in its summary. Until then it is news.
  bool was_reported = false;
  std::string first_seen;  // In RFC 3339's form.
  std::string last_seen;
  std::string original_name;
  std::string timeline;  // With the sanitizer's report, if there is one.
  // Whether it shows only after the scenarios in earlier().
  bool depends_on_state = false;
  // These are of this run, and are not stored.
  bool has_shown = false;
  bool has_met_minimizer = false;
  bool is_duplicate = false;  // Of another, under a former signature.

  Path reproducer() const { return folder / "reproducer.ws"; }
  Path original() const { return folder / original_name; }
  Path earlier() const { return folder / "earlier"; }
  // The command that shows it.
  std::string ReplayCommand(const Path& file) const;
  // The reproducer, less the comments at its head.
  std::string ScenarioText() const;
};

struct StoredFindings {
  std::vector<FindingRecord>
      records;                // Of every implementation, the earliest first.
  std::vector<Path> damaged;  // The folders of unreadable records.
};

// Warns of each record that cannot be read.
StoredFindings ReadFindings(const CampaignFolder& folder);
absl::Status WriteFinding(const FindingRecord& record);

std::string TimeStamp();

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FINDING_RECORD_H_
