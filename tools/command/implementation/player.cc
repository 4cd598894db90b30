#include "tools/command/implementation/player.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <deque>
#include <utility>

#include "absl/strings/ascii.h"
#include "fuzz/ipc/journal.h"
#include "fuzz/scenario/engine_form.h"
#include "fuzz/scenario/lift.h"
#include "tools/command/implementation/sanitizer_options.h"
#include "tools/command/sockets/relay.h"
#include "tools/command/support/console.h"
#include "tools/command/support/hang_clock.h"

namespace wsfuzz {
namespace {

constexpr int kSetupFailed = 2;

// A packet, and what answering it may cost. The limits are those of a fuzzer,
// and grow with a scenario that is larger than a fuzzer's, as the harness's own
// cost does.
struct Request {
  Bytes packet;
  absl::Duration time;
  uint64_t resident_bytes;
  uint64_t allocated_megabytes;  // At once.
};

Request RequestFor(const Scenario& scenario, RequestKind kind,
                   absl::Duration hang_time) {
  const Bytes encoded = EncodeEngineForm(scenario);
  Bytes packet;
  AppendBigEndian(packet, 1 + encoded.size(), kPacketSizeWidth);
  packet.push_back(static_cast<uint8_t>(kind));
  Append(packet, encoded);
  const uint64_t size = ExpandedSize(scenario);
  const uint64_t harness_bytes = size > kEngineFormBound ? 512 * size : 0;
  return {std::move(packet), hang_time + absl::Microseconds(10) * size,
          (kMostMegabytes << 20) + harness_bytes,
          std::max(kMostMegabytes, harness_bytes >> 20)};
}

// What ExitOverSetup() said last in `log`. The library may exit with 2 as well.
std::string SetupComplaint(const std::string& log) {
  constexpr std::string_view kPrefix = "wsfuzz: ";
  const size_t at = log.rfind(kPrefix);
  if (at == std::string::npos) return "";
  return std::string(
      absl::StripAsciiWhitespace(log.substr(at + kPrefix.size())));
}

// Older sanitizers crash as they start, now and then, if addresses are random.
int CountStartsToTry() {
  static const int kTries = [] {
    if (CanFixAddresses()) return 1;
    Note(
        "This system refuses to turn off address randomization, so a run may "
        "not repeat exactly, and a sanitizer may fail to start. In Docker, add "
        "--security-opt seccomp=unconfined.");
    return 8;
  }();
  return kTries;
}

}  // namespace

std::vector<CrashSignature> Examination::Faults() const {
  std::vector<CrashSignature> faults;
  if (has_ended_player()) faults.push_back(*crash);
  for (const std::vector<Violation>* list :
       {&result.violations, &result.waived}) {
    for (const Violation& violation : *list) {
      faults.push_back(CrashOf(violation));
      faults.back().is_waived = list == &result.waived;
      if (violation.level == RequirementLevel::kExact) break;
    }
  }
  return faults;
}

std::optional<CrashSignature> Examination::Find(
    std::string_view signature) const {
  for (const CrashSignature& fault : Faults()) {
    if (fault.signature == signature) return fault;
  }
  return std::nullopt;
}

std::optional<Scenario> Examination::VariantFor(
    std::string_view signature) const {
  for (const std::vector<Violation>* list :
       {&result.violations, &result.waived}) {
    for (const Violation& violation : *list) {
      if (violation.variant && violation.Signature() == signature) {
        return Lift(violation.variant->script);
      }
    }
  }
  return std::nullopt;
}

class Player::Process {
 public:
  // An answer, or else why we gave up, or else neither: it died.
  struct Reply {
    std::optional<Bytes> answer;
    std::optional<CrashSignature> excess;
  };

  static absl::StatusOr<std::unique_ptr<Process>> Start(
      const Programs& programs, const SanitizerUse& use) {
    int ends[2];
    Descriptor log(memfd_create("player-log", MFD_CLOEXEC));
    if (log.get() < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
      return Error("cannot start the player: ", std::strerror(errno));
    }
    Descriptor ours(ends[0]);
    const Descriptor theirs(ends[1]);
    Launch launch{.arguments = {programs.player()},
                  .environment = programs.environment,
                  .input = theirs.get(),
                  .output = theirs.get(),
                  .errors = log.get(),
                  .is_under_test = true};
    SetSanitizerOptions(launch.environment, use);
    ASSIGN_OR_RETURN(Child child, Child::Start(launch));
    return std::make_unique<Process>(std::move(child), std::move(ours),
                                     std::move(log), use);
  }

  Process(Child child, Descriptor socket, Descriptor log,
          const SanitizerUse& use)
      : child_(std::move(child)),
        socket_(std::move(socket)),
        log_(std::move(log)),
        use_(use) {}

