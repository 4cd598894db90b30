// The command's end of a fuzzer's journal (fuzz/ipc/journal.h).

#ifndef WSFUZZ_TOOLS_COMMAND_FUZZING_JOURNAL_READER_H_
#define WSFUZZ_TOOLS_COMMAND_FUZZING_JOURNAL_READER_H_

#include <memory>
#include <string>
#include <vector>

#include "fuzz/ipc/journal.h"
#include "tools/command/support/files.h"

namespace wsfuzz {

struct JournalEntry {
  uint64_t end = 0;  // Its position, which no other entry has.
  Journal::Trailer trailer{};
  std::string input;
};

class JournalReader {
 public:
  // The journal is in no folder, so that it costs the disk nothing.
  static absl::StatusOr<JournalReader> Create();

  // Where a fuzzer can open it.
  std::string path() const;
  const Journal& journal() const { return *journal_; }
  // All that the ring still holds, the oldest first. The fuzzer may write on.
  std::vector<JournalEntry> Entries() const;

 private:
  Descriptor file_;
  std::shared_ptr<const Journal> journal_;
};

// The inputs that the process of `entries[index]` played before that one.
std::vector<std::string> InputsBefore(const std::vector<JournalEntry>& entries,
                                      size_t index);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_FUZZING_JOURNAL_READER_H_
