#include "fuzz/monitors/library/reference_parse.h"

#include <algorithm>

namespace wsfuzz::library {
namespace {

constexpr uint16_t kUnacceptableType = 1003;
constexpr uint16_t kPolicyViolation = 1008;  // The RFC's generic code.

// Such a fault may stay unnoticed until its message ends.
bool IsOfMessage(const Fault& fault) {
  return fault.code != kProtocolError && fault.header.opcode != Opcode::kClose;
}

// After such a fault, nobody can say what the frames add up to.
bool UpsetsMessages(const Fault& fault) {
  return !IsOfMessage(fault) && fault.rule != Id::kF09;
}

bool IsFailureCode(uint16_t code) {
  return code == kProtocolError || code == kUnacceptableType ||
         (code >= kAbnormalClosure && code <= kMessageTooBig);
}

class RunParser {
 public:
  explicit RunParser(ReferenceParse& parse)
      : parse_(parse), stream_(parse.received) {}

  void Read() {
    FindBounds();
    const Script& script = parse_.script;
    // The ending depends on the calls, and what they owe on the ending.
    parse_.calls = ReadCalls(script, parse_.trace, {});
    parse_.output = ReadOutput(script, parse_.trace, parse_.calls.confused);
    ReadEnding();
    parse_.calls =
        ReadCalls(script, parse_.trace,
                  std::min({parse_.ending.at, parse_.output.garbled,
                            Moment{sound_ + 1}, Moment{CloseEnd()}}));
    ListPendingFaults();
    ListFittingCodes();
    ListReports();
    ListExpectations();
    ListEndExpectations();
  }

 private:
  size_t CloseEnd() const {
    return parse_.last_close ? parse_.last_close->end : kNever;
  }

  CloseBody LastCloseBody() const {
    return ReadCloseBody(stream_.PayloadOf(*parse_.last_close));
  }

  void FindBounds() {
    size_t whole = 0;
    for (const Frame& frame : stream_.frames) {
      if (!frame.whole()) break;
      whole = frame.end;
      if (frame.header.opcode == Opcode::kClose) parse_.last_close = &frame;
    }
    if (!stream_.faults.empty()) sound_ = stream_.faults[0].frame_start;
    // A library may fail an unfinished frame before the byte that breaks a
    // rule.
    is_unfinished_ = !parse_.last_close && whole < parse_.script.wire.size();
    is_disputed_ =
        parse_.last_close && IsDisputedCloseCode(LastCloseBody().code);
    may_end_from_ =
        std::min({sound_ + 1, CloseEnd(), is_unfinished_ ? whole + 1 : kNever,
                  is_disputed_ ? parse_.last_close->start + 1 : kNever});
  }

  void ReadEnding() {
    Ending& ending = parse_.ending;
    const Calls& calls = parse_.calls;
    const Act* unasked = nullptr;
    Moment asked = calls.own_close;
    for (const Act& frame : parse_.output.frames) {
      if (frame.kind != Opcode::kClose || unasked) continue;
      if (frame.at < std::exchange(asked, kNoMoment)) unasked = &frame;
    }
    if (unasked) ending.at = unasked->at;
    for (const Record& record : parse_.trace.records()) {
      if (record.at > Settled(ending.at)) break;
      if (record.event == Event::kFail) {
        if (!ending.failure) ending.failure = &record;
      } else if (record.event == Event::kClose) {
        if (!ending.report) ending.report = &record;
      } else if (record.event != Event::kState ||
                 record.state != State::kClosed) {
        continue;
      }
      ending.at = std::min(ending.at, record.at);
    }
    if (unasked) ending.sent_code = ReadCloseBody(unasked->payload).code;
    ending.is_unjust =
        ending.at <
        std::min({Moment{may_end_from_}, calls.own_close, calls.transport_end});
    ending.is_handshake = ending.report && !ending.failure &&
                          ending.at.offset >= CloseEnd() && TakesLastClose();
  }

