// Counts what the code under test uses. It sees the sanitizer's allocator, the
// comparisons that coverage instrumentation reports, and a loaded library's
// calls of memmove and its kin. The stack is sampled at each of those, and at
// each report to the host.

#ifndef WSFUZZ_FUZZ_EXECUTORS_METER_H_
#define WSFUZZ_FUZZ_EXECUTORS_METER_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "fuzz/trace/cost.h"

namespace wsfuzz {

// Measures this thread while it lives. Of several, only the latest does.
class Meter {
 public:
  struct Readings {
    Cost cost;
    int64_t heap_in_use = 0;
    uintptr_t stack_base = 0;
    uint64_t input_size = 0;
    size_t size_count = 0;
    uint64_t sizes[128] = {};
  };

  // Says whose code runs until its end. Only the code under test is counted.
  class Scope {
   public:
    enum Code { kHarness, kUnderTest };

    explicit Scope(Code code);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    static bool IsUnderTest() { return code_now == kUnderTest; }

   private:
    [[gnu::tls_model(
        "initial-exec")]] static inline thread_local Code code_now = kHarness;

    Readings* outer_;
    Code outer_code_;
  };

  // Keeps the linked core's comparisons from the engine until its end. Other
  // cuts of the same bytes give it no new hints.
  class Hush {
   public:
    Hush();
    Hush(const Hush&) = delete;
    Hush& operator=(const Hush&) = delete;
    ~Hush();

   private:
    bool outer_;
  };

  // Given the size of all the input, it also collects sizes().
  explicit Meter(uint64_t input_size = 0);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  const Cost& cost() const { return readings_.cost; }
  // Numbers that may be sizes of the code's own: the constants that it compared
  // with, and what it compared with or allocated that exceeds the whole input.
  std::span<const uint64_t> sizes() const {
    return {readings_.sizes, readings_.size_count};
  }

  // False in a build with no sanitizer.
  static bool SeesHeap();

 private:
  Readings readings_;
  Readings* outer_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_FUZZ_EXECUTORS_METER_H_