  Reply Ask(Request asked) {
    const Request& request = Remember(std::move(asked));
    ByteView packet = request.packet;
    HangClock clock(child_.id());
    Bytes received;
    while (!IsWholePacket(received)) {
      pollfd wanted{socket_.get(),
                    static_cast<int16_t>(packet.empty() ? POLLIN : POLLOUT)};
      if (poll(&wanted, 1, /*timeout=*/50) > 0) {
        if (!(packet.empty() ? ReceiveSome(received) : SendSome(packet))) {
          return {};
        }
      } else if (clock.Read() > request.time) {
        return {.excess = HangCrash(clock.is_blocked())};
      } else if (child_.ResidentBytes() > request.resident_bytes) {
        return {.excess =
                    BareCrash(kOutOfMemoryId, "memory grew past the limit")};
      }
    }
    has_answered_ = true;
    received.erase(received.begin(), received.begin() + kPacketSizeWidth);
    return {.answer = std::move(received)};
  }

  pid_t id() const { return child_.id(); }
  bool has_answered() const { return has_answered_; }
  const SanitizerUse& use() const { return use_; }
  // The latest, as many as a fuzzer's journal holds.
  const std::deque<Request>& requests() const { return requests_; }
  int Wait() { return child_.Wait(); }

  absl::StatusOr<std::string> Log() const {
    return ReadFile(Cat("/proc/self/fd/", log_.get()));
  }

 private:
  const Request& Remember(Request request) {
    remembered_bytes_ += request.packet.size();
    while (remembered_bytes_ > Journal::kCapacity && !requests_.empty()) {
      remembered_bytes_ -= requests_.front().packet.size();
      requests_.pop_front();
    }
    return requests_.emplace_back(std::move(request));
  }

  static bool IsWholePacket(ByteView bytes) {
    return bytes.size() >= kPacketSizeWidth &&
           bytes.size() - kPacketSizeWidth >=
               ByteCursor(bytes).BigEndian(kPacketSizeWidth);
  }

  bool SendSome(ByteView& packet) {
    const ssize_t size = send(socket_.get(), packet.data(), packet.size(),
                              MSG_NOSIGNAL | MSG_DONTWAIT);
    if (size > 0) packet = packet.subspan(static_cast<size_t>(size));
    return size > 0 || errno == EAGAIN;
  }

  bool ReceiveSome(Bytes& received) {
    uint8_t block[1 << 16];
    const ssize_t size = recv(socket_.get(), block, sizeof block, 0);
    if (size > 0) Append(received, {block, static_cast<size_t>(size)});
    return size > 0;
  }

