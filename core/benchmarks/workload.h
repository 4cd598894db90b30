// The traffic that every contender is given.

#ifndef WSFUZZ_CORE_BENCHMARKS_WORKLOAD_H_
#define WSFUZZ_CORE_BENCHMARKS_WORKLOAD_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace wsfuzz::bench {

inline constexpr size_t kReadSize = size_t{64} << 10;
inline constexpr size_t kMessageLimit = size_t{128} << 10;

// One pass of a server over `count` copies of `message`, or of either role over
// `count` opening handshakes.
struct Workload {
  enum class Direction { kReceive, kSend, kAccept, kConnect };

  bool is_handshake() const {
    return direction == Direction::kAccept || direction == Direction::kConnect;
  }

  bool is_compressed() const { return !deflated.empty(); }
  std::string_view message_at(size_t index) const {
    return is_compressed() && index < count ? inflated[index] : message;
  }

  std::string name;
  Direction direction;
  bool is_text;
  std::string message;  // For kAccept, a line that each 101 must have.
  size_t count;
  // What is received, or must be sent. It fits an L2 cache.
  std::vector<uint8_t> wire;
  size_t read_size;
  // Copies would compress to nothing, so compressed messages differ, and share
  // only the size of `message`. These are each of them, and its payload with
  // 00 00 ff ff.
  std::vector<std::string> inflated;
  std::vector<std::string> deflated;
};

// What a client asks for.
inline constexpr char kHost[] = "chat.example.com";
inline constexpr char kPath[] = "/rooms/42?since=1700000000";

std::vector<Workload> AllWorkloads();

}  // namespace wsfuzz::bench

#endif  // WSFUZZ_CORE_BENCHMARKS_WORKLOAD_H_
