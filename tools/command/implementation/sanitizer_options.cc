#include "tools/command/implementation/sanitizer_options.h"

#include <cstdlib>

namespace wsfuzz {
namespace {

// Every sanitizer's variable can set these, and the last one read wins.
constexpr std::string_view kCommonOptions =
    // Where a report goes, and how it reads.
    "log_path=stderr:print_summary=1:color=never:strip_path_prefix=:"
    "stack_trace_format='    #%n %p %F %S %M':symbolize_vs_style=0:demangle=1:"
    "symbolize_inline_frames=1:fast_unwind_on_fatal=0:fast_unwind_on_malloc=1:"
    // What ends the process.
    "exitcode=1:handle_segv=1:handle_sigbus=1:handle_sigfpe=1:handle_abort=1:"
    "handle_sigill=1:handle_sigtrap=1:use_sigaltstack=1:leak_check_at_exit=0:"
    "allocator_may_return_null=0:hard_rss_limit_mb=0:soft_rss_limit_mb=0:"
    "mmap_limit_mb=0:"
    // Which calls of the C library are checked.
    "check_printf=1:strict_memcmp=1:intercept_intrin=1:intercept_memcmp=1:"
    "intercept_memmem=1:intercept_send=1:intercept_stat=1:intercept_strchr=1:"
    "intercept_strcmp=1:intercept_strlen=1:intercept_strndup=1:"
    "intercept_strpbrk=1:intercept_strspn=1:intercept_strstr=1:"
    "intercept_strtok=1:intercept_tls_get_addr=1:";

// A sanitizer dies of more than 20 options that it does not know, so each gets
// only its own.
constexpr std::string_view kAsanOptions =
    "halt_on_error=1:suppressions=:start_deactivated=0:sleep_after_init=0:"
    "sleep_before_dying=0:poison_heap=1:poison_partial=1:poison_array_cookie=1:"
    "allow_user_poisoning=1:replace_str=1:replace_intrin=1:report_globals=1:"
    "alloc_dealloc_mismatch=1:new_delete_type_mismatch=1:max_redzone=2048:"
    "detect_container_overflow=1:check_malloc_usable_size=1:"
#if __clang_major__ >= 15  // Before, it is off unless the user turns it on.
    "detect_stack_use_after_return=1:"
#endif
    "quarantine_size=-1:thread_local_quarantine_size_kb=-1:";
constexpr std::string_view kLsanOptions =
    "suppressions=:max_leaks=0:use_globals=1:use_stacks=1:use_registers=1:"
    "use_tls=1:use_root_regions=1:use_ld_allocations=1:use_unaligned=0:"
    "use_poisoned=0:";
constexpr std::string_view kUbsanOptions =
    "halt_on_error=1:suppressions=:print_stacktrace=1:report_error_type=0:"
    "silence_unsigned_overflow=0:";
// AFL++ refuses to start unless it finds that exit code here.
constexpr std::string_view kMsanOptions =
    "halt_on_error=1:exit_code=86:report_umrs=1:poison_in_malloc=1:"
    "poison_in_free=1:poison_heap_with_zeroes=0:poison_stack_with_zeroes=0:";

}  // namespace

void SetSanitizerOptions(Environment& environment, const SanitizerUse& use) {
  // LeakSanitizer passes over an allocation with fewer than two frames.
  const int frames = !use.is_fuzzer ? 30 : use.finds_leaks ? 2 : 0;
  const std::string common =
      Cat(kCommonOptions, "symbolize=", use.symbolizes,
          ":abort_on_error=", use.aborts, ":detect_leaks=", use.finds_leaks,
          ":malloc_context_size=", frames,
          ":max_allocation_size_mb=", use.most_allocated_megabytes);
  const auto set = [&](const char* name, std::string_view own) {
    const char* users = std::getenv(name);
    environment[name] = Cat(users ? users : "", users ? ":" : "", own, common);
  };
  set("ASAN_OPTIONS",
      Cat(kAsanOptions, "quarantine_size_mb=", use.is_fuzzer ? 8 : 64, ":"));
  set("LSAN_OPTIONS", kLsanOptions);
  set("UBSAN_OPTIONS", kUbsanOptions);
  set("MSAN_OPTIONS", kMsanOptions);
}

}  // namespace wsfuzz
