#include "fuzz/harness/library/refusal.h"

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"

namespace wsfuzz::library {
namespace {

struct Cause {
  Clause clause;
  std::string_view passes;  // How the frame was changed when it passed.
};
using MaybeCause = std::optional<Cause>;

// A library may set limits of its own (10.4), so this breaks no MUST.
constexpr Clause kOwnLimit = kClause<Id::kX04, "wrongly refused">;

// Each step that leaves the frame refused keeps its change, which is then ruled
// out as the cause.
class RefusalSearch {
 public:
  RefusalSearch(const Executor& executor, FrameList list)
      : executor_(executor),
        list_(std::move(list)),
        opcode_(list_.last().header.opcode) {}

  bool Passes() const { return Passes(list_); }

  MaybeCause OfClose() {
    if (list_.MakeAscii() && Passes()) {
      return Cause{kClause<Id::kM08, "wrongly refused in a close reason">,
                   "with a reason in ASCII"};
    }
    if (list_.last().payload.size() < 2) return std::nullopt;
    list_.last().SetCloseCode(kNormalClosure);
    if (!Passes()) return std::nullopt;
    return Cause{kClause<Id::kM07, "wrongly refused">, "with the code 1000"};
  }

  MaybeCause OfFrame() {
    if (MaybeCause cause = InItsBytes()) return cause;
    if (list_.cuts) {
      return Cause{kClause<Id::kC07, "depends on the cuts">,
                   "in a read of its own"};
    }
    FrameList alone = Alone();
    if (list_.frames.size() > 1 && Passes(alone)) {
      if (opcode_ != Opcode::kContinuation) return InItsPlace();
      alone = Joined();
      if (Passes(alone)) return InItsPlace();
    }
    list_ = alone;
    if (MaybeCause cause = InItsSize()) return cause;
    return InItsKind();
  }

 private:
  bool Passes(const FrameList& list) const {
    return Passes(Trial(executor_, list));
  }

  // A limit on a message's size binds however the message is cut.
  bool PassesInSmallerReads() const {
    constexpr size_t kPieces = 64;
    Script script = list_.ToScript();
    if (!script.calls.empty()) return false;
    script.reads.clear();
    const size_t size = script.wire.size();
    AddReads({size / kPieces + 1, kPieces}, size, script.reads);
    const Trial trial(executor_, FitToLibrary(executor_.profile(), script));
    return Passes(trial) && !trial.run->trace.inconclusive;
  }

  bool Passes(const Trial& trial) const {
    return !trial.Divergence() &&
           (opcode_ == Opcode::kClose || !trial.HasEnded());
  }

  MaybeCause InItsBytes() {
    if (list_.settings.role == Role::kServer) {
      for (ListedFrame& frame : list_.frames) {
        frame.header.key = OtherKey(frame.header.key.value_or(Key{}));
      }
      if (Passes()) {
        return Cause{kClause<Id::kM01, "key refused">, "with another key"};
      }
    }
    if (!list_.MakeAscii() || !Passes()) return std::nullopt;
    if (opcode_ == Opcode::kPong) return OfControl();
    return Cause{kClause<Id::kM08, "wrongly refused">,
                 "with a payload in ASCII"};
  }

  // The frame with no other before it. A fragment becomes a message's first.
  FrameList Alone() const {
    FrameList alone = list_;
    alone.frames = {list_.last()};
    if (opcode_ != Opcode::kContinuation) return alone;
    alone.last().header.opcode =
        list_.frames[list_.MessageStart()].header.opcode;
    alone.MakeAscii();
    return alone;
  }

  // The same, with the payloads of the earlier fragments too.
  FrameList Joined() const {
    FrameList alone = Alone();
    ListedFrame& joined = alone.last();
    joined.payload.clear();
    for (const ListedFrame& frame :
         std::span(list_.frames).subspan(list_.MessageStart())) {
      if (!IsControl(frame.header.opcode)) {
        Append(joined.payload, frame.payload);
      }
    }
    joined.Resize(joined.payload.size());
    return alone;
  }

