#include "tools/command/sockets/probe.h"

#include <algorithm>

#include "fuzz/monitors/library/placed_frame.h"
#include "tools/command/sockets/far_end.h"
#include "tools/command/sockets/upgrade.h"
#include "tools/command/support/console.h"

namespace wsfuzz::sockets {
namespace {

// What a program has sent so far.
struct Heard {
  struct Message {
    Opcode type;
    std::string data;
    size_t end;
  };

  Heard(const Connection& connection, Role sender) {
    const library::PlacedFrames frames(connection.received, Peer(sender),
                                       UINT64_MAX);
    has_closed = connection.has_ended;
    for (const library::PlacedFrame& frame : frames.all()) {
      if (!frame.whole()) break;
      is_valid &= frame.breaches.empty();
      if (frame.is_close()) {
        has_closed = true;
        close_code = frame.close_code();
      } else if (frame.ends_message()) {
        messages.push_back(
            {frame.message_type(), Cat(AsText(frame.message())), frame.end});
      }
    }
  }

  std::vector<Message> messages;
  bool is_valid = true;
  bool has_closed = false;
  std::optional<uint16_t> close_code;
};

Bytes WireOf(Role receiver, Opcode opcode, std::string_view payload) {
  return Expand(Scenario{{ConnectionTarget(receiver), receiver},
                         {WireFrame{.opcode = opcode,
                                    .data = Data(AsBytes(payload))}}})
      .wire;
}

Profile ProfileOf(Role role, const SocketOptions& options) {
  constexpr size_t kMostReads = 256;
  Profile profile{
      .capabilities = {role == Role::kServer ? Capability::kServer
                                             : Capability::kClient,
                       Capability::kChoosesKeys, Capability::kAnswersPings,
                       Capability::kAnswersClose, Capability::kChecksState},
      .least_limit = options.limit.value_or(UINT64_MAX),
      .most_limit = options.limit.value_or(UINT64_MAX),
      .limit_counting = {.binds_control = true},
      .most_reads = kMostReads};
  if (options.limit) profile.capabilities.Add(Capability::kLimit);
  return profile;
}

class Prober {
 public:
  Prober(RunningProgram& program, Connection& connection)
      : program_(program),
        connection_(connection),
        role_(program.url().role),
        conversation_(connection, program.watch(), program.patience()),
        habits_{ProfileOf(role_, program.options())} {}

  absl::StatusOr<Habits> Run() && {
    const bool is_local = FarEndOf(connection_).has_value();
    RETURN_IF_ERROR(ListenInSilence());
    Capabilities& capabilities = habits_.profile.capabilities;
    if (is_local) capabilities.Add(Capability::kReadsAsCut);
    if (!program_.options().no_handshake) ConsiderHandshake();
    const bool echoes_text = Echoes(Opcode::kText);
    // If it refuses valid text, its refusal of invalid text proves nothing.
    if (!Hear().has_closed) capabilities.Add(Capability::kValidatesUtf8);
    const bool is_asked = !program_.options().no_echo;
    if (is_asked && echoes_text && !speaks_unasked_ &&
        Echoes(Opcode::kBinary)) {
      habits_.profile.echoes = true;
      capabilities.Add(Capability::kShowsMessages);
    } else {
      habits_.greetings = 0;
    }
    if (is_asked && !habits_.profile.echoes) {
      Tell(Cat(speaks_unasked_ ? "sends messages unasked"
               : echoes_text   ? "does not echo a binary message as it came"
                               : "does not echo a text message as it came",
               ", so what becomes of messages is not checked"));
    }
    if (!is_local) {
      Tell("has no socket that can be seen from here, so no cut is forced");
    } else if (program_.watch().empty() && !program_.options().no_watch) {
      Tell("cannot be seen to sleep, so its answers are waited for");
    }
    habits_.lateness = conversation_.lateness();
    return habits_;
  }

 private:
  Heard Hear() const { return {connection_, role_}; }

