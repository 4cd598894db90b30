#include "tools/command/findings/input_file.h"

#include <fstream>
#include <set>

#include "absl/strings/ascii.h"
#include "fuzz/scenario/settings.h"
#include "tools/command/import/archive.h"
#include "tools/command/import/file_kind.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// A CI artifact is a zip, and often holds one.
constexpr int kDeepestZip = 4;

InputFile InMemory(const Path& path, absl::StatusOr<std::string> contents) {
  return {path, std::make_shared<const absl::StatusOr<std::string>>(
                    std::move(contents))};
}

absl::Status Naming(const Path& path, const absl::Status& error) {
  return InputError(Shown(path), ": ", Printable(View(error.message())));
}

bool HasBookkeepingName(const Path& file) {
  constexpr std::string_view kEndings[] = {".dict",    ".json",    ".log",
                                           ".md",      ".options", ".patch",
                                           ".summary", ".zip"};
  return !HasAflName(file) && (file.stem() == "README" ||
                               FindByName<size_t>(kEndings, EndingOf(file)));
}

bool IsZip(const InputFile& file) {
  if (file.contents) return file.contents->ok() && StartsAsZip(**file.contents);
  std::string header(kZipHeaderSize, '\0');
  std::ifstream stream(file.path, std::ios::binary);
  stream.read(header.data(), kZipHeaderSize);
  header.resize(static_cast<size_t>(stream.gcount()));
  return StartsAsZip(header);
}

// A member's name, kept within its zip. Unset for what a folder would hide, and
// for macOS's resource forks. A zip may be of a hidden folder, such as .wsfuzz.
std::optional<Path> MemberPath(const std::string& name) {
  constexpr size_t kLongestName = 1024;
  std::vector<std::string> parts;
  for (const Path& part : Path(name.substr(0, kLongestName)).relative_path()) {
    if (part != "." && part != ".." && !part.empty()) parts.push_back(part);
  }
  if (parts.empty()) return "unnamed";
  Path path;
  for (const std::string& part : parts) {
    const bool may_hide = !path.empty() || parts.size() == 1 || part == ".git";
    if (part == "__MACOSX" || (may_hide && part.starts_with('.'))) {
      return std::nullopt;
    }
    path /= part;
  }
  return path;
}

class InputGatherer {
 public:
  explicit InputGatherer(Wanted wanted) : wanted_(wanted) {}

  std::vector<InputFile> Gather(const Path& path) && {
    if (std::filesystem::is_other(path)) {
      // A pipe can be read only once.
      Add(InMemory(path, ReadFile(path, kLargestImport)));
    } else if (!std::filesystem::is_directory(path)) {
      Add({path});
    } else {
      for (const Path& file : FilesBelow(path)) {
        const Path folder = file.parent_path();
        if (folder != path && IsUnwantedQueue(folder) &&
            IsAflOutput(folder.parent_path())) {
          continue;
        }
        Add({.path = file, .is_bookkeeping = IsBookkeeping(file)});
      }
    }
    return std::move(files_);
  }

 private:
  bool IsUnwantedQueue(const Path& folder) const {
    return wanted_ == Wanted::kFinds && folder.filename() == "queue";
  }

  void Add(InputFile file, int depth = 0) {
    const bool has_zip_name =
        EndingOf(file.path) == ".zip" && !HasAflName(file.path);
    if (!has_zip_name && !IsZip(file)) {
      if (!file.is_bookkeeping || wanted_ == Wanted::kEverything) {
        files_.push_back(std::move(file));
      }
      return;
    }
    if (depth == 0) budget_ = {};
    absl::StatusOr<std::vector<ZipMember>> members = Unpack(file, depth);
    if (members.ok()) return AddMembers(file.path, *std::move(members), depth);
    // An engine may have made bytes that begin as a zip does.
    files_.push_back(HasEngineName(file.path) && !has_zip_name
                         ? std::move(file)
                         : InMemory(file.path, members.status()));
  }

  absl::StatusOr<std::vector<ZipMember>> Unpack(const InputFile& file,
                                                int depth) {
    if (depth == kDeepestZip) {
      return InputError(Shown(file.path), ": zips nest ", kDeepestZip,
                        " deep at most");
    }
    ASSIGN_OR_RETURN(const std::string zip, file.Read(kLargestImport));
    absl::StatusOr<std::vector<ZipMember>> members = Unzip(zip, budget_);
    if (!members.ok()) return Naming(file.path, members.status());
    return members;
  }

  void AddMembers(const Path& zip, std::vector<ZipMember> members, int depth) {
    std::set<Path> afl_outputs;
    for (const ZipMember& member : members) {
      if (member.name.ends_with("fuzzer_stats")) {
        afl_outputs.insert(
            (zip / MemberPath(member.name).value_or("")).parent_path());
      }
    }
    for (ZipMember& member : members) {
      const std::optional<Path> name = MemberPath(member.name);
      if (!name) continue;
      const Path path = zip / *name;
      const Path folder = path.parent_path();
      if (IsUnwantedQueue(folder) &&
          afl_outputs.contains(folder.parent_path())) {
        continue;
      }
      if (!member.contents.ok()) {
        member.contents = Naming(path, member.contents.status());
      }
      InputFile file = InMemory(path, std::move(member.contents));
      file.is_bookkeeping =
          HasBookkeepingName(path) || afl_outputs.contains(folder);
      Add(std::move(file), depth + 1);
    }
  }

  const Wanted wanted_;
  UnpackBudget budget_;
  std::vector<InputFile> files_;
};

}  // namespace

absl::StatusOr<std::string> InputFile::Read(size_t most_bytes) const {
  if (!contents) return ReadFile(path, most_bytes);
  if (contents->ok() && (*contents)->size() > most_bytes) {
    return InputError(Shown(path), ": the file is larger than ",
                      most_bytes >> 20, " MiB");
  }
  return *contents;
}

std::vector<InputFile> GatherInputs(const Path& path, Wanted wanted) {
  return InputGatherer(wanted).Gather(path);
}

std::vector<Path> InputsBelow(const Path& folder) {
  std::vector<Path> files = FilesBelow(folder);
  std::erase_if(files, IsBookkeeping);
  return files;
}

bool IsBookkeeping(const Path& file) {
  return HasBookkeepingName(file) ||
         (!HasAflName(file) && IsAflOutput(file.parent_path()));
}

bool IsAflOutput(const Path& folder) {
  return std::filesystem::is_directory(folder / "queue") &&
         std::filesystem::is_directory(folder / "crashes");
}

bool HasAflName(const Path& file) {
  return file.filename().string().starts_with("id:");
}

bool HasEngineName(const Path& file) {
  constexpr size_t kShortestDigest = 16;
  const std::string name = file.filename();
  const size_t digest = name.find_last_not_of("0123456789abcdef") + 1;
  return HasAflName(file) || name.size() - digest >= kShortestDigest ||
         (name.starts_with("clusterfuzz-testcase-") && !file.has_extension());
}

std::string EndingOf(const Path& path) {
  return absl::AsciiStrToLower(path.extension().string());
}

}  // namespace wsfuzz
