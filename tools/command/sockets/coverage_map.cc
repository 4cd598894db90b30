#include "tools/command/sockets/coverage_map.h"

#include <sys/mman.h>
#include <sys/shm.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "absl/strings/str_replace.h"
#include "tools/command/implementation/checkout.h"

namespace wsfuzz::sockets {
namespace {

// AFL++'s compiler gives each edge a counter of its own.
constexpr size_t kSegmentSize = 1 << 20;

void TakeCounters(std::span<uint8_t> counters, std::vector<CounterHit>& hits) {
  static constexpr uint8_t kZeros[512] = {};
  for (size_t start = 0; start < counters.size(); start += sizeof kZeros) {
    if (std::memcmp(&counters[start], kZeros, sizeof kZeros) == 0) continue;
    for (size_t i = start; i < start + sizeof kZeros; ++i) {
      uint8_t& count = counters.data()[i];
      if (count == 0) continue;
      hits.push_back({static_cast<uint16_t>(i % kProgramCounters), count});
      count = 0;
    }
  }
}

std::string BeforeOurs(const char* variable, const std::string& value,
                       const char* separator) {
  const char* ours = std::getenv(variable);
  return ours && *ours ? Cat(value, separator, ours) : value;
}

}  // namespace

absl::StatusOr<std::unique_ptr<CoverageMap>> CoverageMap::Create() {
  const auto failure = [] {
    return Error("cannot share a map for coverage: ", std::strerror(errno));
  };
  std::unique_ptr<CoverageMap> map(new CoverageMap);
  map->segment_id_ = shmget(IPC_PRIVATE, kSegmentSize, 0600);
  if (map->segment_id_ < 0) return failure();
  void* memory = shmat(map->segment_id_, nullptr, 0);
  // Linux lets others attach it still, and frees it however we end.
  shmctl(map->segment_id_, IPC_RMID, nullptr);
  if (memory == MAP_FAILED) return failure();
  map->segment_ = {static_cast<uint8_t*>(memory), kSegmentSize};

  map->file_ = Descriptor(memfd_create("coverage", MFD_CLOEXEC));
  if (ftruncate(map->file_.get(), kProgramCounters) != 0) return failure();
  memory = mmap(nullptr, kProgramCounters, PROT_READ | PROT_WRITE, MAP_SHARED,
                map->file_.get(), 0);
  if (memory == MAP_FAILED) return failure();
  map->file_counters_ = {static_cast<uint8_t*>(memory), kProgramCounters};
  return map;
}

CoverageMap::~CoverageMap() {
  shmdt(segment_.data());
  munmap(file_counters_.data(), file_counters_.size());
}

Environment CoverageMap::EnvironmentFor(bool preloads) const {
  Environment environment = {{"__AFL_SHM_ID", Cat(segment_id_)},
                             {"AFL_MAP_SIZE", Cat(kSegmentSize)}};
  if (!preloads) return environment;
  const std::string folder = InCheckout("tools/preloads");
  environment["WSFUZZ_COVERAGE_FILE"] =
      Cat("/proc/", getpid(), "/fd/", file_.get());
  environment["NODE_OPTIONS"] = BeforeOurs(
      "NODE_OPTIONS",
      Cat("--require \"",
          absl::StrReplaceAll(folder, {{"\\", "\\\\"}, {"\"", "\\\""}}),
          "/coverage.cjs\""),
      " ");
  environment["PYTHONPATH"] = BeforeOurs("PYTHONPATH", folder, ":");
  return environment;
}

std::vector<CounterHit> CoverageMap::Take() {
  std::vector<CounterHit> hits;
  shmid_ds status{};
  shmctl(segment_id_, IPC_STAT, &status);
  // Most programs never attach it, and a scan costs as much as a frame.
  if (status.shm_lpid != getpid()) TakeCounters(segment_, hits);
  TakeCounters(file_counters_, hits);
  return hits;
}

}  // namespace wsfuzz::sockets
