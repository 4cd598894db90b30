// When a library fails the connection, and with which code.

#include <algorithm>
#include <functional>

#include "fuzz/base/strings.h"
#include "fuzz/monitors/library/demands.h"
#include "fuzz/monitors/reference_parse.h"

namespace wsfuzz::library {
namespace {

// Of the rules that a frame breaks, the first at the level that binds.
const Breach& MainBreach(const Case& now, const PlacedFrame& frame) {
  const auto is_main = [&](const Breach& breach) {
    if (frame.IsMalformed()) {
      return PropertyOf(breach.rule).rule->code == kProtocolError &&
             BindsReceiver(breach.rule) != frame.BindsOnlySender();
    }
    return (breach.rule == Id::kM08) ==
           (frame.Breaks(Id::kM08) && now.Has(Capability::kValidatesUtf8));
  };
  const auto main =
      std::find_if(frame.breaches.begin(), frame.breaches.end(), is_main);
  return main == frame.breaches.end() ? frame.breaches[0] : *main;
}

Finding ReportBreach(const Case& now, const PlacedFrame& frame, Symptom symptom,
                     std::string_view observed) {
  const Breach& breach = MainBreach(now, frame);
  const std::string_view text =
      symptom == Symptom::kAccepted ? kWronglyAccepted : kWrongCode;
  Finding finding =
      now.Report(*FindClause(breach.rule, text), symptom,
                 Cat("a failure with ", PropertyOf(breach.rule).rule->code,
                     ", as ", breach.reason),
                 observed);
  finding.clause += PlaceOfFault(breach.rule, frame.header.opcode);
  finding.at = {std::min(frame.start + breach.at, now.turn.end.offset)};
  finding.frame_start = frame.start;
  return finding;
}

// It tells of `close` as of a sound closing handshake.
bool TakesAsValid(const Case& now, const PlacedFrame& close) {
  const Record* report = now.turn.Find(Event::kClose);
  const PlacedFrame* reply = now.turn.SentClose();
  return report && !now.turn.Find(Event::kFail) &&
         !IsFailureCode(report->code) &&
         !(reply && IsFailureCode(reply->close_code())) &&
         (report->code == close.close_code() || close.payload.size() == 1);
}

std::string DescribeReceived(const PlacedFrame& frame) {
  return Cat("the valid frame `", DescribeFrame(frame.header, frame.payload),
             "`");
}

// The first release named a refusal after the library's close code.
std::string SignatureByCode(const Case& now, const PlacedFrame* frame) {
  const PlacedFrame* close = now.turn.SentClose();
  const uint16_t code = close ? close->close_code() : kNoStatus;
  if (frame && frame->is_close() && close) {
    return code == kInvalidData ? "M-08 wrongly refused in a close reason"
                                : "S-05 valid Close refused";
  }
  if (code == kInvalidData) return "M-08 wrongly refused";
  if (code == kMessageTooBig) return "X-04 wrongly refused";
  if (frame && frame->header.opcode == Opcode::kPong &&
      now.turn.arrived.empty()) {
    return "C-06 had an effect";
  }
  return now.role() == Role::kServer ? "M-01 masked frame refused"
                                     : "M-04 valid stream failed";
}

}  // namespace

Finding Accepted(const Case& now, const PlacedFrame& frame,
                 std::string_view observed) {
  if (observed.empty() && now.turn.records.empty()) {
    observed = "no failure by the end of the frame";
  }
  Finding finding = ReportBreach(now, frame, Symptom::kAccepted, observed);
  if (finding.id == Id::kX04 && frame.header.length <= frame.limit) {
    finding.Rename(kClause<Id::kX04, "limit binds each frame alone">,
                   now.profile);
    finding.expected += " (or declare LIMIT_PER_FRAME)";
  }
  return finding;
}

Finding Refused(const Case& now, const Clause& clause) {
  const std::span<const PlacedFrame> frames = now.Examined();
  const PlacedFrame* frame = frames.empty() ? nullptr : &frames.back();
  Finding finding = now.Report(
      clause, Symptom::kRefused,
      frame ? Cat("no failure over ", DescribeReceived(*frame)) : "no failure");
  if (frame) finding.frame_start = frame->start;
  finding.AddAlias(Alias::Kind::kFormer, SignatureByCode(now, frame));
  return finding;
}

void BlameLimit(const Case& now, Finding& finding) {
  if (!now.ends || finding.symptom == Symptom::kAccepted) return;
  for (const PlacedFrame& frame : now.Examined()) {
    // Any other finding comes only after all messages were delivered.
    const bool was_delivered = frame.ends_message() && !finding.diverges() &&
                               finding.symptom != Symptom::kWrongCode;
    if (was_delivered || !frame.MustPass(now.counting) ||
        frame.MustPass(kAnyCounting)) {
      continue;
    }
    if (finding.symptom != Symptom::kRefused) {
      finding.AddAlias(Alias::Kind::kFormer, finding.Signature());
    }
    const bool is_control =
        IsControl(frame.header.opcode) && !now.counting.binds_control;
    finding.Rename(is_control ? kClause<Id::kX04, "limit binds control frames">
                              : kClause<Id::kX04, "limit itself refused">,
                   now.profile, {});
    finding.symptom = Symptom::kRefused;
    finding.frame_start = frame.start;
    finding.expected =
        Cat("no failure over ", DescribeReceived(frame), " under a limit of ",
            frame.limit, " (or declare ",
            is_control ? "LIMIT_BINDS_CONTROL)" : "LIMIT_EXCLUSIVE)");
    return;
  }
}

MaybeFinding RefusesInvalid(const Case& now) {
  const PlacedFrame* stop = now.after.stop;
  if (!stop || now.after.stop_may_pass ||
      (!now.is_strict && stop->BindsOnlySender())) {
    return std::nullopt;
  }
  const std::span<const PlacedFrame> rest =
      now.turn.arrived.subspan(now.passed.size());
  const auto close = std::find_if(rest.begin(), rest.end(),
                                  std::mem_fn(&PlacedFrame::is_close));
  const bool takes_close = close != rest.end() && TakesAsValid(now, *close);
  const bool has_valid_close =
      std::any_of(rest.begin(), rest.end(), [&](const PlacedFrame& frame) {
        return frame.is_close() && now.MayPass(frame);
      });
  // After its own Close, it may throw away all but a valid Close.
  const bool accepts = now.after.is_closing
                           ? stop->is_close() && takes_close && !has_valid_close
                           : !now.ends || takes_close;
  if (!accepts) return std::nullopt;
  return Accepted(now, *stop);
}

MaybeFinding EndsWithCause(const Case& now) {
  const Turn& turn = now.turn;
  if (!now.ends || now.after.is_closing || turn.ends_transport ||
      now.after.stop || now.HasRefusableFrame()) {
    return std::nullopt;
  }
  const bool is_over_call = turn.Find(Event::kRefused) || !now.after.sender;
  const bool is_over_close =
      turn.begun && turn.begun->is_close() && turn.SentClose();
  if (!is_over_call && !is_over_close) {
    return Refused(now, kClause<Id::kM04, "valid input refused">);
  }
  if (!now.is_strict) return std::nullopt;
  Finding finding =
      Refused(now, is_over_call ? kClause<Id::kX06, "failed over a call">
                                : kClause<Id::kS05, "valid Close refused">);
  if (is_over_call) finding.symptom = Symptom::kDiverged;
  return finding;
}

MaybeFinding MakesProgress(const Case& now) {
  if (!now.turn.has_stalled) return std::nullopt;
  return now.Report(kClause<Id::kX08, "no progress">, Symptom::kDiverged,
                    "each call to make progress",
                    "a call that took nothing and gave nothing");
}

MaybeFinding FailsWithFittingCode(const Case& now) {
  const PlacedFrame* close = now.turn.SentClose();
  if (!close || !now.is_strict || now.after.is_closing || !now.turn.is_read ||
      now.after.has_peers_close()) {
    return std::nullopt;
  }
  const PlacedFrame* blamed = nullptr;
  for (const PlacedFrame& frame : now.Examined()) {
    if (frame.MustPass(now.counting)) continue;
    if (frame.Fits(close->close_code())) return std::nullopt;
    if (!blamed || !frame.breaches.empty()) blamed = &frame;
  }
  if (!blamed) return std::nullopt;
  const std::string observed = Cat("a Close of ", close->close_code());
  if (!blamed->breaches.empty()) {
    return ReportBreach(now, *blamed, Symptom::kWrongCode, observed);
  }
  // The fault is in an earlier fragment, or is one only by the profile.
  const bool is_of_text = blamed->follows_bad_text;
  const Id rule = is_of_text                           ? Id::kM08
                  : blamed->ReachesLimit(now.counting) ? Id::kX04
                                                       : Id::kM07;
  Finding finding =
      now.Report(*FindClause(rule, kWrongCode), Symptom::kWrongCode,
                 Cat("a failure with ", PropertyOf(rule).rule->code), observed);
  finding.clause += PlaceOfFault(rule, Opcode::kText);
  finding.frame_start = blamed->start;
  return finding;
}

}  // namespace wsfuzz::library
