#include "tools/command/fuzzing/campaign_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "absl/strings/ascii.h"
#include "tools/command/fuzzing/corpus.h"
#include "tools/command/fuzzing/job.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kFormat = "wsfuzz campaign 1";

absl::Status CheckFormat(const Path& root) {
  ASSIGN_OR_RETURN(const std::string text, ReadFile(root / "format"));
  const std::string format(
      absl::StripAsciiWhitespace(Cat(WithoutByteOrderMark(text))));
  if (format == kFormat) return absl::OkStatus();
  return Error(Shown(root), " has the format `",
               Printable(format.substr(0, 40)), "`, and this release reads `",
               kFormat, "`");
}

absl::Status CheckOrWriteFormat(const Path& root) {
  if (std::filesystem::exists(root / "format")) return CheckFormat(root);
  // It is about to be emptied, so it had better be ours.
  if (std::filesystem::exists(root / "work")) {
    return Error(Shown(root),
                 " is no campaign folder, and has a work/ of its own");
  }
  return WriteFile(root / "format", Cat(kFormat, "\n"));
}

absl::Status SalvageFinds(const std::vector<Find>& finds, const Path& folder) {
  for (const Find& find : finds) {
    ASSIGN_OR_RETURN(const std::string input, ReadFile(find.input));
    if (input.empty()) continue;  // Its engine was killed before writing it.
    const Path path =
        folder / Cat(find.is_hang ? kHangPrefix : "", Digest(input));
    RETURN_IF_ERROR(MoveFile(find.input, path));
    if (std::filesystem::exists(find.log)) {
      RETURN_IF_ERROR(MoveFile(find.log, Cat(path.string(), ".log")));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CampaignFolder> CampaignFolder::Open(const Path& root) {
  std::error_code cause;
  std::filesystem::create_directories(root, cause);
  if (cause) return InputError(Shown(root), ": ", cause.message());
  CampaignFolder folder;
  folder.root_ = root;
  ASSIGN_OR_RETURN(folder.lock_, Descriptor::Open(root, O_RDONLY));
  if (flock(folder.lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    return Error("another run is using ", Shown(root),
                 "; give this one its own --dir");
  }
  RETURN_IF_ERROR(CheckOrWriteFormat(root));
  RETURN_IF_ERROR(folder.ClearWork());
  return folder;
}

absl::StatusOr<CampaignFolder> CampaignFolder::Inspect(const Path& root) {
  if (!std::filesystem::exists(root / "format")) {
    return Error(Shown(root), " is no campaign folder; `run --dir` makes one");
  }
  RETURN_IF_ERROR(CheckFormat(root));
  CampaignFolder folder;
  folder.root_ = root;
  return folder;
}

Path CampaignFolder::CorpusIn(const Path& root, Target target) {
  return root / "corpus" / Name(target);
}

Path CampaignFolder::job(Target target, size_t number) const {
  return work() / Cat(Name(target), "-", number);
}

absl::Status CampaignFolder::ClearWork() const {
  std::filesystem::create_directories(work());
  const std::string owner = ReadFile(work() / "owner").value_or("unknown");
  for (const auto& entry : std::filesystem::directory_iterator(work())) {
    const std::string name = entry.path().filename();
    const std::optional<Target> target =
        FindByName<Target>(kTargetNames, name.substr(0, name.find('-')));
    if (!target) continue;
    JobPlan job{{}, *target};
    job.folder = entry.path();
    const Path finds = unconfirmed() / owner / Name(*target);
    RETURN_IF_ERROR(SalvageFinds(LibFuzzerFinds(job), finds));
    RETURN_IF_ERROR(SalvageFinds(AflFinds(job), finds));
    RETURN_IF_ERROR(MoveIntoCorpus(AflDiscoveries(job), corpus(*target)));
  }
  for (const Target target : kAllTargets) {
    RETURN_IF_ERROR(MoveIntoCorpus(FilesBelow(fresh(target)), corpus(target)));
  }
  std::filesystem::remove_all(work());
  std::filesystem::create_directories(work());
  return absl::OkStatus();
}

absl::Status CampaignFolder::ClaimWork(const Path& owner) const {
  return WriteFile(work() / "owner", owner.string());
}

absl::Status CampaignFolder::CheckRoom() const {
  constexpr uint64_t kSpareMebibytes = 4;
  if (std::filesystem::space(root_).available >= kSpareMebibytes << 20) {
    return absl::OkStatus();
  }
  return Error("the disk that holds ", Shown(root_), " is full (under ",
               kSpareMebibytes,
               " MiB free). The corpus and the findings are whole: make room, "
               "and run again");
}

}  // namespace wsfuzz
