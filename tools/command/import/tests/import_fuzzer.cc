// Gives each input to every reader of users' files that takes its kind.

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "tools/command/import/archive.h"
#include "tools/command/import/file_kind.h"
#include "tools/command/import/readers.h"

namespace wsfuzz {
namespace {

void CheckReads(const absl::StatusOr<Traffic>& traffic) {
  if (!traffic.ok()) return;
  for (const Direction& direction : traffic->directions) {
    const std::vector<size_t>& ends = direction.stream.read_ends;
    if (ends.empty() || ends.back() != direction.stream.bytes.size() ||
        std::adjacent_find(ends.begin(), ends.end(), std::greater_equal()) !=
            ends.end()) {
      std::abort();
    }
    ScenarioOf(direction);
  }
}

void ReadAsItsKind(std::string_view contents) {
  UnpackBudget budget{.bytes = 1 << 20, .members = 100};
  const FileKind::Format format = KindOf(contents).format;
  if (format == FileKind::kCapture) CheckReads(ReadCapture(contents));
  if (format == FileKind::kHar) CheckReads(ReadHar(contents));
  if (format == FileKind::kHttpStream) CheckReads(ReadHttpStream(contents));
  if (format == FileKind::kZip) Unzip(contents, budget).IgnoreError();
  if (format == FileKind::kGzip) Gunzip(contents, budget).IgnoreError();
  LinesWithDumpOffsets(contents);
}

}  // namespace
}  // namespace wsfuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  wsfuzz::ReadAsItsKind(wsfuzz::AsText({data, size}));
  return 0;
}
