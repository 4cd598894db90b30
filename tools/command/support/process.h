// Child processes. They start from an argument list, never through a shell, and
// none outlives the thread that started it.

#ifndef WSFUZZ_TOOLS_COMMAND_SUPPORT_PROCESS_H_
#define WSFUZZ_TOOLS_COMMAND_SUPPORT_PROCESS_H_

#include <sys/types.h>
#include <unistd.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tools/command/support/status.h"

namespace wsfuzz {

using Environment = std::map<std::string, std::string>;

struct Launch {
  std::vector<std::string> arguments;
  Environment environment;  // On top of ours.
  int input = STDIN_FILENO;
  int output = STDERR_FILENO;
  int errors = STDERR_FILENO;
  // Code under test: out of reach of the terminal's Ctrl-C, which is ours to
  // handle, with no core dump, and with the same addresses in every run.
  bool is_under_test = false;
  int niceness = 0;
  std::vector<int> cores;  // None: any.
  // What it starts in turn ends with it too (subreaper.h).
  bool is_guarded = false;
  std::string folder;  // To work in. None: ours.
};

class Child {
 public:
  static absl::StatusOr<Child> Start(const Launch& launch);

  Child(Child&& other) noexcept;
  Child& operator=(Child&&) = delete;
  // Kills it if it still runs.
  ~Child();

  void Signal(int signal) const;
  // Returns once it has ended.
  void Kill();
  // The exit status, or 128 plus the signal that ended it.
  int Wait();
  // The same, unless it still runs.
  std::optional<int> Poll();

  pid_t id() const { return id_; }
  uint64_t ResidentBytes() const;
  // Kills each process below it that holds more memory than this.
  void LimitDescendants(uint64_t resident_bytes) const;

 private:
  Child(pid_t id, const Launch& launch)
      : id_(id),
        leads_group_(launch.is_under_test),
        is_subreaper_(launch.is_guarded) {}
  std::optional<int> Reap(int options);

  pid_t id_;
  bool leads_group_;
  bool is_subreaper_;
  std::optional<int> status_;
};

// Whether code under test gets the same addresses in every run. Docker's
// default profile refuses that.
bool CanFixAddresses();

// Fails unless the program exits with status 0.
absl::Status RunToEnd(const Launch& launch);

// The processors that we may use, beginning with the one that we are on.
std::vector<int> UsableCores(std::optional<size_t> most = std::nullopt);

// Runs a program to its end, and gives its standard output. It fails, and shows
// the program's standard error, if the exit status is above `highest_status`.
absl::StatusOr<std::string> OutputOf(Launch launch, int highest_status = 0);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_SUPPORT_PROCESS_H_
