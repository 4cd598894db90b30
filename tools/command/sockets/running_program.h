#ifndef WSFUZZ_TOOLS_COMMAND_SOCKETS_RUNNING_PROGRAM_H_
#define WSFUZZ_TOOLS_COMMAND_SOCKETS_RUNNING_PROGRAM_H_

#include <memory>
#include <optional>
#include <vector>

#include "tools/command/sockets/connection.h"
#include "tools/command/sockets/options.h"
#include "tools/command/sockets/process_watch.h"
#include "tools/command/sockets/spawned_program.h"

namespace wsfuzz::sockets {

// The server or client under test, as a source of connections. If it
// is spawned, it is started whenever it is needed and not running.
class RunningProgram {
 public:
  // `environment` is for the spawned program.
  static absl::StatusOr<std::unique_ptr<RunningProgram>> At(
      Url url, SocketOptions options, Environment environment);

  enum class Stage {
    kUpgraded,
    kHandshake,  // We have sent nothing. A client's request has been received.
  };

  // The next connection, with the program at rest. An error is kAborted, and
  // holds a ProgramFaultReport(), if the program has crashed or hangs.
  absl::StatusOr<Connection> Connect(absl::Duration hang_time,
                                     Stage stage = Stage::kUpgraded);
  // Watches whichever process has taken up that connection.
  void Follow(const Connection& connection);
  // A client need not outlive, or try again after, a handshake that has failed.
  void NoteFailedHandshake() {
    has_failed_handshake_ = url_.role == Role::kClient;
  }
  void HangUp(Connection connection);
  // A spawned program meets the next connection with no state from the last.
  void Stop();
  // From now on, only its answers tell that it has finished.
  void StopWatching();

  const Url& url() const { return url_; }
  const SocketOptions& options() const { return options_; }
  absl::Duration patience() const { return absl::Seconds(options_.patience); }
  const ProcessWatch& watch() const { return watch_; }
  bool is_spawned() const { return !options_.command.empty(); }

 private:
  // Unset: there is none yet, and another try may bring one.
  using Attempt = absl::StatusOr<std::optional<Connection>>;

  RunningProgram(Url url, SocketOptions options, Environment environment);

  absl::Status ClaimPort();
  void LimitMemory();
  absl::Status KeepRunning();
  bool IsCrashOfClient(int status);
  Attempt Dial(absl::Duration hang_time, Stage stage);
  Attempt Accept(absl::Duration hang_time, Stage stage);
  void AwaitSleep() const;
  std::string ReceiveHead(Connection& connection, absl::Duration time);
  absl::Status ComeToRest(Connection& connection, absl::Duration hang_time);
  absl::Status GiveUp();
  // A finding, or just an error if the program has not yet been connected to.
  absl::Status Fault(std::string_view id, std::string_view what);

  Url url_;
  const SocketOptions options_;
  const Environment environment_;
  std::vector<Address> addresses_;
  Descriptor listener_;
  std::unique_ptr<SpawnedProgram> spawned_;
  ProcessWatch watch_;
  bool watches_;
  size_t connections_ = 0;  // Since it last started.
  size_t all_connections_ = 0;
  bool reconnects_ = false;  // Without being started again.
  bool has_finished_cases_ = false;
  bool has_failed_handshake_ = false;  // On the last connection.
  std::string trouble_;  // With the last try to dial. Empty: nothing listens.
};

}  // namespace wsfuzz::sockets

#endif  // WSFUZZ_TOOLS_COMMAND_SOCKETS_RUNNING_PROGRAM_H_