  // It may limit how many frames it takes in a row.
  bool IsOverNumberOfFrames() const {
    constexpr size_t kMany = 100;
    constexpr ptrdiff_t kFew = 8;
    if (list_.frames.size() < kMany) return false;
    FrameList few = list_;
    few.MakeAscii();
    const auto kept = few.frames.end() - kFew;
    const auto data = std::find_if(
        std::reverse_iterator(kept), few.frames.rend(),
        [](const ListedFrame& of) { return !IsControl(of.header.opcode); });
    auto first = kept;
    if (data != few.frames.rend() && !data->header.fin) {
      *--first = ListedFrame(*data);
      first->header.opcode = Opcode::kBinary;
    }
    few.frames.erase(few.frames.begin(), first);
    return Passes(few);
  }

  MaybeCause InItsPlace() {
    if (IsOverNumberOfFrames()) return Cause{kOwnLimit, "after fewer frames"};
    if (IsControl(opcode_)) {
      if (list_.MessageStart() + 1 == list_.frames.size()) return OfControl();
      return Cause{kClause<Id::kF04, "control frame refused inside a message">,
                   "outside a message"};
    }
    if (list_.DropControlsInMessages() && Passes()) {
      return Cause{kClause<Id::kC01, "message disturbed">,
                   "without the control frames"};
    }
    if (opcode_ == Opcode::kContinuation) {
      return Cause{kClause<Id::kF03, "continuation refused">,
                   "joined to the fragments before it"};
    }
    const bool follows_fragments =
        std::any_of(list_.frames.begin(), list_.frames.end() - 1,
                    [](const ListedFrame& of) { return !of.header.fin; });
    if (!follows_fragments) return std::nullopt;
    return Cause{kClause<Id::kF04, "message refused after a fragmented one">,
                 "as the first message"};
  }

  MaybeCause InItsSize() {
    const size_t size = list_.last().payload.size();
    list_.MakeAscii();
    if (size > kLongestControlPayload && PassesInSmallerReads()) {
      return Cause{kClause<Id::kC07, "depends on the cuts">,
                   "in smaller reads"};
    }
    list_.last().Resize(1);
    if (size == 1 || opcode_ == Opcode::kPong || !Passes()) {
      return std::nullopt;
    }
    constexpr std::string_view kPasses = "with a payload of one byte";
    if (IsControl(opcode_)) {
      if (size == 0) return OfControl();
      return Cause{kClause<Id::kC02, "wrongly refused">, kPasses};
    }
    if (size == 0) {
      return Cause{kClause<Id::kF01, "refused for its size">, kPasses};
    }
    // A limit refuses all that is larger too, in whatever form of length.
    list_.last().Resize(size + (size_t{1} << 16));
    return Cause{
        Passes() ? kClause<Id::kF01, "refused for its size"> : kOwnLimit,
        kPasses};
  }

  MaybeCause InItsKind() {
    if (IsControl(opcode_)) return OfControl();
    Header& header = list_.last().header;
    if (!std::exchange(header.fin, true) && Passes()) {
      return Cause{kClause<Id::kF02, "fragment refused">, "as a whole message"};
    }
    // An endpoint need not understand both types (7.4.1).
    header.opcode =
        header.opcode == Opcode::kText ? Opcode::kBinary : Opcode::kText;
    if (!Passes()) return std::nullopt;
    return Cause{kClause<Id::kF06, "type refused">, "as the other type"};
  }

  MaybeCause OfControl() const {
    if (opcode_ == Opcode::kClose) return std::nullopt;
    return Cause{opcode_ == Opcode::kPing ? kClause<Id::kC04, "Ping refused">
                                          : kClause<Id::kC06, "had an effect">};
  }

  const Executor& executor_;
  FrameList list_;
  const Opcode opcode_;
};

}  // namespace

void NameCauseOfRefusal(const Executor& executor, FrameList list,
                        Finding& refusal) {
  const bool has_other_limit = list.LiftLimit(executor.profile());
  RefusalSearch search(executor, std::move(list));
  const MaybeCause cause = has_other_limit && search.Passes()
                               ? Cause{kOwnLimit, "under another limit"}
                           : refusal.id == Id::kS05 ? search.OfClose()
                                                    : search.OfFrame();
  if (!cause) return;
  refusal.Rename(cause->clause, executor.profile(), {});
  if (!cause->passes.empty()) {
    refusal.expected += Cat(", which passes ", cause->passes);
  }
}

}  // namespace wsfuzz::library
