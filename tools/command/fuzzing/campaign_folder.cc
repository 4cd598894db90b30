#include "tools/command/fuzzing/campaign_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "absl/strings/ascii.h"
#include "tools/command/findings/reproducer.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr std::string_view kFormat = "wsfuzz campaign 1";

absl::Status CheckOrWriteFormat(const Path& root) {
  const Path path = root / "format";
  if (!std::filesystem::exists(path)) {
    // It is about to be emptied, so it had better be ours.
    if (std::filesystem::exists(root / "work")) {
      return Error(Shown(root),
                   " is no campaign folder, and has a work/ of its own");
    }
    return WriteFile(path, Cat(kFormat, "\n"));
  }
  ASSIGN_OR_RETURN(std::string format, ReadFile(path));
  absl::StripAsciiWhitespace(&format);
  if (format == kFormat) return absl::OkStatus();
  return Error(Shown(root), " has the format `",
               Printable(format.substr(0, 40)), "`, and this release reads `",
               kFormat, "`");
}

}  // namespace

absl::StatusOr<CampaignFolder> CampaignFolder::Open(const Path& root) {
  std::filesystem::create_directories(root);
  CampaignFolder folder;
  folder.root_ = root;
  ASSIGN_OR_RETURN(folder.lock_, Descriptor::Open(root, O_RDONLY));
  if (flock(folder.lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    return Error("another run is using ", Shown(root),
                 "; give this one its own --dir");
  }
  RETURN_IF_ERROR(CheckOrWriteFormat(root));
  std::filesystem::remove_all(folder.work());
  std::filesystem::create_directories(folder.work());
  return folder;
}

Path CampaignFolder::CorpusIn(const Path& root, Target target) {
  return root / "corpus" / Name(target);
}

Path CampaignFolder::finding(std::string_view signature) const {
  return root_ / "findings" / SlugOf(signature);
}

}  // namespace wsfuzz
