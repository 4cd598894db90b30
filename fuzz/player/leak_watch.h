#ifndef WSFUZZ_FUZZ_PLAYER_LEAK_WATCH_H_
#define WSFUZZ_FUZZ_PLAYER_LEAK_WATCH_H_

#include <cstddef>
#include <cstdlib>

// Absent from a build without the sanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] size_t __sanitizer_get_current_allocated_bytes();
extern "C" [[gnu::weak]] int __lsan_do_recoverable_leak_check();
// NOLINTEND(bugprone-reserved-identifier)

namespace wsfuzz {

// LeakSanitizer's search is slow, so it runs only if the heap has grown.
class LeakWatch {
 public:
  // Ends the process after the sanitizer's report. `kept` bytes are expected.
  void ExitIfLeaked(size_t kept) const {
    if (HeapBytes() > before_ + kept &&
        __lsan_do_recoverable_leak_check() != 0) {
      std::_Exit(1);
    }
  }

 private:
  static size_t HeapBytes() {
    return __lsan_do_recoverable_leak_check
               ? __sanitizer_get_current_allocated_bytes()
               : 0;
  }

  size_t before_ = HeapBytes();
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_PLAYER_LEAK_WATCH_H_
