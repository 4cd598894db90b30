#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_HANG_CLOCK_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_HANG_CLOCK_H_

#include <sys/types.h>

#include "absl/time/time.h"

namespace wsfuzz {

// Of all its threads together. Zero once it has gone.
absl::Duration ProcessorTimeOf(pid_t process);

// How long a process has been computing or blocked. It leaves out the time in
// which the process waits for a core or the disk, or is stopped, so that a busy
// machine makes no hang.
class HangClock {
 public:
  explicit HangClock(pid_t process);

  // Call it several times a second: it learns of blocking by looking.
  absl::Duration Read();
  // Whether most of that time went on blocking, as in a deadlock.
  bool is_blocked() const { return blocked_ > computing_; }

 private:
  pid_t process_;
  absl::Time last_look_;
  absl::Duration last_processor_time_;
  absl::Duration computing_;
  absl::Duration blocked_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_HANG_CLOCK_H_
