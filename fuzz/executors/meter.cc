#include "fuzz/executors/meter.h"

#include "fuzz/base/sanitizers.h"

#if WSFUZZ_HAS_HEAP_HOOKS
#include <sanitizer/allocator_interface.h>
#endif

#include <cstring>
#include <utility>

#include "fuzz/executors/import_hooks.h"

// A hook runs for each comparison, and may be called from code that no
// sanitizer has seen. It must call nothing that is itself instrumented.
#define WSFUZZ_HOOK \
  __attribute__((no_sanitize("address", "memory", "undefined", "coverage")))

namespace wsfuzz {
namespace {

// Smaller ones are met by chance, and larger ones are no input's.
constexpr uint64_t kLeastNotedSize = 128;
constexpr uint64_t kMostNotedSize = 16 << 20;

// Those of the latest meter, and the same only while the code under test runs.
[[gnu::tls_model("initial-exec")]] thread_local Meter::Readings* metered;
[[gnu::tls_model("initial-exec")]] thread_local Meter::Readings* counting;
[[gnu::tls_model("initial-exec")]] thread_local bool is_hushed;

WSFUZZ_HOOK void SampleStack() {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  // A coroutine's stack lies anywhere, and tells nothing of a depth.
  constexpr uintptr_t kDeepest = 64 << 20;
  const uintptr_t depth = counting->stack_base - here;
  if (depth < kDeepest && depth > counting->cost.stack) {
    counting->cost.stack = depth;
  }
}

WSFUZZ_HOOK void NoteSize(uint64_t size) {
  Meter::Readings& readings = *counting;
  if (readings.input_size == 0 || size < kLeastNotedSize ||
      size > kMostNotedSize ||
      readings.size_count == sizeof readings.sizes / sizeof(uint64_t)) {
    return;
  }
  for (size_t i = 0; i < readings.size_count; ++i) {
    if (readings.sizes[i] == size) return;
  }
  readings.sizes[readings.size_count++] = size;
}

WSFUZZ_HOOK void CountStep() {
  if (!counting) return;
  ++counting->cost.comparisons;
  SampleStack();
}

template <typename Number>
WSFUZZ_HOOK void CountComparison(Number a, Number b) {
  if (!counting) return;
  CountStep();
  const uint64_t input = counting->input_size;
  if ((a > input) != (b > input)) NoteSize(a > b ? a : b);
}

template <typename Number>
WSFUZZ_HOOK void CountConstComparison(Number constant, Number /*other*/) {
  if (!counting) return;
  CountStep();
  NoteSize(constant);
}

// `cases` holds their number, their width, and then each.
WSFUZZ_HOOK void CountSwitch(uint64_t /*value*/, const uint64_t* cases) {
  if (!counting) return;
  CountStep();
  for (uint64_t i = 0; i < cases[0]; ++i) NoteSize(cases[2 + i]);
}

WSFUZZ_HOOK void CountBytes(size_t size) {
  if (!counting) return;
  counting->cost.bytes_moved += size;
  SampleStack();
}

WSFUZZ_HOOK void* CountMemcpy(void* to, const void* from, size_t size) {
  CountBytes(size);
  return std::memcpy(to, from, size);
}

WSFUZZ_HOOK void* CountMemmove(void* to, const void* from, size_t size) {
  CountBytes(size);
  return std::memmove(to, from, size);
}

WSFUZZ_HOOK void* CountMemset(void* to, int byte, size_t size) {
  CountBytes(size);
  return std::memset(to, byte, size);
}

WSFUZZ_HOOK const void* CountMemchr(const void* bytes, int byte, size_t size) {
  const void* found = std::memchr(bytes, byte, size);
  CountBytes(found ? static_cast<size_t>(static_cast<const char*>(found) -
                                         static_cast<const char*>(bytes))
                   : size);
  return found;
}

WSFUZZ_HOOK size_t CountStrlen(const char* text) {
  const size_t size = std::strlen(text);
  CountBytes(size);
  return size;
}

template <typename Function>
ImportHook HookOf(std::string_view symbol, Function* replacement) {
  return {symbol, reinterpret_cast<void*>(replacement)};
}

// The engine does not hear of the comparisons that these take.
void InstallCountingHooks() {
  static const ImportHook kHooks[] = {
      HookOf("__sanitizer_cov_trace_cmp1", CountStep),
      HookOf("__sanitizer_cov_trace_cmp2", CountComparison<uint16_t>),
      HookOf("__sanitizer_cov_trace_cmp4", CountComparison<uint32_t>),
      HookOf("__sanitizer_cov_trace_cmp8", CountComparison<uint64_t>),
      HookOf("__sanitizer_cov_trace_const_cmp1", CountStep),
      HookOf("__sanitizer_cov_trace_const_cmp2",
             CountConstComparison<uint16_t>),
      HookOf("__sanitizer_cov_trace_const_cmp4",
             CountConstComparison<uint32_t>),
      HookOf("__sanitizer_cov_trace_const_cmp8",
             CountConstComparison<uint64_t>),
      HookOf("__sanitizer_cov_trace_switch", CountSwitch),
      HookOf("memcpy", CountMemcpy),
      HookOf("memmove", CountMemmove),
      HookOf("memset", CountMemset),
      HookOf("memchr", CountMemchr),
      HookOf("strlen", CountStrlen),
      HookOf("__asan_memcpy", CountMemcpy),
      HookOf("__asan_memmove", CountMemmove),
      HookOf("__asan_memset", CountMemset),
      HookOf("__msan_memcpy", CountMemcpy),
      HookOf("__msan_memmove", CountMemmove),
      HookOf("__msan_memset", CountMemset)};
  InstallImportHooks(kHooks);
}

[[maybe_unused]] WSFUZZ_HOOK void CountMalloc(const volatile void* /*memory*/,
                                              size_t size) {
  if (!counting) return;
  CountStep();
  const int64_t in_use = counting->heap_in_use += static_cast<int64_t>(size);
  if (in_use > static_cast<int64_t>(counting->cost.heap)) {
    counting->cost.heap = static_cast<uint64_t>(in_use);
  }
  // A buffer that doubles may be twice as large as the input.
  if (size / 2 > counting->input_size) NoteSize(size);
}

#if WSFUZZ_HAS_HEAP_HOOKS
WSFUZZ_HOOK void CountFree(const volatile void* memory) {
  // A wrong pointer is for the sanitizer to report.
  if (!counting || !__sanitizer_get_ownership(memory)) return;
  counting->heap_in_use -=
      static_cast<int64_t>(__sanitizer_get_allocated_size(memory));
}
#endif

}  // namespace

Meter::Scope::Scope(Code code)
    : outer_(counting), outer_code_(std::exchange(code_now, code)) {
  if (counting) SampleStack();
  counting = code == kUnderTest ? metered : nullptr;
}

Meter::Scope::~Scope() {
  counting = outer_;
  code_now = outer_code_;
}

Meter::Hush::Hush() : outer_(std::exchange(is_hushed, true)) {}

Meter::Hush::~Hush() { is_hushed = outer_; }

Meter::Meter(uint64_t input_size)
    : readings_{.stack_base =
                    reinterpret_cast<uintptr_t>(__builtin_frame_address(0)),
                .input_size = input_size},
      outer_(std::exchange(metered, &readings_)) {
#if WSFUZZ_HAS_HEAP_HOOKS
  [[maybe_unused]] static const int hooks =
      __sanitizer_install_malloc_and_free_hooks(CountMalloc, CountFree);
#endif
  if (!outer_) InstallCountingHooks();
}

Meter::~Meter() {
  metered = outer_;
  if (!outer_) RemoveImportHooks();
}

bool Meter::SeesHeap() { return WSFUZZ_HAS_HEAP_HOOKS != 0; }

}  // namespace wsfuzz

