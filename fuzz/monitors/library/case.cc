#include "fuzz/monitors/library/case.h"

#include <algorithm>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/queries.h"
#include "fuzz/monitors/reference_parse.h"

namespace wsfuzz::library {
namespace {

// The frames before the first that is a Close or does not pass.
template <typename Passes>
std::span<const PlacedFrame> Passing(std::span<const PlacedFrame> frames,
                                     Passes passes) {
  return {
      frames.begin(),
      std::find_if(frames.begin(), frames.end(), [&](const PlacedFrame& frame) {
        return frame.is_close() || !passes(frame);
      })};
}

void FollowCall(Case& now) {
  const SendCall* call = now.turn.call;
  if (!call) return;
  if (!now.turn.Find(Event::kRefused)) now.taken_call = call;
  if (now.before.is_closing) return;
  now.after.is_closing = now.taken_call && call->opcode == Opcode::kClose;
  std::optional<Sender> sender = now.before.sender;
  if (sender) now.invalid_call = sender->Take(*call);
  if (now.taken_call) {
    now.after.sender = now.invalid_call.empty() ? sender : std::nullopt;
  }
}

void FollowActs(Case& now) {
  Standing& after = now.after;
  for (const Record& record : now.turn.records) {
    if (record.event == Event::kState) after.state = record.state;
    after.has_failed |= record.event == Event::kFail;
    now.ends |=
        record.event == Event::kFail || record.event == Event::kClose ||
        (record.event == Event::kState && after.state == State::kClosed);
  }
  if (now.turn.SentClose()) {
    after.has_sent_close = true;
    now.ends |= !after.is_closing;
  }
  after.has_ended |= now.ends || now.turn.ends_transport;
}

void FollowFrames(Case& now) {
  const std::span<const PlacedFrame> arrived = now.turn.arrived;
  const auto must_pass = [&](const PlacedFrame& frame) {
    return frame.MustPass(now.counting);
  };
  now.passed = Passing(
      arrived, [&](const PlacedFrame& frame) { return now.MayPass(frame); });
  now.sure = Passing(arrived, must_pass);
  if (now.sure.size() < arrived.size() && must_pass(arrived[now.sure.size()])) {
    now.sure_close = &arrived[now.sure.size()];
    now.after.has_read_close = true;
  }
  now.last = now.turn.begun;
  if (now.passed.size() < arrived.size()) {
    now.after.stop = now.last = &arrived[now.passed.size()];
    now.after.stop_may_pass = now.MayPass(*now.last);
  }
  now.unbinds =
      now.after.has_peers_close() || (now.last && now.last->BindsOnlySender());
  now.after.is_unbound |= now.unbinds;
}

std::string DescribeActs(const Trace& trace, const Turn& turn) {
  constexpr size_t kLongest = 400;
  std::string text;
  for (const Record& record : turn.records) {
    if (text.size() > kLongest) return text + "; ...";
    text += Cat(text.empty() ? "" : "; ", wsfuzz::Describe(trace, record));
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace

Case::Case(const Profile& stated, RequirementLevel level, const Turns& all,
           const Turn& now, const Standing& so_far)
    : profile(stated),
      is_strict(level == RequirementLevel::kStrict),
      run(all),
      turn(now),
      before(so_far),
      after(so_far) {
  FollowCall(*this);
  FollowActs(*this);
  counting =
      is_strict && !after.is_closing ? profile.limit_counting : kAnyCounting;
  if (before.is_live()) FollowFrames(*this);
}

std::span<const PlacedFrame> Case::Examined() const {
  // The frames of a run are neighbours in one array.
  return last ? std::span(last - passed.size(), passed.size() + 1) : passed;
}

bool Case::HasRefusableFrame() const {
  const std::span<const PlacedFrame> frames = Examined();
  return std::any_of(frames.begin(), frames.end(), [&](const PlacedFrame& of) {
    return !of.MustPass(counting);
  });
}

Finding Case::Report(const Clause& clause, Symptom symptom,
                     std::string_view expected,
                     std::string_view observed) const {
  return {{clause.id, turn.end, Cat(clause.text), Cat(expected),
           observed.empty() ? DescribeActs(run.trace(), turn) : Cat(observed),
           LevelOf(clause.grade, profile)},
          symptom,
          turn.end,
          after.is_closing};
}

void Causes::Note(const Case& now) {
  for (const PlacedFrame& frame : now.passed) {
    if (frame.header.opcode == Opcode::kPing) {
      frames_.emplace(Opcode::kPong, AsText(frame.payload));
      ++pongs_caused_;
    }
  }
  const SendCall* call = now.taken_call;
  if (now.before.is_live() && call && IsControl(call->opcode)) {
    frames_.emplace(call->opcode, AsText(call->data));
    pongs_caused_ += call->opcode == Opcode::kPong;
  }
  for (const PlacedFrame& frame : now.turn.sent) {
    pongs_sent_ += frame.header.opcode == Opcode::kPong;
  }
}

bool Causes::Explain(const PlacedFrame& sent) const {
  return frames_.contains({sent.header.opcode, AsText(sent.payload)});
}

std::string Describe(Opcode kind, ByteView payload, ByteView other) {
  if (kind == Opcode::kClose && payload.empty()) return "close with no code";
  if (kind == Opcode::kClose && payload.size() >= 2) {
    const auto [code, reason] = ReadCloseBody(payload);
    return Cat("close ", code, reason.empty() ? "" : Cat(" ", Excerpt(reason)));
  }
  return Cat(Name(kind), " ", monitor::Contrast(payload, other));
}

}  // namespace wsfuzz::library
