#include "tools/command/sockets/handshake_player.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "fuzz/monitors/handshake/heads.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "tools/command/sockets/upgrade.h"

namespace wsfuzz::sockets {
namespace {

// A client follows a Location, and a proxy an absolute target. Neither may be
// sent to an address that the user did not give.
bool LeadsElsewhere(Role receiver, const http::Head& head,
                    std::string_view bytes, std::string_view host) {
  if (receiver == Role::kClient) {
    return absl::AsciiStrToLower(Cat(bytes)).find("location") !=
           std::string::npos;
  }
  const size_t space = head.start.find(' ');
  std::string_view target = http::Trimmed(
      std::string_view{head.start}.substr(std::min(space, head.start.size())));
  if (http::StartsWithName(head.start, "CONNECT")) {
    return !target.starts_with('/');
  }
  const size_t slashes = target.find("://");
  if (slashes == std::string_view::npos || slashes > target.find('/')) {
    return false;
  }
  target.remove_prefix(slashes + 3);
  return target.substr(0, target.find_first_of("/? ")) != host;
}

// These say that the server's policy, or its load, has decided.
bool IsOfPolicy(std::optional<int> status) {
  constexpr int kStatuses[] = {401, 403, 407, 429, 503};
  return status.value_or(0) / 100 == 3 ||
         std::count(std::begin(kStatuses), std::end(kStatuses), status) > 0;
}

class HandshakePlayer {
 public:
  HandshakePlayer(const RunningProgram& program, const Habits& habits,
                  const Script& script, Connection& connection,
                  const Waiting& waiting)
      : program_(program),
        habits_(habits),
        script_(script),
        role_(script.settings.role),
        connection_(connection),
        waiting_(waiting),
        conversation_(connection, program.watch(), 2 * waiting.patience),
        users_lines_(UsersLines(program.options())) {}

  PlayedHandshake Run() && {
    Prepare();
    if (goes_on()) SendHead();
    if (goes_on()) {
      role_ == Role::kServer ? AwaitResponse() : AwaitSignOfOpening();
    }
    PlayedHandshake played{
        .verdict = goes_on() ? Judge(opening_) : OpeningVerdict{},
        .lateness = conversation_.lateness()};
    const Observation seen = opening_.After();
    // An answer that came later could have been a wrong one.
    if (goes_on() && head_.is_complete && played.verdict.findings.empty() &&
        !seen.opened && !seen.has_ended &&
        (role_ == Role::kClient || seen.written.empty())) {
      GiveUp("the program neither opened nor refused");
      played.verdict = {};
    }
    played.opening = std::move(opening_);
    return played;
  }

 private:
  bool goes_on() const { return !opening_.trace.inconclusive; }
  void GiveUp(std::string_view why) {
    opening_.trace.inconclusive = {offset_, Cat(why)};
  }

  OpeningVerdict Judge(const Opening& opening) const {
    return JudgeOpening(
        OpeningCase::Of(habits_.profile, script_.settings, opening));
  }

  void Prepare() {
    const SocketOptions& options = program_.options();
    const Bindings bindings =
        role_ == Role::kServer
            ? BindingsOfRequest(program_.url(), options)
            : BindingsOfResponse(http::Head(AsText(connection_.received)),
                                 options);
    head_ = wsfuzz::Bind(*script_.settings.handshake, role_, bindings);
    opening_.received = head_.bytes;
    opening_.read_ends = head_.read_ends;
    if (role_ == Role::kServer && !options.protocol.empty()) {
      opening_.application.subprotocols = {options.protocol};
    }
    const handshake::PeersHead ours(head_.bytes);
    if (LeadsElsewhere(role_, ours.head, head_.bytes, bindings.host)) {
      return GiveUp("its head could lead the program to another address");
    }
    if (role_ == Role::kServer) {
      opening_.is_admitted = IsAdmitted(ours.head, bindings);
    }
    TakeOutput();
    if (MayJoinFrames()) {
      opening_.received += AsText(
          ByteView(script_.wire).first(JoinedSize(script_, script_.reads)));
    }
    if (!ours.is_large() &&
        handshake::PeersHead(OnTheWire(0, head_.bytes.size())).is_large()) {
      GiveUp("with the lines of --header, its head may pass a limit");
    }
  }

  // The server is known to admit only the path, host and lines of the probe.
  bool IsAdmitted(const http::Head& request, const Bindings& bindings) const {
    const std::vector<std::string_view> words =
        http::SplitAt(' ', request.start);
    const std::vector<std::string_view> hosts = request.Values(http::kHost);
    const std::string users = Cat("-\r\n", users_lines_, "\r\n");
    const std::vector<http::Field> fields = http::Head(users).fields;
    return (words.size() != 3 || words[1] == bindings.path) &&
           (hosts.size() != 1 || hosts[0] == bindings.host) &&
           std::none_of(fields.begin(), fields.end(),
                        [&](const http::Field& field) {
                          return request.Has(field.name);
                        });
  }

  // No Ping can follow part of a frame. So a client gets frames with a head
  // only if it must open on that, and what becomes of them shows whether it
  // has.
  bool MayJoinFrames() const {
    if (!head_.is_complete || habits_.greetings > 0) return false;
    if (role_ == Role::kServer) return true;
    Opening opened = opening_;
    opened.trace.Add({Event::kOpen, {opening_.head_size()}});
    const OpeningVerdict verdict = Judge(opened);
    return verdict.frames_follow && verdict.findings.empty() &&
           !handshake::PeersHead(head_.bytes).is_large();
  }

