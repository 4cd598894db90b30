#include "fuzz/monitors/library/placed_frame.h"

#include <algorithm>

#include "fuzz/monitors/library/clause.h"
#include "fuzz/monitors/reference_parse.h"
#include "fuzz/protocol/unicode.h"

namespace wsfuzz::library {
namespace {

constexpr uint16_t kUnacceptableType = 1003;
constexpr uint16_t kPolicyViolation = 1008;  // The RFC's generic code.

bool IsOfForm(const Breach& breach) {
  return PropertyOf(breach.rule).rule->code == kProtocolError;
}

// Follows the message in progress from frame to frame.
class FrameJudge {
 public:
  explicit FrameJudge(Role receiver) : receiver_(receiver) {}

  void Judge(PlacedFrame& frame) {
    const Opcode opcode = frame.header.opcode;
    frame.inside = type_;
    frame.earlier_data = data_;
    frame.follows_bad_text = is_bad_;
    frame.follows_control = has_control_;
    JudgeItsHeader(frame);
    if (frame.is_close()) JudgeCloseBody(frame);
    if (IsControl(opcode) || !IsDefined(opcode)) {
      has_control_ = type_.has_value();
      return;
    }
    if (StartsMessage(opcode)) Begin(opcode);
    if (type_ == Opcode::kText) JudgeText(frame, frame.payload, text_, is_bad_);
    data_ = frame.message();
    if (frame.header.fin) Begin(std::nullopt);
  }

 private:
  void Begin(std::optional<Opcode> type) {
    *this = FrameJudge(receiver_);
    type_ = type;
  }

  void JudgeItsHeader(PlacedFrame& frame) const {
    HeaderContext context{receiver_, frame.limit};
    if (type_) context.message_size = data_.size();
    for (size_t i = 0;; ++i) {
      const std::optional<Breach> breach =
          JudgeHeader(frame.header, context, i);
      if (!breach) return;
      if (breach->rule != Id::kC02 ||
          frame.header.length > kLongestControlPayload) {
        frame.breaches.push_back(*breach);
      }
    }
  }

  static void JudgeCloseBody(PlacedFrame& frame) {
    if (frame.payload.size() < 2) return;
    const uint16_t code = frame.close_code();
    if (!IsValidCloseCode(code) && !IsDisputedCloseCode(code)) {
      frame.breaches.push_back({frame.header.size() + 2, Id::kM07,
                                "the close code may not be used"});
    }
    Utf8Reader reason;
    bool is_bad = false;
    JudgeText(frame, frame.payload.subspan(2), reason, is_bad);
  }

  // `piece` is the end of the frame's payload.
  static void JudgeText(PlacedFrame& frame, ByteView piece, Utf8Reader& text,
                        bool& is_bad) {
    const size_t end = frame.header.size() + frame.payload.size();
    if (is_bad) {
      return frame.breaches.push_back(
          {1, Id::kM08, "an earlier fragment is not UTF-8"});
    }
    const size_t rest = piece.size() - text.Read(piece);
    is_bad = rest > 0;
    if (is_bad) {
      frame.breaches.push_back(
          {end - rest + 1, Id::kM08, "no UTF-8 continues with this byte"});
    } else if (frame.header.fin && frame.whole() && text.inside_character()) {
      frame.breaches.push_back(
          {end, Id::kM08, "the text ends inside a character"});
    }
  }

