#include "tools/command/subject/player.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "fuzz/scenario/engine_form.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

constexpr int kSetupFailed = 2;

// What one scenario may cost. Both grow with it, as the harness's own cost
// does.
struct Allowance {
  absl::Duration time;
  uint64_t memory;
};

Allowance AllowanceFor(const Scenario& scenario, absl::Duration hang_time) {
  const uint64_t size = ExpandedSize(scenario);
  return {hang_time + absl::Microseconds(10) * size,
          (uint64_t{2560} << 20) + 512 * size};
}

Bytes Packet(const Scenario& scenario, RequestKind kind) {
  const Bytes encoded = EncodeEngineForm(scenario);
  Bytes packet;
  AppendBigEndian(packet, 1 + encoded.size(), kPacketSizeWidth);
  packet.push_back(static_cast<uint8_t>(kind));
  Append(packet, encoded);
  return packet;
}

}  // namespace

std::vector<Symptom> Examination::Faults() const {
  std::vector<Symptom> faults;
  if (symptom && result.objections.empty()) faults.push_back(*symptom);
  for (const std::vector<Objection>* list :
       {&result.objections, &result.waived}) {
    for (const Objection& objection : *list) {
      faults.push_back(SymptomOf(objection));
      faults.back().is_waived = list == &result.waived;
      if (objection.ground == Ground::kExact) break;
    }
  }
  return faults;
}

std::optional<Symptom> Examination::Find(std::string_view signature) const {
  for (const Symptom& fault : Faults()) {
    if (fault.signature == signature) return fault;
  }
  return std::nullopt;
}

class Player::Process {
 public:
  // An answer, or else why we gave up, or else neither: it died.
  struct Reply {
    std::optional<Bytes> answer;
    std::optional<Symptom> excess;
  };

  static absl::StatusOr<std::unique_ptr<Process>> Start(
      const Programs& programs, bool symbolize) {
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
                  .is_subject = true};
    AddSanitizerOptions(launch.environment,
                        Cat("handle_abort=1:handle_sigill=1:handle_sigtrap=1:"
                            "print_stacktrace=1:symbolize=",
                            symbolize));
    ASSIGN_OR_RETURN(Child child, Child::Start(launch));
    return std::make_unique<Process>(std::move(child), std::move(ours),
                                     std::move(log));
  }

  Process(Child child, Descriptor socket, Descriptor log)
      : child_(std::move(child)),
        socket_(std::move(socket)),
        log_(std::move(log)) {}

  Reply Ask(ByteView packet, const Allowance& allowance) {
    const absl::Duration time_before = child_.ProcessorTime();
    // Processor time is fair on a busy machine, but a blocked player uses none.
    const absl::Time deadline = absl::Now() + kHangTime + 6 * allowance.time;
    Bytes received;
    while (!IsWholePacket(received)) {
      pollfd wanted{socket_.get(),
                    static_cast<int16_t>(packet.empty() ? POLLIN : POLLOUT)};
      if (poll(&wanted, 1, /*timeout=*/50) > 0) {
        if (!(packet.empty() ? ReceiveSome(received) : SendSome(packet))) {
          return {};
        }
      } else if (child_.ProcessorTime() - time_before > allowance.time ||
                 absl::Now() > deadline) {
        return {.excess =
                    BareSymptom(kTimeoutId, "the scenario did not finish")};
      } else if (child_.ResidentBytes() > allowance.memory) {
        return {.excess =
                    BareSymptom(kOutOfMemoryId, "memory grew past the limit")};
      }
    }
    has_answered_ = true;
    received.erase(received.begin(), received.begin() + kPacketSizeWidth);
    return {.answer = std::move(received)};
  }

  bool has_answered() const { return has_answered_; }
  int Wait() { return child_.Wait(); }

  absl::StatusOr<std::string> Log() const {
    return ReadFile(Cat("/proc/self/fd/", log_.get()));
  }

 private:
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
  bool has_answered_ = false;
};

