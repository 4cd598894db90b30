#include "tools/command/fuzzing/journal_reader.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

namespace wsfuzz {
namespace {

// What a fuzzer may have written beyond the end that it has announced.
constexpr uint64_t kLongestEntry = 2 << 20;

std::string BytesAt(const Journal& journal, uint64_t position, size_t size) {
  const ByteView ring(journal.ring);
  const ByteView first = ring.subspan(position % ring.size());
  std::string bytes(AsText(first.first(std::min(size, first.size()))));
  return bytes.append(AsText(ring.first(size - bytes.size())));
}

}  // namespace

absl::StatusOr<JournalReader> JournalReader::Create() {
  JournalReader reader;
  reader.file_ = Descriptor(memfd_create("journal", MFD_CLOEXEC));
  void* memory = ftruncate(reader.file_.get(), sizeof(Journal)) != 0
                     ? MAP_FAILED
                     : mmap(nullptr, sizeof(Journal), PROT_READ, MAP_SHARED,
                            reader.file_.get(), 0);
  if (memory == MAP_FAILED) {
    return Error("cannot share memory with a fuzzer: ", std::strerror(errno));
  }
  reader.journal_.reset(static_cast<Journal*>(memory), [](Journal* journal) {
    munmap(journal, sizeof *journal);
  });
  return reader;
}

std::string JournalReader::path() const {
  return Cat("/proc/", getpid(), "/fd/", file_.get());
}

std::vector<JournalEntry> JournalReader::Entries() const {
  constexpr size_t kTrailerSize = sizeof(Journal::Trailer);
  std::vector<JournalEntry> entries;
  for (uint64_t end = journal_->end; end >= kTrailerSize;) {
    JournalEntry entry{end};
    end -= kTrailerSize;
    std::memcpy(&entry.trailer, BytesAt(*journal_, end, kTrailerSize).data(),
                kTrailerSize);
    // The code under test can write anything here.
    if (entry.trailer.size > std::min(end, kLongestEntry)) break;
    end -= entry.trailer.size;
    entry.input = BytesAt(*journal_, end, entry.trailer.size);
    const bool is_overwritten =
        journal_->end - end > Journal::kCapacity - kLongestEntry;
    if (is_overwritten) break;
    entries.push_back(std::move(entry));
  }
  std::reverse(entries.begin(), entries.end());
  return entries;
}

std::vector<std::string> InputsBefore(const std::vector<JournalEntry>& entries,
                                      size_t index) {
  std::vector<std::string> inputs;
  for (size_t i = 0; i < index; ++i) {
    if (entries[i].trailer.process == entries[index].trailer.process) {
      inputs.push_back(entries[i].input);
    }
  }
  return inputs;
}

}  // namespace wsfuzz
