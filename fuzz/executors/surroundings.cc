// Plays several connections, back-pressure and calls from callbacks.

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/session.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "fuzz/scenario/strands.h"

namespace wsfuzz {
namespace {

// One connection, played a few steps at a time.
class StrandPlayer {
 public:
  StrandPlayer(const InProcessExecutor& executor, const Settings& settings,
               Strand& strand)
      : profile_(executor.profile()),
        script_(Expand({settings, std::move(strand.steps)})),
        played_{FitToLibrary(profile_, settings)},
        session_(executor, played_.settings, script_.wire.size()),
        gate_(profile_, played_.settings) {
    for (Call& call : script_.calls) call.step = strand.places[call.step];
    session_.CallBackOnMessages([this] { CallBack(); });
    if (!profile_.Has(Capability::kChecksState)) FindSureFrames();
  }

  // Plays up to a step that leaves the strand, or to the end. Returns whether
  // that step was a Reopen.
  bool PlayOn() {
    for (;;) {
      while (next_call_ < script_.calls.size() &&
             script_.calls[next_call_].offset <= offset_) {
        const Call& call = script_.calls[next_call_++];
        Take(call);
        if (LeavesStrand(call.action)) {
          return std::holds_alternative<Reopen>(call.action);
        }
      }
      if (next_reads_ == script_.reads.size()) return false;
      ReadUpToCall();
    }
  }

  // Reads what is left, and lets the transport take what is left.
  void Drain() {
    PlayOn();
    if (session_.is_blocked() && !has_ended_) Make({.action = Block{}});
  }

  Side TakeSide() {
    for (const auto& [message, call] : waiting_) {
      Spare(*call, "no such message was delivered");
    }
    session_.CallBackOnMessages(nullptr);
    played_.wire = std::move(script_.wire);
    played_.wire.resize(session_.offset());
    return {std::move(played_), session_.TakeTrace()};
  }

 private:
  static constexpr std::string_view kEnded = "the transport has ended";

  void FindSureFrames() {
    const Settings& settings = played_.settings;
    const library::PlacedFrames frames(script_.wire, settings.role,
                                       settings.limit);
    sure_messages_ = 0;
    for (const library::PlacedFrame& frame : frames.all()) {
      if (frame.is_close() || !frame.MustPass(library::kAnyCounting)) {
        sure_bytes_ = frame.start;
        return;
      }
      if (frame.ends_message()) ++sure_messages_;
    }
  }

  void ReadUpToCall() {
    Reads& run = script_.reads[next_reads_];
    Reads reads = run;
    if (next_call_ < script_.calls.size() && run.size > 0) {
      reads.count = std::clamp<size_t>(
          (script_.calls[next_call_].offset - offset_) / run.size, 1,
          run.count);
    }
    run.count -= reads.count;
    if (run.count == 0) ++next_reads_;
    offset_ += reads.size * reads.count;
    if (profile_.is_exact || (reads.size > 0 && !has_ended_)) {
      played_.reads.push_back(reads);
      session_.Receive(script_.wire, reads);
    } else if (reads.size > 0) {
      played_.unplayed.push_back({kLaterBytes, kEnded});
    }
  }

  void Take(const Call& call) {
    if (LeavesStrand(call.action)) return Make(call);
    if (has_ended_) return Spare(call, kEnded);
    if (const auto* on = std::get_if<OnMessage>(&call.action)) {
      return Postpone(call, *on);
    }
    if (std::holds_alternative<SendCall>(call.action)) {
      return MakeSend(call, !session_.is_blocked() || offset_ <= sure_bytes_);
    }
    const bool is_end = std::holds_alternative<EndOfTransport>(call.action);
    const std::string_view lack =
        profile_.Lack(is_end ? EndOfTransport::kNeeds : Block::kNeeds);
    has_ended_ = is_end && !profile_.is_exact;
    lack.empty() ? Make(call) : Spare(call, lack);
  }

  void Postpone(const Call& marker, const OnMessage& on) {
    const Call* send = next_call_ < script_.calls.size()
                           ? &script_.calls[next_call_]
                           : nullptr;
    if (!send || send->offset != marker.offset ||
        !std::holds_alternative<SendCall>(send->action)) {
      return Spare(marker, "no `send` follows it");
    }
    ++next_call_;
    const std::string_view lack = profile_.Lack(OnMessage::kNeeds);
    if (!lack.empty()) return Spare(*send, lack);
    waiting_.emplace(messages_ + 1 + on.skipped, send);
  }

  void CallBack() {
    ++messages_;
    // An application that is inside a call already makes no second one.
    if (is_sending_ || has_ended_) return;
    while (!waiting_.empty() && waiting_.begin()->first <= messages_) {
      Call call = *waiting_.extract(waiting_.begin()).mapped();
      call.is_from_callback = true;
      MakeSend(call, messages_ <= sure_messages_);
    }
  }

  // A library that checks no state may have queued a Close that has not shown.
  // So it is called only if it `is_surely_open`.
  void MakeSend(const Call& call, bool is_surely_open) {
    const auto& send = std::get<SendCall>(call.action);
    std::string_view why_not = session_.WhySpared(send);
    if (why_not.empty() && !is_surely_open) {
      why_not =
          "the connection may be closing, and the library does not check that";
    }
    if (why_not.empty()) {
      // The frames behind a message have not passed when it is delivered.
      if (!call.is_from_callback) passed_ = offset_;
      why_not = gate_.WhyNot(send, ByteView(script_.wire).first(passed_));
    }
    if (!why_not.empty()) return Spare(call, why_not);
    is_sending_ = true;
    Make(call);
    is_sending_ = false;
  }

  void Make(Call call) {
    call.offset = session_.received();
    played_.calls.push_back(call);
    session_.Make(call);
  }

  void Spare(const Call& call, std::string_view reason) {
    played_.unplayed.push_back({call.step, reason});
  }

  const Profile& profile_;
  Script script_;  // Its reads are used up as they are made.
  Script played_;
  // The calls that wait for a message, by that message's number.
  std::multimap<size_t, const Call*> waiting_;
  size_t messages_ = 0;
  size_t next_call_ = 0;
  size_t next_reads_ = 0;
  size_t offset_ = 0;
  size_t passed_ = 0;  // The offset of the latest call between reads.
  // What comes before the first frame that may make the library close.
  size_t sure_bytes_ = SIZE_MAX;
  size_t sure_messages_ = SIZE_MAX;
  bool has_ended_ = false;
  bool is_sending_ = false;
  Session session_;
  CallGate gate_;
};

}  // namespace

std::vector<Side> InProcessExecutor::PlaySurrounded(
    const Scenario& scenario) const {
  Braid braid(scenario.steps);
  std::vector<Side> sides(braid.strands.size());
  std::vector<std::unique_ptr<StrandPlayer>> players(sides.size());
  const auto finish = [&](size_t index) {
    sides[index] = players[index]->TakeSide();
    players[index].reset();
  };
  for (const size_t index : braid.order) {
    if (!players[index]) {
      players[index] = std::make_unique<StrandPlayer>(*this, scenario.settings,
                                                      braid.strands[index]);
    }
    if (players[index]->PlayOn()) finish(index);
  }
  for (const std::unique_ptr<StrandPlayer>& player : players) {
    if (player) player->Drain();
  }
  for (size_t index = 0; index < players.size(); ++index) {
    if (players[index]) finish(index);
  }
  return sides;
}

}  // namespace wsfuzz
