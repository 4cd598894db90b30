#include "tools/command/support/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

namespace fs = std::filesystem;

absl::Status SystemError(const Path& path) {
  const std::string cause = std::strerror(errno);
  return InputError(Shown(path), ": ", cause);
}

bool WriteAll(const Descriptor& file, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = write(file.get(), contents.data(), contents.size());
    if (written < 0) return false;
    contents.remove_prefix(static_cast<size_t>(written));
  }
  return true;
}

}  // namespace

std::string Shown(const Path& path) { return Printable(path.string()); }

std::string ShellPath(const Path& path) {
  return ShellWord(
      Cat(path.native().starts_with('-') ? "./" : "", path.string()));
}

absl::StatusOr<std::string> ReadFile(const Path& path, size_t most_bytes) {
  ASSIGN_OR_RETURN(const Descriptor file, Descriptor::Open(path, O_RDONLY));
  std::string contents;
  // A pipe tells no size ahead, so the reading is bounded as well.
  bool is_too_large =
      fs::is_regular_file(path) && fs::file_size(path) > most_bytes;
  for (char block[1 << 16]; !is_too_large;) {
    const ssize_t size = read(file.get(), block, sizeof block);
    if (size < 0) return SystemError(path);
    if (size == 0) return contents;
    contents.append(block, static_cast<size_t>(size));
    is_too_large = contents.size() > most_bytes;
  }
  return InputError(Shown(path), ": the file is larger than ", most_bytes >> 20,
                    " MiB");
}

absl::Status WriteFile(const Path& path, std::string_view contents) {
  // A device or a pipe, such as /dev/stdout, must not be replaced.
  if (fs::is_other(path)) {
    ASSIGN_OR_RETURN(const Descriptor device, Descriptor::Open(path, O_WRONLY));
    return WriteAll(device, contents) ? absl::OkStatus() : SystemError(path);
  }
  const Path final_path = fs::weakly_canonical(fs::absolute(path));
  fs::create_directories(final_path.parent_path());
  const Path draft =
      final_path.parent_path() / Cat(".wsfuzz-", gettid(), ".part");
  const Descriptor file(
      open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (file.get() >= 0 && WriteAll(file, contents) &&
      rename(draft.c_str(), final_path.c_str()) == 0) {
    return absl::OkStatus();
  }
  absl::Status error = SystemError(path);
  unlink(draft.c_str());
  return error;
}

absl::Status MoveFile(const Path& from, const Path& to) {
  fs::create_directories(to.parent_path());
  if (rename(from.c_str(), to.c_str()) == 0) return absl::OkStatus();
  if (errno != EXDEV) return SystemError(to);
  ASSIGN_OR_RETURN(const std::string contents, ReadFile(from));
  RETURN_IF_ERROR(WriteFile(to, contents));
  fs::remove(from);
  return absl::OkStatus();
}

absl::Status RefuseToOverwrite(const Path& input, const Path& output) {
  std::error_code one_is_missing;
  if (!fs::equivalent(input, output, one_is_missing)) return absl::OkStatus();
  return InputError(Shown(output),
                    ": this is the input itself; name another file");
}

std::vector<Path> FilesBelow(const Path& folder) {
  std::vector<Path> files;
  if (!fs::exists(folder)) return files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end;
       ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string Digest(std::string_view contents) {
  Bytes bytes;
  AppendBigEndian(bytes, StableHash(AsBytes(contents)), 8);
  return Hex(bytes);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

absl::StatusOr<Descriptor> Descriptor::Open(const Path& path, int flags) {
  const int number = open(path.c_str(), flags | O_CLOEXEC, 0666);
  if (number < 0) return SystemError(path);
  return Descriptor(number);
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "wsfuzz-XXXXXX";
  if (!mkdtemp(name.data())) {
    throw fs::filesystem_error("cannot make a folder", name,
                               std::error_code(errno, std::generic_category()));
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace wsfuzz