  Child child_;
  Descriptor socket_;
  Descriptor log_;
  SanitizerUse use_;
  std::deque<Request> requests_;
  size_t remembered_bytes_ = 0;
  bool has_answered_ = false;
};

Player::Player(Programs programs, absl::Duration hang_time)
    : programs_(std::move(programs)), hang_time_(hang_time) {}
Player::Player(Player&&) noexcept = default;
Player::~Player() = default;

Player Player::After(std::vector<Scenario> earlier) const {
  Player player(programs_, hang_time_);
  player.earlier_ = std::move(earlier);
  return player;
}

void Player::Restart() { process_.reset(); }

absl::StatusOr<Examination> Player::Examine(const Scenario& scenario,
                                            RequestKind kind,
                                            absl::Duration hang_time) {
  if (!earlier_.empty()) Restart();
  Examination examination;
  for (size_t i = 0; i <= earlier_.size() && !examination.has_ended_player();
       ++i) {
    ASSIGN_OR_RETURN(examination,
                     i < earlier_.size()
                         ? Play(earlier_[i], RequestKind::kVerdict, hang_time)
                         : Play(scenario, kind, hang_time));
  }
  if (std::optional<CrashSignature>& crash = examination.crash) {
    crash->is_waived =
        abilities_.waivers.Find(crash->signature, crash->level) != nullptr;
  }
  return examination;
}

absl::StatusOr<Result> Player::Abilities() {
  ASSIGN_OR_RETURN(Examination examination,
                   Play({}, RequestKind::kAbilities, kHangTime));
  if (examination.crash) {
    return Error("the player could not start: ", examination.crash->explanation,
                 examination.report);
  }
  std::string& limit =
      examination.result.property_lacks[static_cast<size_t>(Id::kX04)];
  if (is_relayed() && !limit.empty()) limit = "no --limit is given";
  return std::move(examination.result);
}

absl::StatusOr<Examination> Player::Play(const Scenario& scenario,
                                         RequestKind kind,
                                         absl::Duration hang_time) {
  Request request = RequestFor(scenario, kind, std::min(hang_time, hang_time_));
  const SanitizerUse use{.most_allocated_megabytes =
                             request.allocated_megabytes};
  if (process_ && process_->use().most_allocated_megabytes !=
                      use.most_allocated_megabytes) {
    Restart();
  }
  Process::Reply reply;
  for (int tries = CountStartsToTry();
       tries > 0 && !(process_ && process_->has_answered()); --tries) {
    ASSIGN_OR_RETURN(process_, Process::Start(programs_, use));
    // This goes first, so that starting up counts against no scenario's time.
    // A relay may be busy with another's script.
    reply = process_->Ask(
        RequestFor({}, RequestKind::kAbilities,
                   is_relayed() ? absl::InfiniteDuration() : kHangTime));
    if (!reply.answer) continue;
    abilities_ = DecodeResult(*reply.answer);
    if (const std::string& lines = abilities_.waivers.warnings;
        !lines.empty()) {
      NoteOnce(lines.substr(0, lines.size() - 1));
    }
  }
  // Asking would end the player, and its successor would start from scratch.
  const Target target = scenario.settings.target;
  const std::string& lack =
      abilities_.target_lacks[static_cast<size_t>(target)];
  if (kind != RequestKind::kAbilities && !lack.empty()) {
    return absl::UnimplementedError(Cat(abilities_.name, " lacks what target ",
                                        Name(target), " needs: ", lack));
  }
  if (programs_.relay) {
    // The player only waits, and the relay knows what for.
    programs_.relay->SetHangTime(
        process_->id(), std::exchange(request.time, absl::InfiniteDuration()));
  }
  if (process_->has_answered()) reply = process_->Ask(std::move(request));
  if (reply.answer) {
    Examination examination{.result = DecodeResult(*reply.answer)};
    if (!examination.result.violations.empty()) {
      examination.crash = CrashOf(examination.result.violations[0]);
    }
    return examination;
  }
  const std::unique_ptr<Process> dead = std::move(process_);
  if (reply.excess) return Examination{reply.excess};
  return DiagnoseDeath(*dead, kind);
}

absl::StatusOr<Examination> Player::DiagnoseDeath(Process& dead,
                                                  RequestKind kind) {
  const int status = dead.Wait();
  ASSIGN_OR_RETURN(const std::string log, dead.Log());
  if (is_relayed()) {
    if (auto fault = ReadProgramFault(log)) {
      return Examination{std::move(fault)};
    }
  }
  // What ends a relayed player otherwise is no fault of the program.
  const std::optional<CrashSignature> unsymbolized =
      is_relayed() ? std::nullopt : ReadReport(log);
  if (!unsymbolized) {
    const std::string complaint =
        status == kSetupFailed ? SetupComplaint(log) : "";
    if (!dead.has_answered()) {
      return complaint.empty() ? Error("the player could not start (status ",
                                       status, ")\n", log)
                               : Error(complaint);
    }
    if (!complaint.empty()) return absl::FailedPreconditionError(complaint);
    if (log.find("LeakSanitizer has encountered a fatal error") !=
        std::string::npos) {
      return Error(
          "LeakSanitizer cannot work here, as under a debugger or where ptrace "
          "is denied. To do without it, waive `memory-leak`");
    }
    if (is_relayed()) {
      return Error("the player ended with status ", status, "\n", log);
    }
    return Examination{.crash = ExitCrash(status), .report = log};
  }
  const std::string fingerprint = FingerprintOf(log);
  const auto known = crash_by_fingerprint_.find(fingerprint);
  if (known != crash_by_fingerprint_.end() &&
      kind != RequestKind::kEverything) {
    return Examination{known->second};
  }
  ASSIGN_OR_RETURN(const std::string report, SymbolizedReport(dead));
  const CrashSignature crash = ReadReport(report).value_or(*unsymbolized);
  crash_by_fingerprint_[fingerprint] = crash;
  return Examination{.crash = crash, .report = report.empty() ? log : report};
}

absl::StatusOr<std::string> Player::SymbolizedReport(
    const Process& dead) const {
  // It waits for the symbolizer, which may be slow on a busy machine.
  constexpr absl::Duration kTimeToSymbolize = absl::Minutes(1);
  SanitizerUse use = dead.use();
  use.symbolizes = true;
  const std::deque<Request>& requests = dead.requests();
  // The last request alone, or else all: the crash may depend on state.
  for (const size_t first : {requests.size() - 1, size_t{0}}) {
    ASSIGN_OR_RETURN(const auto again, Process::Start(programs_, use));
    for (size_t i = first; i < requests.size(); ++i) {
      Request request = requests[i];
      request.time += kTimeToSymbolize;
      if (!again->Ask(std::move(request)).answer) return again->Log();
    }
  }
  return "";
}

absl::StatusOr<std::vector<Target>> ServedTargets(
    const std::vector<Target>& named, const Result& abilities) {
  std::vector<Target> served;
  for (const Target target : TargetsOrAll(named)) {
    const std::string& lack =
        abilities.target_lacks[static_cast<size_t>(target)];
    if (lack.empty()) {
      served.push_back(target);
    } else if (!named.empty()) {
      return Error(Printable(abilities.name), " lacks what target ",
                   Name(target), " needs: ", lack);
    }
  }
  return served;
}

}  // namespace wsfuzz
