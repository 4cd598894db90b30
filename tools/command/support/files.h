#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_FILES_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_FILES_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tools/command/support/status.h"

namespace wsfuzz {

using Path = std::filesystem::path;

// For messages: safe to print.
std::string Shown(const Path& path);

// As one word of a shell command, which no program takes for a flag.
std::string ShellPath(const Path& path);

// It holds 64 MiB in hex with room to spare.
inline constexpr size_t kLargestFile = 256 << 20;

absl::StatusOr<std::string> ReadFile(const Path& path,
                                     size_t most_bytes = kLargestFile);

// Replaces the file whole or not at all, and makes its folder if need be.
absl::Status WriteFile(const Path& path, std::string_view contents);

// Needs no room on the disk, unless the two are on different ones.
absl::Status MoveFile(const Path& from, const Path& to);

// Fails if writing `output` would destroy `input`.
absl::Status RefuseToOverwrite(const Path& input, const Path& output);

// The files at any depth below `folder`, sorted, less the hidden ones. None if
// it does not exist.
std::vector<Path> FilesBelow(const Path& folder);

// Sixteen hex digits that name `contents`, the same in every run.
std::string Digest(std::string_view contents);

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // With the flags of open(2). It is not inherited.
  static absl::StatusOr<Descriptor> Open(const Path& path, int flags);

  int get() const { return number_; }

 private:
  int number_;
};

// A new folder that is removed, with its contents, when this is destroyed.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_FILES_H_
