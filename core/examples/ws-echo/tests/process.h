// A running ws-echo, seen from outside.

#ifndef WSFUZZ_CORE_EXAMPLES_WS_ECHO_TESTS_PROCESS_H_
#define WSFUZZ_CORE_EXAMPLES_WS_ECHO_TESTS_PROCESS_H_

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <vector>

namespace wsfuzz::echo {

// A wait this long throws, so that a broken server fails a test, not hangs it.
inline constexpr int kPatienceMs = 30'000;
// As a timeout it outlasts that, so it cannot be why a connection ends.
inline constexpr const char* kNever = "86400000";

class Process {
 public:
  explicit Process(std::vector<std::string> arguments);
  Process(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }

  // The next line of standard output or error. Empty at their end.
  std::string ReadLine();
  // The exit status, or minus the signal that ended it.
  int Wait();
  // A size in /proc/PID/status, such as "VmRSS", in MiB.
  size_t Mebibytes(const std::string& name) const;

 private:
  pid_t pid_;
  int output_;
};

// One that listens on a free port of the default address.
class RunningServer : public Process {
 public:
  explicit RunningServer(const char* handshake_ms = kNever,
                         const char* close_ms = kNever);

  int port() const { return port_; }

 private:
  int port_;
};

}  // namespace wsfuzz::echo

#endif  // WSFUZZ_CORE_EXAMPLES_WS_ECHO_TESTS_PROCESS_H_
