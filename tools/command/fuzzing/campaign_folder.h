// The folder in which `run` keeps what it learns. docs/fuzzing.md describes its
// format. Outside work/, a file appears whole or not at all.

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_FOLDER_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_FOLDER_H_

#include <string_view>

#include "fuzz/scenario/settings.h"
#include "tools/command/support/files.h"

namespace wsfuzz {

class CampaignFolder {
 public:
  // Makes it if need be, holds it against other runs, and clears work/.
  static absl::StatusOr<CampaignFolder> Open(const Path& root);
  // One that exists, to be only read. A run may be using it.
  static absl::StatusOr<CampaignFolder> Inspect(const Path& root);

  static Path CorpusIn(const Path& root, Target target);

  const Path& root() const { return root_; }
  Path corpus(Target target) const { return CorpusIn(root_, target); }
  Path findings() const { return root_ / "findings"; }
  Path runs() const { return root_ / "runs"; }
  Path unconfirmed() const { return root_ / "unconfirmed"; }
  Path work() const { return root_ / "work"; }

  Path inputs(Target target) const { return work() / "inputs" / Name(target); }
  Path fresh(Target target) const { return work() / "fresh" / Name(target); }
  Path job(Target target, size_t number) const;

  // Empties work/, once its discoveries are in the corpus and its finds in
  // unconfirmed/OWNER/TARGET/. OWNER is what work/ was last claimed with.
  absl::Status ClearWork() const;
  absl::Status ClaimWork(const Path& owner) const;

  // Fails while there is still room to store a finding.
  absl::Status CheckRoom() const;

 private:
  Path root_;
  Descriptor lock_;
};

// Begins the name of an unconfirmed find that its engine took for a hang.
inline constexpr std::string_view kHangPrefix = "hang-";

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_FOLDER_H_
