#include "fuzz/monitors/library/reduction.h"

#include <algorithm>
#include <list>
#include <utility>

#include "fuzz/monitors/library/monitors.h"
#include "fuzz/monitors/library/turn.h"

namespace wsfuzz::library {
namespace {

struct WrittenFrame {
  Header header;
  Bytes payload;   // Unmasked, and kept only for a control frame.
  ByteView bytes;  // All of it, as written.
};
using WrittenFrames = std::list<WrittenFrame>;

// Moves those of `from`, up to `end`, that are `wanted` to the end of `to`.
template <typename Wanted>
void MoveFrames(WrittenFrames& from, WrittenFrames::iterator end,
                WrittenFrames& to, Wanted wanted) {
  for (auto next = from.begin(); next != end;) {
    const auto frame = next++;
    if (wanted(*frame)) to.splice(to.end(), from, frame);
  }
}

// Takes the frames that carry out `call`: a control frame, or the data frames
// up to a message's end.
WrittenFrames Claim(const SendCall& call, WrittenFrames& frames) {
  WrittenFrames own;
  const bool is_control = IsControl(call.opcode);
  const auto last = std::find_if(
      frames.begin(), frames.end(), [&](const WrittenFrame& frame) {
        return is_control ? frame.header.opcode == call.opcode &&
                                frame.payload == call.data
                          : call.fin && frame.header.fin &&
                                !IsControl(frame.header.opcode);
      });
  if (last == frames.end()) return own;
  MoveFrames(frames, last, own, [&](const WrittenFrame& frame) {
    return !is_control && !IsControl(frame.header.opcode);
  });
  own.splice(own.end(), frames, last);
  return own;
}

// The turns from one that leaves work undone to the one that finishes it.
struct Stretch {
  void Add(const Turn& turn, const Trace& trace) {
    ++turns;
    last = turn;
    has_stalled |= turn.has_stalled;
    has_allocated |= turn.has_allocated;
    ends_transport |= turn.ends_transport;
    const bool is_refused = turn.Find(Event::kRefused) != nullptr;
    has_refusal |= is_refused;
    if (turn.call && !is_refused) taken.emplace_back(turn.call, turn.end);
    for (const Record& record : turn.records) {
      if (record.event == Event::kSent) {
        Append(written, trace.DataOf(record));
      } else if (record.event != Event::kRefused) {
        reports.push_back(&record);
      }
      tells_end |=
          record.event == Event::kFail || record.event == Event::kClose ||
          (record.event == Event::kState && record.state == State::kClosed);
    }
  }

  // Cuts what was written at its first Close.
  void Parse() {
    for (ByteCursor rest(written); !rest.empty();) {
      const ByteView start = ByteCursor(rest).Rest();
      const auto [header, masked, is_whole] = TakeFrame(rest);
      if (!is_whole) {
        // A library that gives up may drop the transport inside a frame.
        if (!tells_end) leftover = start;
        break;
      }
      WrittenFrames& frames =
          header.opcode == Opcode::kClose || !from_close.empty() ? from_close
                                                                 : before_close;
      frames.push_back(
          {header, {}, start.first(header.size() + masked.size())});
      if (IsControl(header.opcode)) {
        AppendMasked(frames.back().payload, masked, header.key);
      }
    }
  }

  // Whether the order of its calls and reads would decide what is lawful.
  bool IsInDoubt(bool ends) const {
    for (const auto& [call, at] : taken) {
      const bool continues = call->opcode == Opcode::kContinuation;
      if (continues && call->fin) return true;
      if (ends && (continues || !call->fin)) return true;
      if (call->opcode != Opcode::kClose) continue;
      const Bytes body = call->Payload();
      const bool is_sent = !from_close.empty() &&
                           (body.empty() || body == from_close.front().payload);
      if (at != taken.back().second || (ends && !is_sent)) return true;
    }
    return has_refusal && (tells_end || !from_close.empty());
  }

  size_t turns = 0;
  Turn last;
  std::vector<std::pair<const SendCall*, Moment>> taken;
  std::vector<const Record*> reports;
  Bytes written;
  bool has_refusal = false;
  bool tells_end = false;
  bool ends_transport = false;
  bool has_stalled = false;
  bool has_allocated = false;

  WrittenFrames before_close;
  WrittenFrames from_close;
  ByteView leftover;
};

class Reduction {
 public:
  explicit Reduction(const Side& played)
      : played_(played),
        run_{.side = {{played.script.settings}}},
        script_(run_.side.script),
        trace_(run_.side.trace) {}

  PlainRun Run() && {
    Stretch stretch;
    bool goes_on = true;
    const Turns turns(played_.script, played_.script.reads, played_.trace);
    turns.ForEach([&](const Turn& turn) {
      if (stretch.turns > 0 && !stretch.last.is_blocked &&
          !turn.is_from_callback) {
        goes_on = goes_on && Finish(stretch);
        stretch = {};
      }
      stretch.Add(turn, played_.trace);
      has_peers_close_ |= std::any_of(
          turn.arrived.begin(), turn.arrived.end(),
          [](const PlacedFrame& frame) { return frame.is_close(); });
    });
    // What never got out cannot be judged.
    if (goes_on && !stretch.last.is_blocked) Finish(stretch);
    const ByteView wire = ByteView(played_.script.wire).first(now_.offset);
    script_.wire.assign(wire.begin(), wire.end());
    return std::move(run_);
  }

