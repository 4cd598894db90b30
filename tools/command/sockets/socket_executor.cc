#include "tools/command/sockets/socket_executor.h"

#include <algorithm>

#include "fuzz/monitors/library/placed_frame.h"
#include "tools/command/sockets/handshake_player.h"

namespace wsfuzz::sockets {
namespace {

using library::Finding;

// What it sent is wrong whenever it was sent.
bool IsTimeless(const Finding& finding) {
  constexpr Id kOfSentFrames[] = {Id::kM03, Id::kM06, Id::kS03, Id::kX01,
                                  Id::kX05, Id::kX06, Id::kD05, Id::kD07,
                                  Id::kD08, Id::kD12};
  return std::count(std::begin(kOfSentFrames), std::end(kOfSentFrames),
                    finding.id) > 0 &&
         finding.clause != "frame sent in part";
}

size_t StartOfRead(const Script& script, size_t end) {
  size_t start = 0;
  for (const auto& [size, count] : script.reads) {
    if (start + size * count >= end) return end - size;
    start += size * count;
  }
  return start;
}

// The program's Close, or else the end of its transport.
struct Ending {
  size_t offset = kNever;
  uint16_t code = kAbnormalClosure;
};

Ending EndingOf(const Trace& trace, Role sender) {
  for (const Record& record : trace.records()) {
    if (record.event == Event::kState) return {record.at.offset};
    const ByteView frame = trace.DataOf(record);
    if (ParseHeader(frame).opcode != Opcode::kClose) continue;
    const library::PlacedFrames close(frame, Peer(sender), UINT64_MAX);
    return {record.at.offset, close.all()[0].close_code()};
  }
  return {};
}

// A lawful cause of that ending which the judge cannot know of, or nothing.
std::string_view ExcuseFor(const Profile& profile, const Script& script,
                           const Ending& ending, const Recording& recording) {
  const library::PlacedFrames frames(
      script.wire, script.settings.role, script.settings.limit,
      WindowOf(Peer(script.settings.role), recording.trace));
  // Servers guard against floods, and then drop the connection or name policy.
  constexpr size_t kManyFrames = 32;
  constexpr uint16_t kOfPolicy[] = {kAbnormalClosure, 1008, kMessageTooBig,
                                    1013};
  size_t count = 0;
  for (const library::PlacedFrame& frame : frames.all()) {
    if (frame.start >= ending.offset || frame.IsMalformed()) break;
    if (++count == kManyFrames &&
        std::count(std::begin(kOfPolicy), std::end(kOfPolicy), ending.code) >
            0) {
      return "it may limit how many frames it takes";
    }
    if (frame.is_close()) {
      return recording.was_reset && frame.end < ending.offset
                 ? "its reset over unread bytes may have destroyed its Close"
                 : "";
    }
    if (IsControl(frame.header.opcode)) continue;
    if (ending.code == kMessageTooBig && !profile.Has(Capability::kLimit) &&
        (SaturatingAdd(frame.earlier_data.size(), frame.header.length) >
             kLongestControlPayload ||
         (frame.compressed && frame.end - frame.compressed->first->start >
                                  kLongestControlPayload))) {
      return "the message is too large for it, and no --limit is given";
    }
    if (!profile.echoes && frame.ends_message() && frame.end <= ending.offset &&
        frame.breaches.empty()) {
      return "its application may have closed over a message";
    }
  }
  return "";
}

std::vector<Finding> UnexcusedFindings(const Profile& profile,
                                       const Script& script,
                                       Recording& recording) {
  if (!recording.has_frames) return recording.opening_findings;
  Trace& trace = recording.trace;
  std::vector<Finding> findings = FindingsIn(profile, script, trace);
  if (findings.empty()) return findings;
  const Ending ending = EndingOf(trace, script.settings.role);
  const bool is_over_ending =
      std::any_of(findings.begin(), findings.end(), [&](const Finding& of) {
        return of.turn.offset >= ending.offset && !IsTimeless(of) &&
               of.symptom != library::Symptom::kAccepted;
      });
  const std::string_view excuse =
      is_over_ending ? ExcuseFor(profile, script, ending, recording) : "";
  if (excuse.empty()) return findings;
  trace.inconclusive = {StartOfRead(script, ending.offset), Cat(excuse)};
  return FindingsIn(profile, script, trace);
}

}  // namespace

absl::StatusOr<SocketExecutor> SocketExecutor::For(
    std::unique_ptr<RunningProgram> program, absl::Duration hang_time) {
  SocketExecutor executor(std::move(program));
  RunningProgram& running = *executor.program_;
  ASSIGN_OR_RETURN(Connection connection, running.Connect(hang_time));
  ASSIGN_OR_RETURN(executor.habits_, Probe(running, connection));
  running.HangUp(std::move(connection));
  absl::Status again = executor.ConnectAhead(hang_time);
  if (again.ok()) again = executor.ProbeCompression(hang_time);
  // A crash over so plain an exchange will show in the first scenario too.
  if (!absl::IsAborted(again)) RETURN_IF_ERROR(again);
  return executor;
}

// A server is asked as browsers ask, and then with no parameter.
absl::Status SocketExecutor::ProbeCompression(absl::Duration hang_time) {
  if (!profile().Has(Capability::kHandshake)) return absl::OkStatus();
  const Role role = program_->url().role;
  for (const uint8_t bits : {deflate::kMostBits, uint8_t{0}}) {
    const Script offer{
        {.target = ConnectionTarget(role),
         .role = role,
         .handshake = Handshake{.deflate = {{.client = {.bits = bits}}}}}};
    const Signatures none;
    ASSIGN_OR_RETURN(
        const Recording recording,
        PlayOnNext(offer,
                   {program_->patience(), program_->patience(), false, none},
                   hang_time));
    const std::string written = recording.trace.opening->After().written;
    if (!deflate::ElementsOf(http::FinalResponse(written)).empty()) {
      habits_.profile.capabilities.Add(Capability::kDeflate);
      break;
    }
  }
  return absl::OkStatus();
}

absl::Status SocketExecutor::ConnectAhead(absl::Duration hang_time,
                                          RunningProgram::Stage stage) {
  if (next_) program_->HangUp(*std::exchange(next_, std::nullopt));
  ASSIGN_OR_RETURN(next_, program_->Connect(hang_time, stage));
  next_opened_ = absl::Now();
  return absl::OkStatus();
}

void SocketExecutor::Refresh() {
  if (!program_->is_spawned() || !std::exchange(has_played_, false)) return;
  program_->Stop();
  next_.reset();
}

// It only saves replays: no finding is confirmed by so short a wait.
absl::Duration SocketExecutor::UsualWait() const {
  const absl::Duration least =
      program_->watch().empty() ? absl::Milliseconds(2) : absl::ZeroDuration();
  return std::min(std::max({least, 2 * habits_.lateness, 2 * recent_lateness_}),
                  program_->patience());
}

Recording SocketExecutor::PlayFrames(const Script& script,
                                     const Waiting& waiting,
                                     const Handover& handover) {
  Recording recording;
  if (handover.compression && habits_.greetings > 0) {
    recording.trace.inconclusive = {0, "its greeting is part of its window"};
  } else if (next_->is_over() && handover.joined == 0) {
    recording.trace.inconclusive = {0, "the connection ended before its time"};
  } else if (!SkipGreetings(*program_, habits_, *next_)) {
    recording.trace.inconclusive = {0, "its greeting did not come"};
  } else {
    recording = PlayOnce(profile(), script, *next_, program_->watch(), waiting,
                         handover);
  }
  return recording;
}

Recording SocketExecutor::PlayFromHandshake(const Script& script,
                                            const Waiting& waiting) {
  auto [opening, verdict, lateness] =
      PlayHandshake(*program_, habits_, script, *next_, waiting);
  Recording recording{.opening_findings = verdict.findings,
                      .has_frames = false};
  if (verdict.frames_follow && verdict.findings.empty()) {
    program_->Follow(*next_);
    recording = PlayFrames(
        script, waiting,
        {opening.received.size() - opening.head_size(), verdict.compression});
  }
  // With frames behind the head, a client's opening is only presumed.
  if (!opening.After().opened ||
      opening.received.size() > opening.head_size()) {
    program_->NoteFailedHandshake();
  }
  recording.lateness = std::max(recording.lateness, lateness);
  recording.trace.opening = std::make_shared<Opening>(std::move(opening));
  return recording;
}

absl::StatusOr<Recording> SocketExecutor::PlayOnNext(const Script& script,
                                                     const Waiting& waiting,
                                                     absl::Duration hang_time) {
  // The probe has shown only that it bears an idle connection for that long.
  if (!next_ || absl::Now() - next_opened_ > program_->patience() / 2) {
    RETURN_IF_ERROR(ConnectAhead(hang_time));
  }
  const bool has_handshake = script.settings.handshake.has_value();
  if (has_handshake) {
    RETURN_IF_ERROR(ConnectAhead(hang_time, RunningProgram::Stage::kHandshake));
  }
  has_played_ = true;
  next_->Receive();
  Recording recording = has_handshake ? PlayFromHandshake(script, waiting)
                                      : PlayFrames(script, waiting, {});
  has_been_late_ |= recording.lateness > absl::ZeroDuration();
  // One slow answer must not slow down all the plays that follow.
  recent_lateness_ =
      std::max(recording.lateness,
               absl::Trunc(recent_lateness_ * 0.9, absl::Microseconds(10)));
  RETURN_IF_ERROR(ConnectAhead(hang_time));
  return recording;
}

absl::StatusOr<Trace> SocketExecutor::Play(const Script& script,
                                           Signatures& confirmed,
                                           absl::Duration hang_time) {
  constexpr int kMostReplays = 3;
  // The diagnosis renames a lost message after what makes it arrive, such as
  // other cuts or a plain handshake. If it was only late, that would be a new
  // accusation.
  if (has_been_late_ || habits_.lateness > absl::ZeroDuration() ||
      program_->watch().empty()) {
    std::erase_if(confirmed, [&](const std::string& signature) {
      return signature.find(" not delivered") != std::string::npos ||
             (script.settings.handshake && !signature.starts_with("H-"));
    });
  }
  Signatures suspected;
  size_t last_doubt = 0;
  for (int replays = 0;; ++replays) {
    ASSIGN_OR_RETURN(Recording recording,
                     PlayOnNext(script,
                                {UsualWait(), program_->patience(), replays > 0,
                                 confirmed, last_doubt},
                                hang_time));
    Signatures doubtful;
    size_t first_doubt = kNever;
    for (const Finding& finding :
         UnexcusedFindings(profile(), script, recording)) {
      if (IsTimeless(finding) || confirmed.contains(finding.Signature())) {
        continue;
      }
      doubtful.insert(finding.Signature());
      first_doubt = std::min(first_doubt, finding.turn.offset);
      last_doubt = std::max(last_doubt, finding.turn.offset);
    }
    if (std::includes(suspected.begin(), suspected.end(), doubtful.begin(),
                      doubtful.end())) {
      confirmed.merge(doubtful);
      return std::move(recording.trace);
    }
    if (replays == kMostReplays) {
      const Caveat caveat{
          recording.has_frames ? StartOfRead(script, first_doubt) : 0,
          "it does something else each time"};
      if (recording.has_frames) {
        recording.trace.inconclusive = caveat;
      } else {
        Opening opening = *recording.trace.opening;
        opening.trace.inconclusive = caveat;
        recording.trace.opening = std::make_shared<Opening>(std::move(opening));
      }
      return std::move(recording.trace);
    }
    suspected = std::move(doubtful);
  }
}

}  // namespace wsfuzz::sockets