#ifdef WSFUZZ_WRAPS_COMPARISONS
// The core is linked in and has no offset table, so the linker's --wrap sends
// its commonest comparisons here.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
[[gnu::weak]] void __real___sanitizer_cov_trace_cmp8(uint64_t a, uint64_t b);
[[gnu::weak]] void __real___sanitizer_cov_trace_cmp4(uint32_t a, uint32_t b);
[[gnu::weak]] void __real___sanitizer_cov_trace_const_cmp8(uint64_t a,
                                                           uint64_t b);
[[gnu::weak]] void __real___sanitizer_cov_trace_const_cmp1(uint8_t a,
                                                           uint8_t b);

WSFUZZ_HOOK void __wrap___sanitizer_cov_trace_cmp8(uint64_t a, uint64_t b) {
  if (wsfuzz::counting) return wsfuzz::CountComparison(a, b);
  if (!wsfuzz::is_hushed) __real___sanitizer_cov_trace_cmp8(a, b);
}

WSFUZZ_HOOK void __wrap___sanitizer_cov_trace_const_cmp8(uint64_t a,
                                                         uint64_t b) {
  if (!wsfuzz::is_hushed) __real___sanitizer_cov_trace_const_cmp8(a, b);
}

WSFUZZ_HOOK void __wrap___sanitizer_cov_trace_const_cmp1(uint8_t a, uint8_t b) {
  if (!wsfuzz::is_hushed) __real___sanitizer_cov_trace_const_cmp1(a, b);
}

WSFUZZ_HOOK void __wrap___sanitizer_cov_trace_cmp4(uint32_t a, uint32_t b) {
  if (wsfuzz::counting) return wsfuzz::CountComparison(a, b);
  if (!wsfuzz::is_hushed) __real___sanitizer_cov_trace_cmp4(a, b);
}
}
// NOLINTEND(bugprone-reserved-identifier)
#endif

#undef WSFUZZ_HOOK