  Role receiver_;
  std::optional<Opcode> type_;
  ByteView data_;
  Utf8Reader text_;
  bool is_bad_ = false;
  bool has_control_ = false;
};

}  // namespace

bool IsFailureCode(uint16_t code) {
  return code == kProtocolError || code == kUnacceptableType ||
         (code >= kAbnormalClosure && code <= kMessageTooBig);
}

bool BindsReceiver(Id rule) {
  return FindClause(rule, kWronglyAccepted)->grade == Grade::kMust;
}

ByteView PlacedFrame::message() const {
  if (StartsMessage(header.opcode) || earlier_data.empty()) return payload;
  // A malformed continuation of a compressed message lies in another pool.
  if (earlier_data.data() + earlier_data.size() != payload.data()) {
    return earlier_data;
  }
  return {earlier_data.data(), earlier_data.size() + payload.size()};
}

uint16_t PlacedFrame::close_code() const {
  return payload.size() < 2 ? kNoStatus : ReadCloseBody(payload).code;
}

bool PlacedFrame::Breaks(Id rule) const {
  return std::any_of(breaches.begin(), breaches.end(),
                     [&](const Breach& breach) { return breach.rule == rule; });
}

bool PlacedFrame::IsMalformed() const {
  return std::any_of(breaches.begin(), breaches.end(), IsOfForm);
}

bool PlacedFrame::BindsOnlySender() const {
  return IsMalformed() &&
         std::none_of(breaches.begin(), breaches.end(), [](const Breach& of) {
           return IsOfForm(of) && BindsReceiver(of.rule);
         });
}

bool PlacedFrame::ReachesLimit(LimitCounting counting) const {
  const bool counts = !IsControl(header.opcode) || counting.binds_control;
  const uint64_t size =
      SaturatingAdd(earlier_data.size(), counts ? header.length : 0);
  return counting.exclusive ? size >= limit : size > limit;
}

bool PlacedFrame::MustPass(LimitCounting counting) const {
  return whole() && breaches.empty() && !follows_bad_text &&
         (!compressed || compressed->is_sound) && !ReachesLimit(counting) &&
         !(is_close() && IsDisputedCloseCode(close_code()));
}

bool PlacedFrame::MayPass(LimitCounting counting, bool validates_utf8) const {
  if (IsMalformed()) return false;
  if (!header.fin) return true;
  if (validates_utf8 && Breaks(Id::kM08)) return false;
  return !Breaks(Id::kX04) || (counting.per_frame && header.length <= limit);
}

bool PlacedFrame::Fits(uint16_t code) const {
  if (!whole() || (is_close() && code == close_code() && IsFailureCode(code))) {
    return true;
  }
  const bool is_short = header.form == LengthForm::k7Bit;
  switch (code) {
    case kNoStatus:
    case kPolicyViolation:
      return true;
    case kProtocolError:
      return IsMalformed() || is_close();
    case kUnacceptableType:
      return Breaks(Id::kF08);
    case kInvalidData:
      return Breaks(Id::kM08) || follows_bad_text ||
             (Breaks(Id::kX03) && is_short);
    case kMessageTooBig:
      return ReachesLimit(kAnyCounting) ||
             (IsControl(header.opcode) && !is_short);
    default:
      return false;
  }
}

PlacedFrames::PlacedFrames(ByteView wire, Role receiver, uint64_t limit,
                           const std::optional<deflate::Window>& window)
    : inflater_(window.value_or(deflate::Window{})) {
  if (wire.empty()) return;
  // The frames point into the two pools, which must therefore never move.
  data_.reserve(wire.size());
  control_data_.reserve(wire.size());
  frames_.reserve(8);
  std::vector<size_t> firsts;
  for (size_t start = 0; start < wire.size(); start = frames_.back().end) {
    ByteCursor rest(wire.subspan(start));
    auto [header, masked, is_whole] = TakeFrame(rest);
    if (window && StartsMessage(header.opcode) && (header.rsv & kRsv1) != 0) {
      header.rsv ^= kRsv1;
      firsts.push_back(frames_.size());
    }
    Bytes& pool = IsControl(header.opcode) ? control_data_ : data_;
    AppendMasked(pool, masked, header.key);
    frames_.push_back({header, start, FrameEnd(wire, start, header),
                       ByteView(pool).last(masked.size()), limit});
  }
  Judge(receiver);
  if (firsts.empty()) return;
  Inflate(firsts);
  Judge(receiver);
}

void PlacedFrames::Judge(Role receiver) {
  FrameJudge judge(receiver);
  bool is_sound = true;
  for (PlacedFrame& frame : frames_) {
    frame.breaches.clear();
    if (is_sound) {
      judge.Judge(frame);
      is_sound = !frame.IsMalformed();
    } else if (frame.is_close()) {
      FrameJudge(receiver).Judge(frame);
    }
  }
}

}  // namespace wsfuzz::library
