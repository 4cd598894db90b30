#include "tools/command/support/interrupt.h"

#include <atomic>
#include <csignal>
#include <ctime>

namespace wsfuzz {
namespace {

std::atomic<std::time_t> first_interrupt = 0;

void OnInterrupt(int signal) {
  // timeout(1) signals the process and then its group: that is one request.
  constexpr std::time_t kSecondsApart = 2;
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  if (!first_interrupt.compare_exchange_strong(first, now) &&
      now - first >= kSecondsApart) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
}

}  // namespace

void CatchInterrupts() {
  std::signal(SIGINT, OnInterrupt);
  std::signal(SIGTERM, OnInterrupt);
}

bool Interrupted() { return first_interrupt != 0; }

}  // namespace wsfuzz