  // Some libraries tell of a failure as of a Close, with a code of their own.
  bool TakesLastClose() const {
    const Record& report = *parse_.ending.report;
    const uint16_t sent = parse_.ending.sent_code.value_or(kNoStatus);
    const CloseBody body = LastCloseBody();
    if (!IsFailureCode(report.code) && !IsFailureCode(sent)) {
      return report.code == body.code || parse_.last_close->payload_size == 1;
    }
    const bool could_be_over_reason =
        sent == kProtocolError || sent == kInvalidData || sent != body.code;
    return !could_be_over_reason && report.code == body.code &&
           !body.reason.empty() &&
           Equal(parse_.trace.DataOf(report), body.reason);
  }

  // The end of the read or call that `moment` belongs to.
  Moment Settled(Moment moment) const {
    return moment.call != 0 ? moment
                            : Moment{parse_.ReadAround(moment.offset).second};
  }

  void ListPendingFaults() {
    const auto upset = std::find_if(stream_.faults.begin(),
                                    stream_.faults.end(), UpsetsMessages);
    const size_t upset_at =
        upset == stream_.faults.end() ? kNever : upset->frame_start;
    size_t framed_until = kNever;
    for (const Fault& fault : stream_.faults) {
      if (fault.frame_start > framed_until) break;
      // A library that misses this may take 126 for the length itself.
      if (fault.rule == Id::kC02) framed_until = fault.frame_start;
      const bool is_clear =
          IsOfMessage(fault)
              ? fault.latest <= upset_at
              : fault.frame_start <= upset_at ||
                    IsRuleWith(fault.rule, ReceivingRule::kStandsAlone);
      PendingFault& pending =
          parse_.pending_faults.emplace_back(PendingFault{fault});
      if (!is_clear) continue;
      if (!parse_.suspect) parse_.suspect = &fault;
      if (fault.latest == kNever) continue;
      // After its own Close, a library may throw away what it reads.
      const Moment deadline = Settled({fault.latest});
      if (deadline < std::min(parse_.calls.own_close, parse_.output.garbled)) {
        pending.deadline = deadline;
      }
    }
    if (!parse_.suspect && !stream_.faults.empty()) {
      parse_.suspect = stream_.faults.data();
    }
  }

  void ListFittingCodes() {
    // Any code fits if the Close may be a reply, or be about an unfinished
    // frame.
    if (is_unfinished_ ||
        (parse_.last_close && parse_.last_close->start > sound_)) {
      return;
    }
    std::vector<uint16_t>& codes = parse_.fitting_codes;
    codes = {kNoStatus, kPolicyViolation};
    if (is_disputed_) codes.push_back(kProtocolError);
    for (const Fault& fault : stream_.faults) {
      codes.insert(codes.end(), {fault.code, fault.other_code});
      if (fault.rule == Id::kF08) codes.push_back(kUnacceptableType);
      if (fault.rule == Id::kC02 ||
          fault.header.length > parse_.script.settings.limit) {
        codes.push_back(kMessageTooBig);
      }
      if (fault.rule == Id::kX03) codes.push_back(kInvalidData);
    }
  }

  void ListReports() {
    for (const Record& record : parse_.trace.records()) {
      const auto add = [&](std::vector<Act>& acts, Opcode kind) {
        acts.push_back({kind, parse_.trace.DataOf(record), record.at});
      };
      if (record.event == Event::kText) add(parse_.delivered, Opcode::kText);
      if (record.event == Event::kBinary) {
        add(parse_.delivered, Opcode::kBinary);
      }
      if (record.event == Event::kPing) {
        add(parse_.reported_pings, Opcode::kPing);
      }
      if (record.event == Event::kPong) {
        add(parse_.reported_pongs, Opcode::kPong);
      }
    }
  }

  // Whether the library still has to act on a frame that ends at `offset`.
  bool IsOwed(size_t offset) const {
    const Ending& ending = parse_.ending;
    return offset <= sound_ && Moment{offset} < parse_.calls.own_close &&
           Moment{offset} < parse_.output.garbled &&
           !(ending.is_unjust &&
             offset >= parse_.ReadAround(ending.at.offset).first);
  }

