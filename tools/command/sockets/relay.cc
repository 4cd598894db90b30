#include "tools/command/sockets/relay.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstring>

#include "fuzz/ipc/relay.h"
#include "fuzz/trace/opening.h"
#include "tools/command/implementation/player.h"
#include "tools/command/sockets/coverage_map.h"
#include "tools/command/sockets/socket_executor.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// Such as "node server.js", for a report's title.
std::string NameOfProgram(const std::string& url,
                          const SocketOptions& options) {
  std::string name;
  for (const std::string& word : options.command) {
    if (word.starts_with('-') || word.find('{') != std::string::npos) break;
    name += Cat(name.empty() ? "" : " ", Path(word).filename().string());
  }
  return name.empty() ? url : name;
}

}  // namespace

// It lives on the relay's thread, since a child ends with the thread that
// started it.
class Relay::Service {
 public:
  explicit Service(Relay& relay) : relay_(relay) {}

  absl::Status Start(const std::string& text, const SocketOptions& options,
                     bool is_for_fuzzing) {
    ASSIGN_OR_RETURN(Url url, ParseUrl(text));
    Environment environment;
    if (is_for_fuzzing && !options.command.empty()) {
      ASSIGN_OR_RETURN(coverage_, sockets::CoverageMap::Create());
      environment = coverage_->EnvironmentFor(options.instrument);
    }
    ASSIGN_OR_RETURN(auto program, sockets::RunningProgram::At(
                                       std::move(url), options, environment));
    // The command shortens it for a hang that it knows, but not below this.
    least_hang_time_ = 2 * program->patience();
    ASSIGN_OR_RETURN(executor_, sockets::SocketExecutor::For(std::move(program),
                                                             HangTimeOf(0)));
    const std::string name = NameOfProgram(text, options);
    Profile profile = executor_->profile();
    profile.name = name;
    encoded_profile_ = EncodeProfile(profile);
    if (coverage_ && !coverage_->Take().empty()) {
      Note("The program's own coverage guides the search too.");
    } else if (coverage_ && options.instrument) {
      return Error(
          "--instrument brought no coverage. It is for Node and for Python, "
          "and needs NODE_OPTIONS or PYTHONPATH to reach the program");
    }
    return absl::OkStatus();
  }

  // Returns once the listener is shut down.
  void Serve() {
    while (true) {
      std::vector<pollfd> wanted;
      for (const Client& client : clients_) {
        wanted.push_back({client.socket.get(), POLLIN});
      }
      wanted.push_back({relay_.listener_.get(), POLLIN});
      if (poll(wanted.data(), wanted.size(), /*timeout=*/-1) < 0) continue;
      if ((wanted.back().revents & POLLHUP) != 0) return TellCaveats();
      for (size_t i = clients_.size(); i-- > 0;) {
        if (wanted[i].revents != 0 && !Answer(clients_[i])) Dismiss(i);
      }
      if (wanted.back().revents != 0) Admit();
    }
  }

 private:
  // Each confirms its findings afresh, on a program that is started afresh. So
  // a new player is a second opinion, as it is on an adapter.
  struct Client {
    Descriptor socket;
    pid_t process = 0;
    sockets::Signatures confirmed;
    bool has_played = false;
  };

