// A finding as a campaign folder holds it.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_FINDING_RECORD_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_FINDING_RECORD_H_

#include <string>
#include <string_view>
#include <vector>

#include "tools/command/fuzzing/campaign_folder.h"
#include "tools/command/subject/subject.h"
#include "tools/command/subject/symptom.h"

namespace wsfuzz {

// The implementation and build that a finding or a run belongs to.
struct SubjectLabel {
  std::string flags;  // Its identity: Subject::Flags().
  std::string description;
};

SubjectLabel LabelOf(const Subject& subject);

enum class FindingStatus { kNew, kKnown, kFlaky, kFixed };

std::string_view Name(FindingStatus status);

struct FindingRecord {
  Path folder;
  SubjectLabel subject;
  Symptom symptom;
  Target target = Target::kServer;
  FindingStatus status = FindingStatus::kNew;
  bool is_minimized = false;
  // Whether a run has ended with it in its summary. Until then it is news.
  bool was_reported = false;
  std::string first_seen;  // In RFC 3339's form.
  std::string last_seen;
  std::string original_name;
  std::string timeline;  // With the sanitizer's report, if there is one.
  // Whether it has shown in this run. This is not stored.
  bool has_shown = false;

  Path reproducer() const { return folder / "reproducer.ws"; }
  Path original() const { return folder / original_name; }
  // The command that shows it.
  std::string ReplayCommand(const Path& file) const;
  // The reproducer, less the comments at its head.
  std::string ScenarioText() const;
};

// The findings of every subject, the earliest first.
absl::StatusOr<std::vector<FindingRecord>> ReadFindings(
    const CampaignFolder& folder);
absl::Status WriteFinding(const FindingRecord& record);

std::string TimeStamp();

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_FINDING_RECORD_H_