  void ListExpectations() {
    for (const Message& message : stream_.messages) {
      if (message.end > sound_) break;
      parse_.messages.push_back(
          {{message.type, stream_.DataOf(message), {message.end}},
           IsOwed(message.end)});
    }
    // Control frames may get through while a message's fault is unnoticed.
    size_t horizon = kNever - 1;
    for (const Fault& fault : stream_.faults) {
      horizon = std::min(horizon,
                         IsOfMessage(fault) ? fault.latest : fault.frame_start);
    }
    for (const Frame& frame : stream_.frames) {
      if (frame.end > horizon) break;
      const Act act{frame.header.opcode, stream_.PayloadOf(frame), {frame.end}};
      const auto owed_if = [&](Capability reports) {
        return Expectation{act,
                           IsOwed(frame.end) && parse_.profile.Has(reports)};
      };
      if (act.kind == Opcode::kPing) {
        parse_.pings.push_back(owed_if(Capability::kReportsPings));
      } else if (act.kind == Opcode::kPong) {
        parse_.pongs.push_back(owed_if(Capability::kReportsPongs));
      }
    }
  }

  void ListEndExpectations() {
    const Calls& calls = parse_.calls;
    const Ending& ending = parse_.ending;
    if (!stream_.faults.empty() || ending.is_unjust) return;
    const bool can_reply =
        !calls.mid_message && parse_.output.garbled == kNoMoment;
    // Only the latest Ping counts, and its Pong may be lost to any ending.
    if (!parse_.pings.empty() &&
        parse_.profile.Has(Capability::kAnswersPings)) {
      const Expectation& ping = parse_.pings.back();
      parse_.pong_reply = {{Opcode::kPong, ping.payload, ping.at},
                           can_reply && !parse_.last_close &&
                               ending.at == kNoMoment && !calls.close &&
                               calls.transport_end == kNoMoment};
    }
    if (parse_.last_close) {
      const Act close{
          Opcode::kClose, stream_.PayloadOf(*parse_.last_close), {CloseEnd()}};
      const bool is_closing = calls.own_close < close.at;
      const bool may_skip = is_disputed_ ||
                            !parse_.profile.Has(Capability::kReportsClose) ||
                            (is_closing && ending.at != kNoMoment);
      parse_.close_report = {close, !may_skip};
      parse_.close_reply = {
          close, parse_.profile.Has(Capability::kAnswersClose) && can_reply &&
                     !is_closing && !is_disputed_};
    } else if (calls.transport_end != kNoMoment) {
      parse_.end_report = {{Opcode::kClose, {}, calls.transport_end},
                           ending.at >= calls.transport_end};
    }
  }

  ReferenceParse& parse_;
  const FaultyStream& stream_;
  size_t sound_ = kNever - 1;  // Bytes before the first faulty frame.
  size_t may_end_from_ = kNever;
  bool is_unfinished_ = false;
  bool is_disputed_ = false;
};

}  // namespace

FaultyStream ReadPastFaults(ByteView wire, StreamRules rules) {
  rules.leeway = true;
  std::vector<Fault> faults;
  for (;;) {
    Stream stream = ReadStream(wire, rules);
    if (!stream.fault) return {std::move(stream), std::move(faults)};
    const Id rule = stream.fault->rule;
    rules.overlooked[static_cast<size_t>(rule)] = true;
    if (rule != Id::kM07 ||
        !IsDisputedCloseCode(
            ReadCloseBody(stream.PayloadOf(stream.frames.back())).code)) {
      faults.push_back(*stream.fault);
    }
  }
}

ReferenceParse::ReferenceParse(const Script& played,
                               std::span<const Reads> cuts,
                               const Trace& recorded, const Profile& stated,
                               bool takes_long_forms)
    : script(played), reads(cuts), trace(recorded), profile(stated) {
  size_t offset = 0;
  for (const Reads& run : reads) {
    run_ends.push_back(offset += run.size * run.count);
  }
  StreamRules rules{.receiver = script.settings.role,
                    .limit = script.settings.limit};
  rules.overlooked[static_cast<size_t>(Id::kF09)] = takes_long_forms;
  received = ReadPastFaults(script.wire, rules);
  RunParser(*this).Read();
}

std::pair<size_t, size_t> ReferenceParse::ReadAround(size_t offset) const {
  const auto end = std::lower_bound(run_ends.begin(), run_ends.end(), offset);
  if (offset == 0 || end == run_ends.end()) return {offset, offset};
  const size_t size = reads[static_cast<size_t>(end - run_ends.begin())].size;
  const size_t last = *end - (*end - offset) / size * size;
  return {last - size + 1, last};
}

}  // namespace wsfuzz::library
