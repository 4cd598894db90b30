#include "fuzz/monitors/library/reading.h"

#include <algorithm>

#include "fuzz/endpoints/abilities.h"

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

// These hold of a frame whatever came before it.
bool StandsAlone(const Fault& fault) {
  return fault.rule == Id::kF07 || fault.rule == Id::kF08 ||
         fault.rule == Id::kM02 || fault.rule == Id::kX02;
}

bool IsFailureCode(uint16_t code) {
  return code == kProtocolError || code == kUnacceptableType ||
         (code >= kAbnormalClosure && code <= kMessageTooBig);
}

class RunReader {
 public:
  RunReader(Reading& reading, const wsfuzz_endpoint& endpoint)
      : reading_(reading), endpoint_(endpoint), stream_(reading.received) {}

  void Read() {
    FindBounds();
    const Script& script = reading_.script;
    // The ending depends on the calls, and what they owe on the ending.
    reading_.calls = ReadCalls(script, reading_.trace, {});
    reading_.output =
        ReadOutput(script, reading_.trace, reading_.calls.confused);
    ReadEnding();
    reading_.calls =
        ReadCalls(script, reading_.trace,
                  std::min({reading_.ending.at, reading_.output.garbled,
                            Moment{sound_ + 1}, Moment{CloseEnd()}}));
    ReadLapses();
    ListFittingCodes();
    ListReports();
    ListDuties();
    ListEndDuties();
  }

 private:
  size_t CloseEnd() const {
    return reading_.last_close ? reading_.last_close->end : kNever;
  }

  CloseBody LastCloseBody() const {
    return ReadCloseBody(stream_.PayloadOf(*reading_.last_close));
  }

  void FindBounds() {
    size_t whole = 0;
    for (const Frame& frame : stream_.frames) {
      if (!frame.whole()) break;
      whole = frame.end;
      if (frame.header.opcode == Opcode::kClose) reading_.last_close = &frame;
    }
    if (!stream_.faults.empty()) sound_ = stream_.faults[0].frame_start;
    // An unfinished frame may be hopeless before a rule can be named.
    is_unfinished_ =
        !reading_.last_close && whole < reading_.script.wire.size();
    is_disputed_ =
        reading_.last_close && IsDisputedCloseCode(LastCloseBody().code);
    may_end_from_ =
        std::min({sound_ + 1, CloseEnd(), is_unfinished_ ? whole + 1 : kNever,
                  is_disputed_ ? reading_.last_close->start + 1 : kNever});
  }

  void ReadEnding() {
    Ending& ending = reading_.ending;
    const Calls& calls = reading_.calls;
    const Act* unasked = nullptr;
    Moment asked = calls.own_close;
    for (const Act& frame : reading_.output.frames) {
      if (frame.kind != Opcode::kClose || unasked) continue;
      if (frame.at < std::exchange(asked, kNoMoment)) unasked = &frame;
    }
    if (unasked) ending.at = unasked->at;
    for (const Record& record : reading_.trace.records()) {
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
    const Record& report = *reading_.ending.report;
    const uint16_t sent = reading_.ending.sent_code.value_or(kNoStatus);
    const CloseBody body = LastCloseBody();
    if (!IsFailureCode(report.code) && !IsFailureCode(sent)) {
      return report.code == body.code || reading_.last_close->payload_size == 1;
    }
    const bool could_be_over_reason =
        sent == kProtocolError || sent == kInvalidData || sent != body.code;
    return !could_be_over_reason && report.code == body.code &&
           !body.reason.empty() &&
           Equal(reading_.trace.DataOf(report), body.reason);
  }

  // The end of the read or call that `moment` belongs to.
  Moment Settled(Moment moment) const {
    return moment.call != 0 ? moment
                            : Moment{reading_.ReadAround(moment.offset).second};
  }

  void ReadLapses() {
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
              : fault.frame_start <= upset_at || StandsAlone(fault);
      Lapse& lapse = reading_.lapses.emplace_back(Lapse{fault});
      if (!is_clear) continue;
      if (!reading_.suspect) reading_.suspect = &fault;
      if (fault.latest == kNever) continue;
      // After its own Close, a library may throw away what it reads.
      const Moment deadline = Settled({fault.latest});
      if (deadline <
          std::min(reading_.calls.own_close, reading_.output.garbled)) {
        lapse.deadline = deadline;
      }
    }
    if (!reading_.suspect && !stream_.faults.empty()) {
      reading_.suspect = stream_.faults.data();
    }
  }

  void ListFittingCodes() {
    // The Close might be a reply, or be over a fault that has no name yet.
    if (is_unfinished_ ||
        (reading_.last_close && reading_.last_close->start > sound_)) {
      return;
    }
    std::vector<uint16_t>& codes = reading_.fitting_codes;
    codes = {kNoStatus, kPolicyViolation};
    if (is_disputed_) codes.push_back(kProtocolError);
    for (const Fault& fault : stream_.faults) {
      codes.insert(codes.end(), {fault.code, fault.other_code});
      if (fault.rule == Id::kF08) codes.push_back(kUnacceptableType);
      if (fault.rule == Id::kC02 ||
          fault.header.length > reading_.script.settings.limit) {
        codes.push_back(kMessageTooBig);
      }
      if (fault.rule == Id::kX03) codes.push_back(kInvalidData);
    }
  }

