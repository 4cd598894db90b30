#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_RELAY_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_RELAY_H_

#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "absl/time/time.h"
#include "tools/command/sockets/options.h"
#include "tools/command/support/files.h"

namespace wsfuzz {

// A thread of the command that owns a running program, and plays on it the
// scripts of every player and fuzzer, one at a time (fuzz/ipc/relay.h).
class Relay {
 public:
  // The one relay to `url`, started if nobody holds it. It has probed the
  // program by then. With `is_for_fuzzing`, it takes the program's coverage.
  static absl::StatusOr<std::shared_ptr<Relay>> To(const std::string& url,
                                                   const SocketOptions& options,
                                                   bool is_for_fuzzing);
  // Ends a spawned program, and says what could not be made sure of.
  ~Relay();

  // The value of WSFUZZ_IMPL that leads here.
  const std::string& address() const { return address_; }
  // For the scripts of that process.
  void SetHangTime(pid_t client, absl::Duration time);

 private:
  class Service;

  absl::Status Listen();

  Descriptor listener_;
  std::string address_;
  std::mutex mutex_;
  std::map<pid_t, absl::Duration> hang_times_;
  std::thread thread_;
};

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_RELAY_H_
