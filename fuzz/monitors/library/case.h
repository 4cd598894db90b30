// One turn of a library's run, and how the connection stands before and after
// it. Spec/Library/History.lean says the same.

#ifndef WSFUZZ_FUZZ_MONITORS_LIBRARY_CASE_H_
#define WSFUZZ_FUZZ_MONITORS_LIBRARY_CASE_H_

#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <utility>

#include "fuzz/monitors/calls.h"
#include "fuzz/monitors/library/finding.h"
#include "fuzz/monitors/library/turn.h"

namespace wsfuzz::library {

struct Standing {
  // It has shown an end, or the transport has ended.
  bool has_ended = false;
  bool has_failed = false;  // It has reported a failure.
  // The Close or the invalid frame that came while it was live.
  const PlacedFrame* stop = nullptr;
  bool stop_may_pass = false;
  // No MUST says how it reads on: the peer has closed, or has broken a rule
  // that binds only the sender.
  bool is_unbound = false;
  // It has taken a call to close, and may now discard what it reads.
  bool is_closing = false;
  bool has_sent_close = false;
  bool has_read_close = false;  // A turn had a `sure_close`.
  // Unset once it has taken an invalid call.
  std::optional<Sender> sender = Sender();
  State state = State::kOpen;  // As last reported.

  // The connection goes on, and the library has to follow it.
  bool is_live() const { return !has_ended && !stop; }
  bool has_peers_close() const { return stop && stop_may_pass; }
  // No outgoing message is unfinished, so no control frame has to wait.
  bool is_idle() const { return sender && !sender->inside_message(); }
};

struct Case {
  Case(const Profile& stated, RequirementLevel level, const Turns& all,
       const Turn& now, const Standing& so_far);

  bool Has(Capability capability) const { return profile.Has(capability); }
  Role role() const { return run.script().settings.role; }
  ByteView DataOf(const Record& record) const {
    return run.trace().DataOf(record);
  }
  bool MayPass(const PlacedFrame& frame) const {
    return frame.MayPass(counting, Has(Capability::kValidatesUtf8));
  }
  // `passed`, and then `last` if there is one.
  std::span<const PlacedFrame> Examined() const;
  bool HasRefusableFrame() const;

  // Unless told otherwise, what was observed is all that the turn brought.
  Finding Report(const Clause& clause, Symptom symptom,
                 std::string_view expected,
                 std::string_view observed = {}) const;

  const Profile& profile;
  const bool is_strict;
  const Turns& run;
  const Turn& turn;
  const Standing& before;
  Standing after;
  LimitCounting counting;

  const SendCall* taken_call = nullptr;
  std::string_view invalid_call;  // Why the turn's call is invalid, if it is.
  // It says that the connection is over, or sends a Close unasked.
  bool ends = false;

  // The rest is set only if it was live before the turn.
  // The arrived frames before the first that is a Close or must be refused, and
  // those before the first that is a Close or may be refused.
  std::span<const PlacedFrame> passed;
  std::span<const PlacedFrame> sure;
  // The peer's Close, if nothing up to and including it may be refused.
  const PlacedFrame* sure_close = nullptr;
  // The frame after `passed`, whole or begun.
  const PlacedFrame* last = nullptr;
  bool unbinds = false;
};

using MaybeFinding = std::optional<Finding>;

// The Pings and Pongs that a library was given cause to send while it was live.
class Causes {
 public:
  void Note(const Case& now);
  bool Explain(const PlacedFrame& sent) const;
  // It has sent no more Pongs than it had cause to.
  bool CoverAllPongs() const { return pongs_sent_ <= pongs_caused_; }

 private:
  std::set<std::pair<Opcode, std::string_view>> frames_;
  size_t pongs_caused_ = 0;
  size_t pongs_sent_ = 0;
};

// Such as `text "a"`, shown from where it parts from `other`.
std::string Describe(Opcode kind, ByteView payload, ByteView other = {});

}  // namespace wsfuzz::library

#endif  // WSFUZZ_FUZZ_MONITORS_LIBRARY_CASE_H_
