// The latest inputs of a fuzzer, in memory that it shares with the command.
//
// An engine saves an input only if it sees the process die of it, and never the
// inputs before it. The journal has both, however the process ended.

#ifndef WSFUZZ_FUZZ_IPC_JOURNAL_H_
#define WSFUZZ_FUZZ_IPC_JOURNAL_H_

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <ctime>

#include "fuzz/base/bytes.h"

namespace wsfuzz {

// All zeros is an empty one, and 32-bit and 64-bit programs lay it out alike.
// AFL++'s processes share one journal, but only one of them runs at a time.
struct Journal {
  static constexpr uint32_t kCapacity = 16 << 20;

  enum class Fate : uint8_t {
    kUnfinished,  // It is being played, or the process ended with no report.
    kFinished,
    kViolation,
    kSanitizerReport
  };

  // Follows each input, so that the ring can be read back from its end.
  struct Trailer {
    uint32_t size;
    int32_t process;
    uint32_t started;  // In seconds of the monotonic clock.
    uint8_t padding[3];
    Fate fate;
  };

  void Begin(ByteView input, int32_t player) {
    if (end != 0 && last_fate() == Fate::kUnfinished) ++silent_deaths;
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const Trailer trailer{static_cast<uint32_t>(input.size()), player,
                          static_cast<uint32_t>(now.tv_sec)};
    process = trailer.process;
    end = Write(Write(end, input),
                {reinterpret_cast<const uint8_t*>(&trailer), sizeof trailer});
  }

  void End(Fate fate) {
    if (end != 0 && last_fate() == Fate::kUnfinished) {
      ring[(end - 1) % kCapacity] = static_cast<uint8_t>(fate);
    }
  }

  Fate last_fate() const {
    return static_cast<Fate>(ring[(end - 1) % kCapacity]);
  }

  alignas(8) std::atomic<uint64_t> end;  // How many bytes were ever written.
  std::atomic<int32_t> process;          // That of the last input.
  // Counts the unfinished inputs that another has followed.
  std::atomic<uint32_t> silent_deaths;
  uint8_t ring[kCapacity];

 private:
  uint64_t Write(uint64_t position, ByteView bytes) {
    for (size_t size = 0; !bytes.empty(); bytes = bytes.subspan(size)) {
      const auto at = static_cast<size_t>(position % kCapacity);
      size = std::min<size_t>(bytes.size(), kCapacity - at);
      std::copy_n(bytes.data(), size, ring + at);
      position += size;
    }
    return position;
  }
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_IPC_JOURNAL_H_
