// Bytes in which a few can stand for many.

#ifndef WSFUZZ_FUZZ_SCENARIO_DATA_H_
#define WSFUZZ_FUZZ_SCENARIO_DATA_H_

#include <cstdint>
#include <vector>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// A row of runs. No run is empty, and no two neighbours both have count 1.
class Data {
 public:
  struct Run {
    Bytes bytes;
    uint64_t count = 1;

    bool operator==(const Run&) const = default;
  };

  Data() = default;
  explicit Data(ByteView bytes, uint64_t count = 1) { Add(bytes, count); }

  void Add(ByteView bytes, uint64_t count = 1);
  void Add(const Data& data);

  const std::vector<Run>& runs() const { return runs_; }
  bool empty() const { return runs_.empty(); }
  // The expanded size, or UINT64_MAX if it is more.
  uint64_t size() const { return size_; }

  void ExpandInto(Bytes& out) const;
  Bytes Expand() const;

  // Up to `size` expanded bytes from `start`, with nothing expanded.
  Data Slice(uint64_t start, uint64_t size = UINT64_MAX) const;

  bool operator==(const Data&) const = default;

 private:
  std::vector<Run> runs_;
  uint64_t size_ = 0;
};

constexpr uint64_t SaturatingAdd(uint64_t a, uint64_t b) {
  return b > UINT64_MAX - a ? UINT64_MAX : a + b;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_SCENARIO_DATA_H_
