#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_PARALLEL_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_PARALLEL_H_

#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

#include "tools/command/support/status.h"

namespace wsfuzz {

// Calls `work(state, index)` for each index below `count`, on `jobs` threads.
// Each thread has its own `state`, from `make_state(thread)`. The first error
// stops them all.
template <typename MakeState, typename Work>
absl::Status ForEachInParallel(size_t count, size_t jobs, MakeState make_state,
                               Work work) {
  std::atomic<size_t> next = 0;
  const auto run_thread = [&](size_t thread) {
    auto state = make_state(thread);
    absl::Status status;
    for (size_t i = 0; status.ok() && (i = next++) < count;) {
      status = work(state, i);
    }
    if (!status.ok()) next = count;
    return status;
  };
  std::vector<std::future<absl::Status>> threads;
  for (size_t thread = 0; thread < std::min(jobs, count); ++thread) {
    threads.push_back(std::async(std::launch::async, run_thread, thread));
  }
  absl::Status status;
  for (auto& thread : threads) status.Update(thread.get());
  return status;
}

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_PARALLEL_H_