Player::Player(Programs programs, absl::Duration hang_time)
    : programs_(std::move(programs)), hang_time_(hang_time) {}
Player::Player(Player&&) noexcept = default;
Player::~Player() = default;

absl::StatusOr<Examination> Player::Examine(const Scenario& scenario,
                                            RequestKind kind,
                                            absl::Duration hang_time) {
  ASSIGN_OR_RETURN(Examination examination, Play(scenario, kind, hang_time));
  if (std::optional<Symptom>& symptom = examination.symptom) {
    symptom->is_waived =
        waivers_.Find(symptom->signature, symptom->ground) != nullptr;
  }
  return examination;
}

absl::StatusOr<Result> Player::Abilities() {
  ASSIGN_OR_RETURN(Examination examination,
                   Play({}, RequestKind::kAbilities, kHangTime));
  if (examination.symptom) {
    return Error("the player could not start: ",
                 examination.symptom->explanation, examination.report);
  }
  return std::move(examination.result);
}

absl::StatusOr<Examination> Player::Play(const Scenario& scenario,
                                         RequestKind kind,
                                         absl::Duration hang_time) {
  Process::Reply reply;
  if (!process_) {
    ASSIGN_OR_RETURN(process_, Process::Start(programs_, /*symbolize=*/false));
    // This goes first, so that starting up counts against no scenario's time.
    reply = process_->Ask(Packet({}, RequestKind::kAbilities),
                          AllowanceFor({}, kHangTime));
    if (reply.answer) waivers_ = DecodeResult(*reply.answer).waivers;
  }
  if (process_->has_answered()) {
    reply =
        process_->Ask(Packet(scenario, kind),
                      AllowanceFor(scenario, std::min(hang_time, hang_time_)));
  }
  if (reply.answer) {
    Examination examination{.result = DecodeResult(*reply.answer)};
    if (!examination.result.objections.empty()) {
      examination.symptom = SymptomOf(examination.result.objections[0]);
    }
    return examination;
  }
  const std::unique_ptr<Process> dead = std::move(process_);
  if (reply.excess) return Examination{reply.excess};
  return Autopsy(*dead, scenario, kind);
}

absl::StatusOr<Examination> Player::Autopsy(Process& dead,
                                            const Scenario& scenario,
                                            RequestKind kind) {
  const int status = dead.Wait();
  ASSIGN_OR_RETURN(const std::string log, dead.Log());
  const std::optional<Symptom> unsymbolized = ReadReport(log);
  const std::string complaint(
      absl::StripPrefix(absl::StripAsciiWhitespace(log), "wsfuzz: "));
  if (!unsymbolized && !dead.has_answered()) {
    return status == kSetupFailed ? Error(complaint)
                                  : Error("the player could not start (status ",
                                          status, ")\n", log);
  }
  if (!unsymbolized && status == kSetupFailed) {
    return absl::UnimplementedError(complaint);
  }
  if (!unsymbolized) {
    return Examination{
        .symptom =
            BareSymptom("exit", Cat("the process ended with status ", status)),
        .report = log};
  }
  const std::string fingerprint = FingerprintOf(log);
  const auto known = symptom_by_fingerprint_.find(fingerprint);
  if (known != symptom_by_fingerprint_.end() && kind == RequestKind::kVerdict) {
    return Examination{known->second};
  }
  ASSIGN_OR_RETURN(const auto again,
                   Process::Start(programs_, /*symbolize=*/true));
  again->Ask(Packet(scenario, kind), AllowanceFor(scenario, kHangTime));
  ASSIGN_OR_RETURN(const std::string report, again->Log());
  const Symptom symptom = ReadReport(report).value_or(*unsymbolized);
  symptom_by_fingerprint_[fingerprint] = symptom;
  return Examination{.symptom = symptom,
                     .report = report.empty() ? log : report};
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
