#include "tools/command/import/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <clocale>
#include <memory>

#include "absl/cleanup/cleanup.h"

namespace wsfuzz {
namespace {

using ArchiveReader = std::unique_ptr<archive, decltype(&archive_read_free)>;

absl::Status Damaged(const ArchiveReader& reader) {
  const char* const cause = archive_error_string(reader.get());
  std::string_view line = cause ? cause : "it ends early";
  return Error("it cannot be unpacked: ", line.substr(0, line.find('\n')));
}

absl::Status TooLarge() {
  return absl::ResourceExhaustedError(
      Cat("it unpacks to more than ", kLargestImport >> 30, " GiB"));
}

absl::StatusOr<ArchiveReader> OpenZip(std::string_view zip) {
  ArchiveReader reader(archive_read_new(), archive_read_free);
  // The streaming reader would take an archive that is cut short for a whole.
  archive_read_support_format_zip_seekable(reader.get());
  archive_read_set_format_option(reader.get(), "zip", "mac-ext", nullptr);
  if (archive_read_open_memory(reader.get(), zip.data(), zip.size()) != 0) {
    return Error("the zip archive lacks its directory: it is cut short or ",
                 "damaged");
  }
  return reader;
}

// Null after the last.
absl::StatusOr<archive_entry*> NextEntry(const ArchiveReader& reader) {
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(reader.get(), &entry);
  if (result == ARCHIVE_EOF) return nullptr;
  if (result < ARCHIVE_WARN) return Damaged(reader);
  return entry;
}

absl::StatusOr<std::string> ReadEntry(const ArchiveReader& reader,
                                      UnpackBudget& budget) {
  std::string contents;
  for (char block[1 << 16];;) {
    const la_ssize_t result =
        archive_read_data(reader.get(), block, sizeof block);
    if (result < 0) return Damaged(reader);
    if (result == 0) return contents;
    const auto size = static_cast<size_t>(result);
    if (size > budget.bytes) return TooLarge();
    budget.bytes -= size;
    contents.append(block, size);
  }
}

// Refuses by the sizes that the archive declares, before any work is done.
// They may be lies, so ReadEntry() counts too.
absl::Status CheckDeclaredSizes(std::string_view zip, UnpackBudget& budget) {
  ASSIGN_OR_RETURN(const ArchiveReader reader, OpenZip(zip));
  for (uint64_t bytes = budget.bytes;; --budget.members) {
    ASSIGN_OR_RETURN(archive_entry* const entry, NextEntry(reader));
    if (!entry) return absl::OkStatus();
    if (budget.members == 0) {
      return absl::ResourceExhaustedError(
          Cat("it has more than ", kMostMembers, " members"));
    }
    const auto size = static_cast<uint64_t>(archive_entry_size(entry));
    if (size > bytes) return TooLarge();
    bytes -= size;
  }
}

}  // namespace

absl::StatusOr<std::vector<ZipMember>> Unzip(std::string_view zip,
                                             UnpackBudget& budget) {
  std::vector<ZipMember> members;
  if (zip.starts_with("PK\5\6")) return members;
  // libarchive drops a name that the thread's locale cannot spell.
  static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const absl::Cleanup restore = [before = uselocale(kUtf8)] {
    uselocale(before);
  };
  RETURN_IF_ERROR(CheckDeclaredSizes(zip, budget));
  ASSIGN_OR_RETURN(const ArchiveReader reader, OpenZip(zip));
  for (;;) {
    ASSIGN_OR_RETURN(archive_entry* const entry, NextEntry(reader));
    if (!entry) return members;
    if (archive_entry_filetype(entry) == AE_IFDIR) continue;
    if (archive_entry_is_encrypted(entry)) {
      return Error("the zip archive is encrypted: unpack it first");
    }
    const char* const name = archive_entry_pathname(entry);
    ZipMember& member = members.emplace_back();
    member.name = name ? name : Cat("member-", members.size());
    member.contents = archive_entry_filetype(entry) == AE_IFLNK
                          ? Error("it is a symbolic link, and is not followed")
                          : ReadEntry(reader, budget);
    if (absl::IsResourceExhausted(member.contents.status())) {
      return member.contents.status();
    }
  }
}

absl::StatusOr<std::string> Gunzip(std::string_view gzip,
                                   UnpackBudget& budget) {
  const ArchiveReader reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_format_raw(reader.get());
  if (archive_read_open_memory(reader.get(), gzip.data(), gzip.size()) != 0) {
    return Damaged(reader);
  }
  if (archive_filter_code(reader.get(), 0) != ARCHIVE_FILTER_GZIP) {
    return Error("it cannot be unpacked: its gzip header is damaged");
  }
  RETURN_IF_ERROR(NextEntry(reader).status());
  return ReadEntry(reader, budget);
}

}  // namespace wsfuzz