  // The user's lines go before the empty line. They may hold a secret, so they
  // stay out of the trace.
  std::string OnTheWire(size_t start, size_t end) const {
    const std::string& head = head_.bytes;
    std::string bytes = opening_.received.substr(
        start, end == head.size() ? std::string::npos : end - start);
    const size_t empty_line = head.size() - (head.ends_with("\r\n") ? 2 : 1);
    if (head_.is_complete && start <= empty_line && empty_line < end) {
      bytes.insert(empty_line - start, users_lines_);
    }
    return bytes;
  }

  void SendHead() {
    for (const size_t end : head_.read_ends) {
      if (connection_.is_over()) return;
      const size_t start = std::exchange(offset_, end);
      if (!conversation_.Write(AsBytes(OnTheWire(start, end)))) {
        return GiveUp("the program did not read on");
      }
      if (end < head_.bytes.size() &&
          habits_.profile.Has(Capability::kReadsAsCut)) {
        conversation_.AwaitRead(program_.watch().empty() ? waiting_.patience
                                                         : waiting_.usual);
      }
      if (!conversation_.Settle()) {
        return GiveUp("the program did not come to rest");
      }
      if (end < head_.bytes.size() || !head_.is_complete) TakeOutput();
    }
  }

  void TakeOutput() {
    if (!connection_.received.empty()) {
      opening_.trace.Add({Event::kSent, {offset_}}, connection_.received);
      connection_.received.clear();
    }
    if (connection_.has_ended) NoteEnd(opening_);
  }

  void NoteEnd(Opening& opening) const {
    if (opening.trace.final_state() == State::kClosed) return;
    opening.trace.Add(
        {.event = Event::kState, .at = {offset_}, .state = State::kClosed});
  }

  // How long to wait, were `opening` all that the program does. The diagnosis
  // names a refusal after what makes it pass, so each one must be a true one.
  absl::Duration WaitAfter(const Opening& opening) const {
    for (const library::Finding& finding : Judge(opening).findings) {
      if (finding.symptom == library::Symptom::kRefused ||
          (waiting_.is_replay &&
           !waiting_.confirmed.contains(finding.Signature()))) {
        return waiting_.patience;
      }
    }
    return waiting_.usual;
  }

  void AwaitResponse() {
    const std::string earlier = Cat(AsText(opening_.trace.sent()));
    std::string all;
    const auto has_answered = [&] {
      all = Cat(earlier, AsText(connection_.received));
      return http::FinalResponse(all).is_complete;
    };
    if (head_.is_complete && !has_answered()) {
      Opening so_far = opening_;
      so_far.trace.Add({Event::kSent, {offset_}}, connection_.received);
      conversation_.Await(has_answered, WaitAfter(so_far));
    }
    const bool is_whole = has_answered();
    const http::Head response = http::FinalResponse(all);
    if (IsOfPolicy(response.Status())) opening_.is_admitted = false;
    if (is_whole && response.Status() == http::kSwitchingProtocols) {
      const size_t size =
          connection_.received.size() -
          std::min(connection_.received.size(), response.rest.size());
      opening_.trace.Add({Event::kSent, {offset_}},
                         ByteView(connection_.received).first(size));
      connection_.Drop(0, size);
      return opening_.trace.Add({Event::kOpen, {offset_}});
    }
    TakeOutput();
    if (connection_.was_reset && !is_whole &&
        offset_ < opening_.received.size() && !IsRefusalFound()) {
      GiveUp("its reset over unread bytes may have destroyed its answer");
    }
  }

  bool IsRefusalFound() const {
    const OpeningVerdict verdict = Judge(opening_);
    return std::any_of(verdict.findings.begin(), verdict.findings.end(),
                       [](const library::Finding& of) {
                         return of.symptom == library::Symptom::kRefused;
                       });
  }

  void AwaitSignOfOpening() {
    if (!head_.is_complete || offset_ < head_.bytes.size()) return;
    const bool has_answered =
        opening_.received.size() > offset_ ||
        AnswersPing(role_, connection_, conversation_, WaitAfter(opening_));
    bool has_ended = connection_.has_ended;
    bool has_opened = has_answered;
    const library::PlacedFrames frames(connection_.received, Role::kServer,
                                       UINT64_MAX);
    if (!frames.all().empty() && frames.all()[0].whole() &&
        frames.all()[0].breaches.empty()) {
      (frames.all()[0].is_close() ? has_ended : has_opened) = true;
    }
    if (has_opened) return opening_.trace.Add({Event::kOpen, {offset_}});
    if (has_ended) NoteEnd(opening_);
  }

  const RunningProgram& program_;
  const Habits& habits_;
  const Script& script_;
  const Role role_;
  Connection& connection_;
  const Waiting& waiting_;
  Conversation conversation_;
  const std::string users_lines_;
  BoundHead head_;
  Opening opening_;
  size_t offset_ = 0;  // In the head.
};

}  // namespace

PlayedHandshake PlayHandshake(const RunningProgram& program,
                              const Habits& habits, const Script& script,
                              Connection& connection, const Waiting& waiting) {
  return HandshakePlayer(program, habits, script, connection, waiting).Run();
}

}  // namespace wsfuzz::sockets