 private:
  // Returns whether the run can be judged further.
  bool Finish(Stretch& stretch) {
    if (stretch.turns == 1) {
      Keep(stretch);
      return true;
    }
    if (stretch.ends_transport) return false;
    run_.has_stretch = true;
    stretch.Parse();
    const Moment end = stretch.last.end;
    const bool is_one_call = stretch.taken.size() == 1 &&
                             !stretch.has_refusal && end.offset == now_.offset;
    const bool ends =
        stretch.tells_end || !stretch.from_close.empty() || has_peers_close_;
    const bool is_in_doubt = !is_one_call && stretch.IsInDoubt(ends);
    if (is_one_call) {
      AddCall(*stretch.taken[0].first, stretch.taken[0].second);
    } else if (is_in_doubt) {
      // Past the transport's end, only the frames themselves are judged.
      AddCall(EndOfTransport{}, end);
      trace_.Add({Event::kFail, now_});
      AddCall(EndOfTransport{}, end);
      stretch.reports.clear();
    } else {
      for (const auto& [call, at] : stretch.taken) {
        AddTakenCall(*call, at, ends, stretch);
      }
      AddRead(end);
    }
    for (const Record* report : stretch.reports) Copy(*report);
    Write(stretch.before_close);
    Write(stretch.from_close);
    if (!stretch.leftover.empty()) {
      trace_.Add({Event::kSent, now_}, stretch.leftover);
    }
    if (!is_in_doubt) CopyFlags(stretch);
    return !is_in_doubt;
  }

  void Keep(const Stretch& stretch) {
    const Turn& turn = stretch.last;
    if (turn.is_read) {
      AddRead(turn.end);
    } else if (turn.end.call != 0) {
      AddCall(played_.script.calls[turn.end.call - 1].action, turn.end);
    }
    for (const Record& record : turn.records) Copy(record);
    CopyFlags(stretch);
  }

  void AddTakenCall(const SendCall& call, Moment at, bool ends,
                    Stretch& stretch) {
    WrittenFrames own;
    WrittenFrames& frames = stretch.before_close;
    if (call.opcode != Opcode::kClose) {
      own = Claim(call, frames);
      // What was still queued may be lost to the connection's end.
      if (own.empty() && ends) return;
    } else if (!stretch.from_close.empty()) {
      // Pongs stay with the read whose Pings they answer, unless none is due.
      MoveFrames(frames, frames.end(), own, [&](const WrittenFrame& frame) {
        return has_peers_close_ || frame.header.opcode != Opcode::kPong;
      });
      WrittenFrames& closing = stretch.from_close;
      own.splice(own.end(), closing, closing.begin(),
                 has_peers_close_ ? closing.end() : ++closing.begin());
    }
    AddCall(call, at);
    Write(own);
  }

  void AddCall(Action action, Moment origin) {
    script_.calls.push_back({now_.offset, 0, std::move(action)});
    run_.origins.push_back(origin);
    now_.call = script_.calls.size();
  }

  // With no bytes to read, it is a turn that brings no input.
  void AddRead(Moment end) {
    if (end.offset == now_.offset) return AddCall(Block{}, end);
    script_.reads.push_back({end.offset - now_.offset});
    now_ = {end.offset};
  }

  void Copy(const Record& record) {
    Record copy = record;
    copy.at = now_;
    trace_.Add(copy, played_.trace.DataOf(record));
  }

  void Write(const WrittenFrames& frames) {
    for (const WrittenFrame& frame : frames) {
      trace_.Add({Event::kSent, now_}, frame.bytes);
    }
  }

  void CopyFlags(const Stretch& stretch) {
    if (stretch.has_stalled) trace_.stalled = now_;
    if (stretch.has_allocated) trace_.allocated = now_;
  }

  const Side& played_;
  PlainRun run_;
  Script& script_;
  Trace& trace_;
  Moment now_;  // The end of the plain run's latest turn.
  bool has_peers_close_ = false;
};

}  // namespace

PlainRun Reduce(const Side& played) { return Reduction(played).Run(); }

std::vector<Finding> JudgeReduced(Profile profile, const PlainRun& run,
                                  Verdict& verdict) {
  // Frames that were no neighbours on the wire may be so now.
  if (run.has_stretch) profile.capabilities.Remove(Capability::kChoosesKeys);
  const auto& [script, trace] = run.side;
  std::vector<Finding> findings =
      JudgeConnection(profile, script, script.reads, trace, verdict);
  for (Finding& finding : findings) {
    if (finding.at.call != 0) finding.at = run.origins[finding.at.call - 1];
  }
  return findings;
}

}  // namespace wsfuzz::library