  void ListReports() {
    for (const Record& record : reading_.trace.records()) {
      const auto add = [&](std::vector<Act>& acts, Opcode kind) {
        acts.push_back({kind, reading_.trace.DataOf(record), record.at});
      };
      if (record.event == Event::kText) add(reading_.delivered, Opcode::kText);
      if (record.event == Event::kBinary) {
        add(reading_.delivered, Opcode::kBinary);
      }
      if (record.event == Event::kPing) {
        add(reading_.reported_pings, Opcode::kPing);
      }
      if (record.event == Event::kPong) {
        add(reading_.reported_pongs, Opcode::kPong);
      }
    }
  }

  // Whether the library still has to act on a frame that ends at `offset`.
  bool IsOwed(size_t offset) const {
    const Ending& ending = reading_.ending;
    return offset <= sound_ && Moment{offset} < reading_.calls.own_close &&
           Moment{offset} < reading_.output.garbled &&
           !(ending.is_unjust &&
             offset >= reading_.ReadAround(ending.at.offset).first);
  }

  void ListDuties() {
    for (const Message& message : stream_.messages) {
      if (message.end > sound_) break;
      reading_.messages.push_back(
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
      const auto owed_unless = [&](wsfuzz_trait hides) {
        return Duty{act, IsOwed(frame.end) && !Has(endpoint_, hides)};
      };
      if (act.kind == Opcode::kPing) {
        reading_.pings.push_back(owed_unless(WSFUZZ_TRAIT_HIDES_PINGS));
      } else if (act.kind == Opcode::kPong) {
        reading_.pongs.push_back(owed_unless(WSFUZZ_TRAIT_HIDES_PONGS));
      }
    }
  }

  void ListEndDuties() {
    const Calls& calls = reading_.calls;
    const Ending& ending = reading_.ending;
    if (!stream_.faults.empty() || ending.is_unjust) return;
    const bool can_reply =
        !calls.mid_message && reading_.output.garbled == kNoMoment;
    // Only the latest Ping counts, and its Pong may be lost to any ending.
    if (!reading_.pings.empty() && reading_.answers_pings) {
      const Duty& ping = reading_.pings.back();
      reading_.pong_reply = {{Opcode::kPong, ping.payload, ping.at},
                             can_reply && !reading_.last_close &&
                                 ending.at == kNoMoment && !calls.close &&
                                 calls.transport_end == kNoMoment};
    }
    if (reading_.last_close) {
      const Act close{Opcode::kClose,
                      stream_.PayloadOf(*reading_.last_close),
                      {CloseEnd()}};
      const bool is_closing = calls.own_close < close.at;
      const bool may_skip = is_disputed_ ||
                            Has(endpoint_, WSFUZZ_TRAIT_HIDES_CLOSE) ||
                            (is_closing && ending.at != kNoMoment);
      reading_.close_report = {close, !may_skip};
      reading_.close_reply = {close, reading_.answers_close && can_reply &&
                                         !is_closing && !is_disputed_};
    } else if (calls.transport_end != kNoMoment) {
      reading_.end_report = {{Opcode::kClose, {}, calls.transport_end},
                             ending.at >= calls.transport_end};
    }
  }

  Reading& reading_;
  const wsfuzz_endpoint& endpoint_;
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

Reading::Reading(const Script& played, std::span<const Reads> cuts,
                 const Trace& recorded, const wsfuzz_endpoint& endpoint,
                 bool takes_long_forms)
    : script(played),
      reads(cuts),
      trace(recorded),
      answers_pings(!Has(endpoint, WSFUZZ_TRAIT_APP_ANSWERS_PINGS)),
      answers_close(!Has(endpoint, WSFUZZ_TRAIT_APP_ANSWERS_CLOSE)),
      promises_no_heap(Has(endpoint, WSFUZZ_TRAIT_NO_HEAP)) {
  size_t offset = 0;
  for (const Reads& run : reads) {
    run_ends.push_back(offset += run.size * run.count);
  }
  StreamRules rules{.receiver = script.settings.role,
                    .limit = script.settings.limit};
  rules.overlooked[static_cast<size_t>(Id::kF09)] = takes_long_forms;
  received = ReadPastFaults(script.wire, rules);
  RunReader(*this, endpoint).Read();
}

std::pair<size_t, size_t> Reading::ReadAround(size_t offset) const {
  const auto end = std::lower_bound(run_ends.begin(), run_ends.end(), offset);
  if (offset == 0 || end == run_ends.end()) return {offset, offset};
  const size_t size = reads[static_cast<size_t>(end - run_ends.begin())].size;
  const size_t last = *end - (*end - offset) / size * size;
  return {last - size + 1, last};
}

}  // namespace wsfuzz::library
