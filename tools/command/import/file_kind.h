// Tells what a file is from its contents alone.

#ifndef WSFUZZ_TOOLS_COMMAND_IMPORT_FILE_KIND_H_
#define WSFUZZ_TOOLS_COMMAND_IMPORT_FILE_KIND_H_

#include <cstddef>
#include <string_view>
#include <vector>

namespace wsfuzz {

struct FileKind {
  enum Format {
    kBytes,  // Nothing else: raw frames, or the engine form.
    kCapture,
    kHar,
    kHttpStream,
    kZip,
    kGzip,
    kScenario,
    kHexDump,
    kText,
    kForeign,  // A format that is recognised only to be refused.
  };

  Format format = kBytes;
  std::string_view name;  // As in "this is a pcapng capture".
};

FileKind KindOf(std::string_view contents);

// Needs the first kZipHeaderSize bytes only. The signature is not enough: the
// fields after it must be a zip's too.
inline constexpr size_t kZipHeaderSize = 30;
bool StartsAsZip(std::string_view contents);

bool IsPlainText(std::string_view contents);

// The lines of a scenario's text, from 1, whose data begins with the offset
// column of a hex dump.
std::vector<size_t> LinesWithDumpOffsets(std::string_view text);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_IMPORT_FILE_KIND_H_
