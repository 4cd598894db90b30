// The folder in which `run` keeps what it learns (docs/fuzzing.md):
//
//   format                            the version of this layout
//   corpus/TARGET/                    inputs in engine form, for every engine
//   findings/SIGNATURE/*-original-*   each input as it was found
//   findings/SIGNATURE/reproducer.ws  the same finding, minimized
//   work/                             the latest run's logs and scratch files

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_FOLDER_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_FOLDER_H_

#include <string_view>

#include "fuzz/scenario/settings.h"
#include "tools/command/support/files.h"

namespace wsfuzz {

class CampaignFolder {
 public:
  // Makes it if need be, holds it against other runs, and empties work/.
  static absl::StatusOr<CampaignFolder> Open(const Path& root);

  static Path CorpusIn(const Path& root, Target target);

  Path corpus(Target target) const { return CorpusIn(root_, target); }
  Path finding(std::string_view signature) const;
  Path work() const { return root_ / "work"; }

 private:
  Path root_;
  Descriptor lock_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_CAMPAIGN_FOLDER_H_