  void Admit() {
    Descriptor socket(
        accept4(relay_.listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    // An abstract socket has no permissions of its own.
    ucred caller{};
    socklen_t size = sizeof caller;
    if (getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &caller, &size) ==
            0 &&
        caller.uid == geteuid() && SendPacket(socket.get(), encoded_profile_)) {
      clients_.push_back({std::move(socket), caller.pid});
    }
  }

  void Dismiss(size_t index) {
    const std::lock_guard lock(relay_.mutex_);
    relay_.hang_times_.erase(clients_[index].process);
    clients_.erase(clients_.begin() + static_cast<ptrdiff_t>(index));
  }

  absl::Duration HangTimeOf(pid_t process) {
    const std::lock_guard lock(relay_.mutex_);
    const auto set = relay_.hang_times_.find(process);
    return std::max(set == relay_.hang_times_.end() ? kHangTime : set->second,
                    least_hang_time_);
  }

  // False if it has gone.
  bool Answer(Client& client) {
    const std::optional<Bytes> request = ReceivePacket(client.socket.get());
    if (!request) return false;
    if (!std::exchange(client.has_played, true)) executor_->Refresh();
    absl::StatusOr<Trace> trace = executor_->Play(
        DecodeScript(*request), client.confirmed, HangTimeOf(client.process));
    RelayAnswer answer;
    if (coverage_) answer.coverage = coverage_->Take();
    if (trace.ok()) {
      CountCaveats(answer.trace = *std::move(trace));
    } else {
      const bool is_finding = absl::IsAborted(trace.status());
      answer.last_words = Cat(
          is_finding ? "" : "wsfuzz: ", View(trace.status().message()), "\n");
      answer.exit_status = is_finding ? 1 : 2;
    }
    return SendPacket(client.socket.get(), EncodeAnswer(std::move(answer)));
  }

  void CountCaveats(const Trace& trace) {
    ++plays_;
    if (trace.opening) CountEach(trace.opening->trace);
    CountEach(trace);
  }

  void CountEach(const Trace& trace) {
    if (trace.unforced_cut) {
      ++caveats_["a cut could not be forced, as " + trace.unforced_cut->reason];
    }
    if (trace.inconclusive) {
      ++caveats_["the rest was not judged, as " + trace.inconclusive->reason];
    }
  }

  void TellCaveats() const {
    for (const auto& [caveat, count] : caveats_) {
      Note(Cat("In ", Grouped(count), " of ", Grouped(plays_), " plays ",
               caveat, "."));
    }
  }

  Relay& relay_;
  std::unique_ptr<sockets::CoverageMap> coverage_;
  std::optional<sockets::SocketExecutor> executor_;
  Bytes encoded_profile_;
  absl::Duration least_hang_time_;
  std::vector<Client> clients_;
  uint64_t plays_ = 0;
  std::map<std::string, uint64_t> caveats_;
};

absl::StatusOr<std::shared_ptr<Relay>> Relay::To(const std::string& url,
                                                 const SocketOptions& options,
                                                 bool is_for_fuzzing) {
  static std::map<std::string, std::weak_ptr<Relay>> relays;
  if (std::shared_ptr<Relay> held = relays[url].lock()) return held;
  const auto relay = std::make_shared<Relay>();
  RETURN_IF_ERROR(relay->Listen());
  std::promise<absl::Status> promise;
  std::future<absl::Status> start = promise.get_future();
  relay->thread_ =
      std::thread([&, &self = *relay, promise = std::move(promise)]() mutable {
        Service service(self);
        const absl::Status status = service.Start(url, options, is_for_fuzzing);
        promise.set_value(status);
        if (status.ok()) service.Serve();
      });
  RETURN_IF_ERROR(start.get());
  relays[url] = relay;
  return relay;
}

absl::Status Relay::Listen() {
  listener_ = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un name{.sun_family = AF_UNIX};
  auto* address = reinterpret_cast<sockaddr*>(&name);
  socklen_t size = sizeof name;
  // Given no name, the kernel picks an abstract one, which leaves no file.
  if (bind(listener_.get(), address, sizeof name.sun_family) != 0 ||
      listen(listener_.get(), SOMAXCONN) != 0 ||
      getsockname(listener_.get(), address, &size) != 0) {
    return Error("cannot start the relay: ", std::strerror(errno));
  }
  address_ = Cat(kRelayPrefix, name.sun_path + 1);
  return absl::OkStatus();
}

Relay::~Relay() {
  shutdown(listener_.get(), SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
}

void Relay::SetHangTime(pid_t client, absl::Duration time) {
  const std::lock_guard lock(mutex_);
  hang_times_[client] = time;
}

}  // namespace wsfuzz
