#include "tools/command/support/hang_clock.h"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <utility>

#include "absl/time/clock.h"
#include "fuzz/base/strings.h"

namespace wsfuzz {
namespace {

// One look says little of a longer time, in which we were stopped or busy.
constexpr absl::Duration kMostBetweenLooks = absl::Milliseconds(500);

// Its main thread sleeps, or has ended and left other threads behind.
bool IsAsleep(pid_t process) {
  std::string stat;
  std::getline(std::ifstream(Cat("/proc/", process, "/stat")), stat);
  const size_t name_end = stat.rfind(") ");
  return name_end != std::string::npos &&
         (stat[name_end + 2] == 'S' || stat[name_end + 2] == 'Z');
}

}  // namespace

absl::Duration ProcessorTimeOf(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return absl::DurationFromTimespec(time);
}

HangClock::HangClock(pid_t process)
    : process_(process),
      last_look_(absl::Now()),
      last_processor_time_(ProcessorTimeOf(process)) {}

absl::Duration HangClock::Read() {
  const absl::Time now = absl::Now();
  const absl::Duration passed =
      std::min(now - std::exchange(last_look_, now), kMostBetweenLooks);
  const absl::Duration total =
      std::max(ProcessorTimeOf(process_), last_processor_time_);
  const absl::Duration used =
      total - std::exchange(last_processor_time_, total);
  computing_ += used;
  if (passed > used && IsAsleep(process_)) blocked_ += passed - used;
  return computing_ + blocked_;
}

}  // namespace wsfuzz
