#include "tools/command/sockets/recorder.h"

#include <algorithm>

#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/library/placed_frame.h"
#include "tools/command/sockets/conversation.h"

namespace wsfuzz::sockets {
namespace {

using library::PlacedFrame;

// A large message takes a slow program seconds to unmask and to validate.
absl::Duration TimeForWork(size_t size, const Waiting& waiting) {
  return 2 * waiting.patience + absl::Microseconds(size);
}

size_t InflatedSizeOf(const library::PlacedFrames& frames) {
  size_t size = 0;
  for (const library::CompressedMessage& message : frames.compressed()) {
    size +=
        static_cast<size_t>(deflate::InflatedSize(message.inflation.blocks));
  }
  return size;
}

Trace StartOfTrace(const Handover& handover) {
  Trace trace;
  trace.compression = handover.compression;
  return trace;
}

class Recorder {
 public:
  Recorder(const Profile& profile, const Script& script, Connection& connection,
           const ProcessWatch& watch, const Waiting& waiting,
           const Handover& handover)
      : profile_(profile),
        script_(script),
        connection_(connection),
        waiting_(waiting),
        joined_(handover.joined),
        is_watched_(!watch.empty()),
        trace_(StartOfTrace(handover)),
        frames_(script.wire, script.settings.role, script.settings.limit,
                WindowOf(Peer(script.settings.role), trace_)),
        size_(script.wire.size() + InflatedSizeOf(frames_)),
        conversation_(connection, watch, TimeForWork(size_, waiting)),
        whole_play_(watch, 15 * TimeForWork(size_, waiting)),
        coming_(frames_.all()) {
    // An echo in fragments of one byte is seven times as long.
    connection.most_received += 8 * size_;
    for (const PlacedFrame& frame : coming_) {
      if (frame.is_close() || !frame.MustPass(library::kAnyCounting)) {
        stop_ = std::min(stop_, frame.end);
      }
    }
  }

  Recording Run() && {
    std::vector<size_t> ends;
    for (const auto& [size, count] : script_.reads) {
      for (size_t i = 0; i < count; ++i) {
        ends.push_back((ends.empty() ? 0 : ends.back()) + size);
      }
    }
    for (size_t i = 0; i < ends.size() && (goes_on() || ends[i] == joined_);
         ++i) {
      MakeRead(ends[i], i + 1 < ends.size() ? ends[i + 1] : kNever);
    }
    const bool was_reset = connection_.was_reset;
    // It may have ended only its own half, and still trip over these.
    if (connection_.has_ended) {
      connection_.Send(ByteView(script_.wire).subspan(offset_));
    }
    return {std::move(trace_), conversation_.lateness(), was_reset};
  }

 private:
  bool goes_on() const {
    return !connection_.is_over() && !trace_.inconclusive;
  }

  void MakeRead(size_t end, size_t next_end) {
    const size_t start = std::exchange(offset_, end);
    const auto give_up = [&](std::string_view why) {
      trace_.inconclusive = {start, Cat(why)};
    };
    if (whole_play_.IsSpent()) return give_up("the program is too slow");
    if (end > joined_ &&
        !conversation_.Write(
            ByteView(script_.wire).subspan(start, end - start))) {
      return give_up("the program did not read on");
    }
    if (next_end != kNever) ForceCut();
    if (MustSettle(next_end)) {
      if (!conversation_.Settle()) {
        return give_up("the program did not come to rest");
      }
      AwaitWhatIsOwed(start, /*is_last=*/next_end == kNever);
      TakeFrames();
      TakePartOfFrame();
    }
    TakeFrames();
    if (connection_.is_flooded()) {
      // Unless the judge finds fault with them, there may just be more to come.
      if (!Complaint()) return give_up("the program sends without end");
      trace_.inconclusive = {end, "the program sends without end"};
    }
  }

  void ForceCut() {
    if (!profile_.Has(Capability::kReadsAsCut)) {
      if (!trace_.unforced_cut) {
        trace_.unforced_cut = {offset_, "its socket cannot be seen from here"};
      }
      return;
    }
    // It need not read on once it may have failed or closed.
    const bool must_read = offset_ < stop_ && !has_sent_close_;
    const bool waits_long = must_read && !trace_.unforced_cut && !is_watched_;
    if (!conversation_.AwaitRead(waits_long ? waiting_.patience
                                            : waiting_.usual) &&
        must_read && !trace_.unforced_cut) {
      trace_.unforced_cut = {offset_, "the program left the bytes unread"};
    }
  }

