#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_SOCKET_EXECUTOR_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_SOCKET_EXECUTOR_H_

#include <memory>
#include <optional>

#include "tools/command/sockets/probe.h"
#include "tools/command/sockets/recorder.h"

namespace wsfuzz::sockets {

// Plays scripts on a running program, so that no finding in a trace that it
// gives is owed to timing.
class SocketExecutor {
 public:
  // Connects, and probes the program.
  static absl::StatusOr<SocketExecutor> For(
      std::unique_ptr<RunningProgram> program, absl::Duration hang_time);

  const Profile& profile() const { return habits_.profile; }

  // A finding that may rest on timing must show again with a long wait, which
  // adds it to `confirmed`. Errors are those of RunningProgram::Connect().
  absl::StatusOr<Trace> Play(const Script& script, Signatures& confirmed,
                             absl::Duration hang_time);
  // A spawned program meets the next script with no state from the last.
  void Refresh();

 private:
  explicit SocketExecutor(std::unique_ptr<RunningProgram> program)
      : program_(std::move(program)) {}

  absl::StatusOr<Recording> PlayOnNext(const Script& script,
                                       const Waiting& waiting,
                                       absl::Duration hang_time);
  Recording PlayFromHandshake(const Script& script, const Waiting& waiting);
  Recording PlayFrames(const Script& script, const Waiting& waiting,
                       const Handover& handover);
  absl::Status ConnectAhead(
      absl::Duration hang_time,
      RunningProgram::Stage stage = RunningProgram::Stage::kUpgraded);
  absl::Status ProbeCompression(absl::Duration hang_time);
  absl::Duration UsualWait() const;

  std::unique_ptr<RunningProgram> program_;
  Habits habits_;
  // It is opened as each play ends, so that a crash or a hang is blamed on the
  // script that caused it.
  std::optional<Connection> next_;
  absl::Time next_opened_;
  absl::Duration recent_lateness_;
  bool has_been_late_ = false;
  bool has_played_ = false;
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_SOCKET_EXECUTOR_H_
