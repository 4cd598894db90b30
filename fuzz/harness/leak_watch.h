// Runs LeakSanitizer's search between inputs. libFuzzer's own check gives up
// on a library that keeps a growing cache, and AFL++ has none.

#ifndef WSFUZZ_FUZZ_HARNESS_LEAK_WATCH_H_
#define WSFUZZ_FUZZ_HARNESS_LEAK_WATCH_H_

#include <chrono>
#include <cstddef>

#include "fuzz/executors/exact_buffer.h"
#include "fuzz/executors/harness_heap.h"
#include "fuzz/harness/configuration.h"

// Absent from a build without the sanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier,*-redundant-declaration)
extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();
extern "C" [[gnu::weak]] int __lsan_do_recoverable_leak_check();
// NOLINTEND(bugprone-reserved-identifier,*-redundant-declaration)

namespace wsfuzz {

// A search takes milliseconds, so it runs only after the heap has grown.
class LeakWatch {
 public:
  // With `is_rationed`, searches take a second and then a twentieth of the time
  // at most, so a leak may be reported some inputs after the one that made it.
  LeakWatch(const Configuration& config, bool is_rationed)
      // Where any allocation breaks X-08, that is the finding.
      : is_on_(__lsan_do_recoverable_leak_check &&
               !config.impl->profile().Has(Capability::kNoHeap) &&
               config.impl != config.model &&
               !config.waivers.Find("memory-leak", RequirementLevel::kExact)),
        is_rationed_(is_rationed) {}

  void BeforeInput() { before_ = HeapBytes(); }

  // If so, the sanitizer has printed its report. `kept` bytes are expected.
  bool HasLeaked(size_t kept = 0) {
    is_due_ |= HeapBytes() > before_ + kept;
    if (!is_due_) return false;
    const Clock::time_point now = Clock::now();
    if (is_rationed_ &&
        spent_ > std::chrono::seconds(1) + (now - start_) / 20) {
      return false;
    }
    is_due_ = false;
    const bool has_leaked = __lsan_do_recoverable_leak_check() != 0;
    spent_ += Clock::now() - now;
    return has_leaked;
  }

 private:
  using Clock = std::chrono::steady_clock;

  size_t HeapBytes() const {
    return is_on_ ? __sanitizer_get_current_allocated_bytes() -
                        ExactBuffer::PooledBytes() - IdleHarnessBytes()
                  : 0;
  }

  bool is_on_;
  bool is_rationed_;
  bool is_due_ = false;
  size_t before_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::duration spent_{};
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_HARNESS_LEAK_WATCH_H_