  // Nothing is owed within a frame, and all reads within it are alike to the
  // judge, unless it is a Close. So those need only be kept apart.
  bool MustSettle(size_t next_end) {
    const size_t before = coming_.size();
    while (!coming_.empty() && coming_[0].end <= offset_) {
      coming_ = coming_.subspan(1);
    }
    return coming_.size() < before || next_end == kNever ||
           coming_[0].is_close() || next_end > coming_[0].end;
  }

  void AwaitWhatIsOwed(size_t start, bool is_last) {
    if (!waiting_.is_replay && waiting_.usual == absl::ZeroDuration()) return;
    const auto is_satisfied = [&] {
      TakeFrames();
      // After its Close, nothing that it sends can mend anything.
      return !has_part_of_frame() && (has_sent_close_ || !Complaint());
    };
    if (!is_satisfied()) {
      const bool is_news = waiting_.is_replay && !waiting_.confirmed.contains(
                                                     Complaint().value_or(""));
      conversation_.Await(is_satisfied,
                          is_news ? waiting_.patience : waiting_.usual);
    } else if (waiting_.is_replay && start < stop_ && stop_ <= offset_ &&
               offset_ < waiting_.last_doubt) {
      // An echo is not owed at a Close or a fault. If it came late, it would
      // seem to answer a later read.
      conversation_.Await(
          [&] {
            TakeFrames();
            return has_sent_close_;
          },
          waiting_.patience);
    }
    // What it must not send comes as late as what it must.
    if (is_last) conversation_.Await([] { return false; }, waiting_.usual / 2);
  }

  // The signature of what the judge would find at this read, were it the last.
  std::optional<std::string> Complaint() {
    if (has_part_of_frame() && !connection_.is_over()) {
      return "X-06 frame sent in part";
    }
    trace_.inconclusive = Caveat{offset_};
    const std::vector<library::Finding> findings =
        FindingsIn(profile_, script_, trace_);
    trace_.inconclusive.reset();
    for (const library::Finding& finding : findings) {
      if (finding.turn.offset == offset_) return finding.Signature();
    }
    return std::nullopt;
  }

  ByteView untaken() const {
    return ByteView(connection_.received).subspan(trace_.sent().size());
  }
  bool has_part_of_frame() const { return !untaken().empty(); }

  void TakeFrames() {
    for (ByteCursor rest(untaken()); !rest.empty();) {
      const auto [header, payload, is_whole] = TakeFrame(rest);
      if (!is_whole) break;
      trace_.Add({Event::kSent, {offset_}},
                 untaken().first(header.size() + payload.size()));
      has_sent_close_ |= header.opcode == Opcode::kClose;
    }
    if (connection_.has_ended && trace_.final_state() != State::kClosed) {
      trace_.Add(
          {.event = Event::kState, .at = {offset_}, .state = State::kClosed});
    }
  }

  void TakePartOfFrame() {
    if (!has_part_of_frame()) return;
    // A transport may be dropped in the middle of a frame. But a wrong mask bit
    // makes a whole frame look unfinished.
    const bool is_wrongly_masked =
        untaken().size() >= 2 && ParseHeader(untaken()).key.has_value() ==
                                     (script_.settings.role == Role::kServer);
    if (connection_.is_over() && !is_wrongly_masked) return;
    trace_.Add({Event::kSent, {offset_}}, untaken());
    if (goes_on() && offset_ < script_.wire.size()) {
      trace_.inconclusive = {offset_, "the program sent part of a frame"};
    }
  }

  const Profile& profile_;
  const Script& script_;
  Connection& connection_;
  const Waiting& waiting_;
  const size_t joined_;
  const bool is_watched_;
  Trace trace_;
  const library::PlacedFrames frames_;
  const size_t size_;  // Of the wire, and of what it inflates to.
  Conversation conversation_;
  Allowance whole_play_;
  std::span<const PlacedFrame> coming_;  // Those that are not yet all sent.
  size_t stop_ = kNever;  // The end of the first at which it may end.
  size_t offset_ = 0;
  bool has_sent_close_ = false;
};

}  // namespace

Recording PlayOnce(const Profile& profile, const Script& script,
                   Connection& connection, const ProcessWatch& watch,
                   const Waiting& waiting, const Handover& handover) {
  return Recorder(profile, script, connection, watch, waiting, handover).Run();
}

std::vector<library::Finding> FindingsIn(const Profile& profile,
                                         const Script& script,
                                         const Trace& trace) {
  Verdict uncounted;
  return library::JudgeConnection(profile, script, script.reads, trace,
                                  uncounted);
}

}  // namespace wsfuzz::sockets
