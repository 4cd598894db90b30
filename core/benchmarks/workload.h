// The traffic that every contender is given.

#ifndef WSFUZZ_CORE_BENCHMARKS_WORKLOAD_H_
#define WSFUZZ_CORE_BENCHMARKS_WORKLOAD_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace wsfuzz::bench {

inline constexpr size_t kReadSize = size_t{64} << 10;
inline constexpr size_t kMessageLimit = size_t{128} << 10;

// One pass of a server over `count` copies of `message`.
struct Workload {
  enum class Direction { kReceive, kSend };

  std::string name;
  Direction direction;
  bool is_text;
  std::string message;
  size_t count;
  // What is received, or must be sent. It fits an L2 cache.
  std::vector<uint8_t> wire;
  size_t read_size;
};

std::vector<Workload> AllWorkloads();

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_WORKLOAD_H_
