// Whether a local program still has work to do, as /proc shows it.

#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_PROCESS_WATCH_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_PROCESS_WATCH_H_

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/clock.h"
#include "tools/command/support/files.h"

namespace wsfuzz::sockets {

class ProcessWatch {
 public:
  // Each replaces the processes that were watched.
  void WatchDescendantsOf(pid_t root);
  // It finds none if the socket is held by another user's process.
  void WatchHolderOf(uint32_t socket_inode);
  void WatchNothing() { processes_.clear(); }

  bool empty() const { return processes_.empty(); }
  // Whether there was a moment in which no thread ran or waited for a core or
  // the disk. Only input or a timer can then wake one. True if it is empty.
  bool IsAsleep() const;
  absl::Duration ProcessorTime() const;

 private:
  struct Thread {
    std::string stat_path;
    Descriptor stat;  // Opening it costs more than reading it.
  };
  struct Process {
    pid_t id = 0;
    std::vector<Thread> threads;  // As last listed.
  };

  void Watch(const std::vector<pid_t>& ids);
  void ListThreads(Process& process) const;
  bool MayBeBusy(Process& process) const;

  // The last to be busy comes first, as a browser has hundreds of threads.
  mutable std::vector<Process> processes_;
};

// Counts the time in which a program computes or sleeps, and not that in which
// it waits for a core, so that a busy machine makes nothing late.
class Allowance {
 public:
  Allowance(const ProcessWatch& watch, absl::Duration time)
      : watch_(watch), left_(time), end_(last_look_ + 20 * time) {}

  // Call it many times a second.
  bool IsSpent();

 private:
  const ProcessWatch& watch_;
  absl::Duration left_;
  absl::Time last_look_ = absl::Now();
  absl::Time end_;  // For a program that waits for the disk for ever.
  absl::Duration last_processor_time_ = absl::InfiniteDuration();
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_PROCESS_WATCH_H_
