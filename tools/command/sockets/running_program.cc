#include "tools/command/sockets/running_program.h"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>

#include "tools/command/implementation/crash_signature.h"
#include "tools/command/implementation/sanitizer_options.h"
#include "tools/command/sockets/autobahn.h"
#include "tools/command/sockets/conversation.h"
#include "tools/command/sockets/far_end.h"
#include "tools/command/sockets/upgrade.h"
#include "tools/command/support/console.h"

namespace wsfuzz::sockets {
namespace {

// It may be a compiler's command, or a person who has yet to start a client.
constexpr absl::Duration kTimeToStart = absl::Minutes(1);
constexpr absl::Duration kBetweenTries = absl::Milliseconds(5);
constexpr int kFirstSignalStatus = 128;

}  // namespace

RunningProgram::RunningProgram(Url url, SocketOptions options,
                               Environment environment)
    : url_(std::move(url)),
      options_(std::move(options)),
      environment_(std::move(environment)),
      watches_(!options_.no_watch) {}

absl::StatusOr<std::unique_ptr<RunningProgram>> RunningProgram::At(
    Url url, SocketOptions options, Environment environment) {
  RETURN_IF_ERROR(CheckReach(url, options.allow_remote));
  RETURN_IF_ERROR(CheckHeaders(options));
  std::unique_ptr<RunningProgram> program(new RunningProgram(
      std::move(url), std::move(options), std::move(environment)));
  ASSIGN_OR_RETURN(program->addresses_, AddressesOf(program->url_));
  RETURN_IF_ERROR(program->ClaimPort());
  return program;
}

// A spawned server's port must be free, or we would fuzz whoever has it.
absl::Status RunningProgram::ClaimPort() {
  const bool is_client = url_.role == Role::kClient;
  if (!is_client && !is_spawned()) {
    return url_.port != 0 ? absl::OkStatus()
                          : Error("port 0 is for --spawn and for listen://");
  }
  for (Address& address : addresses_) {
    address.set_port(url_.port);
    std::optional<Descriptor> socket = Bind(address);
    if (is_client && socket && listen(socket->get(), SOMAXCONN) != 0) {
      socket.reset();
    }
    if (!socket && (is_client || errno == EADDRINUSE || address.port() == 0)) {
      return Error("cannot have ", url_.Authority(), ": ", std::strerror(errno),
                   ". With port 0, wsfuzz picks a free one");
    }
    url_.port = address.port();
    if (!is_client) continue;
    listener_ = *std::move(socket);
    if (!is_spawned()) Note(Cat("Waiting for a client at ", url_.AsWs()));
    break;
  }
  return absl::OkStatus();
}

absl::StatusOr<Connection> RunningProgram::Connect(absl::Duration hang_time,
                                                   Stage stage) {
  const bool is_server = url_.role == Role::kServer;
  // A server that we did not start is given only the time to finish dying.
  const absl::Duration time =
      is_server && !is_spawned() ? patience() : hang_time;
  Allowance to_answer(watch_, time);
  Allowance to_start(watch_, kTimeToStart);
  Allowance to_try_again(watch_, patience());
  while (true) {
    RETURN_IF_ERROR(KeepRunning());
    ASSIGN_OR_RETURN(
        std::optional<Connection> connection,
        is_server ? Dial(hang_time, stage) : Accept(hang_time, stage));
    if (connection) {
      ++all_connections_;
      reconnects_ |= ++connections_ > 1;
      has_failed_handshake_ = false;
      // No process need hold a server's socket before it has a request.
      if (stage == Stage::kUpgraded || !is_server) Follow(*connection);
      RETURN_IF_ERROR(ComeToRest(*connection, hang_time));
      return *std::move(connection);
    }
    if (has_failed_handshake_ && is_spawned() && to_try_again.IsSpent() &&
        watch_.IsAsleep()) {
      Stop();
    }
    if (connections_ == 0 && is_server && !is_spawned()) return GiveUp();
    const bool is_starting = connections_ == 0 && trouble_.empty();
    if ((is_starting ? to_start : to_answer).IsSpent()) return GiveUp();
    if (is_server) absl::SleepFor(kBetweenTries);
  }
}

absl::Status RunningProgram::GiveUp() {
  if (url_.role == Role::kClient) {
    if (has_failed_handshake_ && !is_spawned()) {
      connections_ = 0;
      return Fault(
          kTimeoutId,
          "the client did not connect again after a handshake that "
          "failed. Have it try again, or use --spawn or --no-handshake");
    }
    if (is_spawned() && connections_ > 0 && all_connections_ > 1) {
      return Fault(kTimeoutId, "the client did not connect again");
    }
    const bool has_connected = std::exchange(connections_, 0) > 0;
    return Fault(kTimeoutId,
                 has_connected
                     ? "the client did not connect again. It must do so after "
                       "each connection, or be spawned and exit"
                     : "no client has connected");
  }
  if (!trouble_.empty()) {
    connections_ = 0;
    return Fault(kTimeoutId, trouble_);
  }
  if (connections_ == 0) {
    return Fault(kExitId, is_spawned()
                              ? "the program has not begun to listen there"
                              : "nothing is listening there. Start the server, "
                                "or give its command after --spawn --");
  }
  return Fault(is_spawned() ? kTimeoutId : kExitId,
               "the server no longer listens");
}

absl::Status RunningProgram::Fault(std::string_view id, std::string_view what) {
  const bool is_finding = std::exchange(connections_, 0) > 0;
  const std::string output = spawned_ ? spawned_->Stop() : "";
  Stop();
  if (is_finding) {
    return absl::AbortedError(ProgramFaultReport(id, what, output));
  }
  return Error(url_.AsWs(), ": ", what, output.empty() ? "" : "\n",
               LastLinesOf(output));
}

void RunningProgram::Stop() {
  if (!spawned_) return;
  spawned_.reset();
  watch_.WatchNothing();
  connections_ = 0;
  has_finished_cases_ = has_failed_handshake_ = false;
  // What a client has left in the backlog is dead.
  while (Connection::Accept(listener_, absl::ZeroDuration())) {
  }
}

void RunningProgram::StopWatching() {
  watches_ = false;
  watch_.WatchNothing();
}

// A client that makes one connection may well end with an error, since most
// scenarios break that connection.
bool RunningProgram::IsCrashOfClient(int status) {
  return status > kFirstSignalStatus || ReadReport(spawned_->Stop()) ||
         (status != 0 && reconnects_ && !has_finished_cases_ &&
          !has_failed_handshake_);
}

void RunningProgram::LimitMemory() {
  if (spawned_) spawned_->subreaper().LimitDescendants(kMostMegabytes << 20);
}

absl::Status RunningProgram::KeepRunning() {
  if (!is_spawned()) return absl::OkStatus();
  if (spawned_) {
    const std::optional<int> status = spawned_->subreaper().Poll();
    if (!status) {
      LimitMemory();
      return absl::OkStatus();
    }
    if (url_.role == Role::kServer || connections_ == 0 ||
        IsCrashOfClient(*status)) {
      return Fault(kExitId,
                   *status > kFirstSignalStatus
                       ? Cat("the program was ended by signal ",
                             *status - kFirstSignalStatus, " (",
                             strsignal(*status - kFirstSignalStatus), ")")
                       : Cat("the program ended with status ", *status));
    }
    Stop();
  }
  ASSIGN_OR_RETURN(spawned_,
                   SpawnedProgram::Start(options_.command, url_, environment_));
  if (watches_) watch_.WatchDescendantsOf(spawned_->subreaper().id());
  return absl::OkStatus();
}

std::string RunningProgram::ReceiveHead(Connection& connection,
                                        absl::Duration time) {
  Allowance allowance(watch_, time);
  std::string head;
  while (head.empty() && !connection.is_over() && !allowance.IsSpent()) {
    connection.Pause(absl::Milliseconds(20));
    if (!connection.Receive()) LimitMemory();
    head = HeadOf(AsText(connection.received));
  }
  if (head.empty() && connection.has_ended) head = AsText(connection.received);
  return head;
}

void RunningProgram::AwaitSleep() const {
  for (Allowance allowance(watch_, patience());
       !watch_.IsAsleep() && !allowance.IsSpent();) {
    absl::SleepFor(absl::Microseconds(50));
  }
}

RunningProgram::Attempt RunningProgram::Dial(absl::Duration hang_time,
                                             Stage stage) {
  constexpr std::string_view kSilent = "the server does not answer an upgrade";
  trouble_.clear();
  // It must not refuse a scenario's request for still counting the last
  // connection.
  if (stage == Stage::kHandshake) AwaitSleep();
  std::optional<Connection> connection;
  for (Address address : addresses_) {
    address.set_port(url_.port);
    connection = Connection::Dial(address, hang_time);
    if (connection) {
      // Another server may have the same port at the other address.
      addresses_ = {address};
      break;
    }
    if (errno == EINPROGRESS) return Fault(kTimeoutId, kSilent);
  }
  if (!connection || stage == Stage::kHandshake) return connection;
  Conversation(*connection, watch_, hang_time)
      .Write(AsBytes(PlainHead(Role::kServer, BindingsOfRequest(url_, options_),
                               options_)));
  const std::string head = ReceiveHead(*connection, hang_time);
  connection->Drop(0, head.size());
  if (head.empty() && !connection->has_ended) return Fault(kTimeoutId, kSilent);
  const absl::Status answer =
      head.empty() ? Error(
                         "hung up on the upgrade. If it speaks TLS, have it "
                         "listen without")
                   : CheckResponse(head);
  if (answer.ok()) return connection;
  trouble_ = Cat("the server ", View(answer.message()));
  // One that took the last connection may still be counting it.
  if (connections_ == 0 && !head.empty()) return GiveUp();
  return std::nullopt;
}

RunningProgram::Attempt RunningProgram::Accept(absl::Duration hang_time,
                                               Stage stage) {
  std::optional<Connection> connection =
      Connection::Accept(listener_, kBetweenTries);
  if (!connection) return std::nullopt;
  const std::string head = ReceiveHead(*connection, hang_time);
  const http::Head request(head);
  const std::vector<std::string_view> words = http::SplitAt(' ', request.start);
  // A browser also opens connections that it never uses, or asks for an icon.
  if (words.size() < 2 ||
      !(request.Has(http::kUpgrade) || request.Has(http::kKey))) {
    return std::nullopt;
  }
  const std::string_view resource = words[1];
  // We cannot know how many connections it will take. A spawned driver is
  // started again when it has been through these.
  const std::optional<Bytes> answer =
      AutobahnAnswer(resource, is_spawned() ? 1000 : 1000000);
  if (!answer && stage == Stage::kHandshake) return connection;
  connection->Drop(0, head.size());
  Conversation conversation(*connection, watch_, hang_time);
  conversation.Write(AsBytes(PlainHead(
      Role::kClient, BindingsOfResponse(request, options_), options_)));
  if (!answer) return connection;
  has_finished_cases_ = IsAutobahnsLast(resource);
  conversation.Write(*answer);
  conversation.Await([&] { return !connection->received.empty(); }, patience());
  HangUp(*std::move(connection));
  return std::nullopt;
}

void RunningProgram::Follow(const Connection& connection) {
  if (watches_ && spawned_) {
    watch_.WatchDescendantsOf(spawned_->subreaper().id());
  } else if (watches_) {
    const std::optional<FarEnd> far = FarEndOf(connection);
    if (far) watch_.WatchHolderOf(far->inode);
    // Looking through all processes for each connection would be slow.
    if (watch_.empty() && !connection.is_over()) StopWatching();
  }
}

absl::Status RunningProgram::ComeToRest(Connection& connection,
                                        absl::Duration hang_time) {
  if (Conversation(connection, watch_, hang_time).Settle()) {
    return absl::OkStatus();
  }
  // One that we did not start may be working for others.
  if (spawned_ && connections_ > 1 && watches_) {
    return Fault(kTimeoutId, "the program goes on computing");
  }
  StopWatching();
  return absl::OkStatus();
}

void RunningProgram::HangUp(Connection connection) {
  // A client expects the server to end the transport in good order (7.1.1).
  if (url_.role == Role::kServer) return;
  connection.EndSending();
  Conversation(connection, watch_, patience()).Settle();
}

}  // namespace wsfuzz::sockets
