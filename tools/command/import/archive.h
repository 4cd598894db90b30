// Unpacks zip and gzip files into memory. Nothing is written to disk, so a
// member's name can do no harm.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_ARCHIVE_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_ARCHIVE_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tools/command/support/status.h"

namespace wsfuzz {

// The limit on an archive or a capture, and on all that an archive unpacks to.
inline constexpr uint64_t kLargestImport = 1 << 30;
inline constexpr uint64_t kMostMembers = 1'000'000;

// What may still be unpacked. Archives within an archive draw on one budget.
struct UnpackBudget {
  uint64_t bytes = kLargestImport;
  uint64_t members = kMostMembers;
};

struct ZipMember {
  std::string name;
  // An error if it is damaged, encrypted, or a symbolic link.
  absl::StatusOr<std::string> contents;
};

// All members but folders, in the archive's order.
absl::StatusOr<std::vector<ZipMember>> Unzip(std::string_view zip,
                                             UnpackBudget& budget);

absl::StatusOr<std::string> Gunzip(std::string_view gzip, UnpackBudget& budget);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_ARCHIVE_H_
