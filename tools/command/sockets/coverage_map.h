#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_COVERAGE_MAP_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_COVERAGE_MAP_H_

#include <memory>
#include <span>
#include <vector>

#include "fuzz/ipc/relay.h"
#include "tools/command/support/files.h"
#include "tools/command/support/process.h"

namespace wsfuzz::sockets {

// Counters that a spawned program may write its coverage to. They are offered
// as AFL's shared memory, and as a file for Node, which cannot attach that.
class CoverageMap {
 public:
  static absl::StatusOr<std::unique_ptr<CoverageMap>> Create();
  CoverageMap(const CoverageMap&) = delete;
  CoverageMap& operator=(const CoverageMap&) = delete;
  ~CoverageMap();

  // What tells a program of them. With `preloads`, Node and Python write there.
  Environment EnvironmentFor(bool preloads) const;
  // Gives those that are not zero, and clears them.
  std::vector<CounterHit> Take();

 private:
  CoverageMap() = default;

  int segment_id_ = -1;
  std::span<uint8_t> segment_;
  Descriptor file_;
  std::span<uint8_t> file_counters_;
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_COVERAGE_MAP_H_