  void Tell(std::string_view fact) const {
    Note(Cat("The ", Name(role_), " ", fact, "."));
  }

  void ConsiderHandshake() {
    std::string obstacle =
        WhyHandshakeIsNotJudged(program_.url(), program_.options());
    if (obstacle.empty() && role_ == Role::kClient &&
        !AnswersPing(role_, connection_, conversation_, program_.patience())) {
      obstacle = "only its answer to a Ping could show that it has opened";
    }
    if (obstacle.empty()) {
      return habits_.profile.capabilities.Add(Capability::kHandshake);
    }
    Tell(Cat("is not judged on its handshake, as ", obstacle));
  }

  // What it does of its own accord must not be taken for an answer.
  absl::Status ListenInSilence() {
    const auto has_closed = [&] { return Hear().has_closed; };
    conversation_.Await(has_closed, program_.patience() / 4);
    habits_.greetings = Hear().messages.size();
    conversation_.Await(has_closed, program_.patience() * 3 / 4);
    const Heard heard = Hear();
    // A greeting is dropped unjudged, so it had better be valid.
    speaks_unasked_ =
        heard.messages.size() > habits_.greetings || !heard.is_valid;
    if (!heard.has_closed && !connection_.is_flooded()) return absl::OkStatus();
    return Error(program_.url().AsWs(), ": before anything was sent, the ",
                 Name(role_),
                 !heard.has_closed  ? " sent more than 1 MiB"
                 : heard.close_code ? Cat(" closed with ", *heard.close_code)
                                    : " hung up");
  }

  bool Echoes(Opcode type) {
    constexpr std::string_view kPayload = "probe";
    const size_t before = Hear().messages.size();
    conversation_.Write(WireOf(role_, type, kPayload));
    conversation_.Settle();
    conversation_.Await(
        [&] { return Hear().messages.size() > before || Hear().has_closed; },
        program_.patience());
    const Heard heard = Hear();
    // Echoing twice is a fault for the judge to name.
    return heard.messages.size() > before &&
           std::all_of(heard.messages.begin() + static_cast<ptrdiff_t>(before),
                       heard.messages.end(), [&](const Heard::Message& echo) {
                         return echo.type == type && echo.data == kPayload;
                       });
  }

  RunningProgram& program_;
  Connection& connection_;
  const Role role_;
  Conversation conversation_;
  Habits habits_;
  bool speaks_unasked_ = false;
};

}  // namespace

absl::StatusOr<Habits> Probe(RunningProgram& program, Connection& connection) {
  return Prober(program, connection).Run();
}

bool AnswersPing(Role role, Connection& connection, Conversation& conversation,
                 absl::Duration wait) {
  constexpr std::string_view kPayload = "open?";
  conversation.Write(WireOf(role, Opcode::kPing, kPayload));
  conversation.Settle();
  bool has_answered = false;
  conversation.Await(
      [&] {
        size_t end = 0;
        for (ByteCursor rest(connection.received); !has_answered;) {
          const auto [header, payload, is_whole] = TakeFrame(rest);
          if (!is_whole) return false;
          if (header.opcode == Opcode::kClose) break;
          const size_t start =
              std::exchange(end, end + header.size() + payload.size());
          has_answered = header.opcode == Opcode::kPong &&
                         payload.size() == kPayload.size();
          if (has_answered) connection.Drop(start, end);
        }
        return true;
      },
      wait);
  return has_answered;
}

bool SkipGreetings(const RunningProgram& program, const Habits& habits,
                   Connection& connection) {
  if (habits.greetings == 0) return true;
  const auto messages = [&] {
    return Heard(connection, program.url().role).messages;
  };
  if (!Conversation(connection, program.watch(), program.patience())
           .Await([&] { return messages().size() >= habits.greetings; },
                  program.patience())) {
    return false;
  }
  connection.Drop(0, messages()[habits.greetings - 1].end);
  return true;
}

}  // namespace wsfuzz::sockets
