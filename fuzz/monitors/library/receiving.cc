// What a library makes of the bytes that it receives.

#include <algorithm>

#include "fuzz/monitors/library/monitors.h"
#include "fuzz/scenario/strings.h"

namespace wsfuzz::library {
namespace {

// Of these rules, the RFC binds only the sender.
Ground GroundOf(Id rule) {
  constexpr Id kOfSender[] = {Id::kF03, Id::kF04, Id::kF09, Id::kF10,
                              Id::kC02, Id::kC03, Id::kM07, Id::kX03};
  return std::count(std::begin(kOfSender), std::end(kOfSender), rule) > 0
             ? Ground::kStrict
             : Ground::kMust;
}

void ObjectOverFault(const Fault& fault, Ground ground, std::string_view clause,
                     std::string_view observed, Jury& jury) {
  const std::string_view place = fault.rule != Id::kM08 ? ""
                                 : fault.header.opcode == Opcode::kClose
                                     ? " in a close reason"
                                     : " in text";
  jury.Object(ground, fault.rule, {fault.earliest}, Cat(clause, place),
              Cat("a failure with ", fault.code, ", as ", fault.reason),
              observed);
}

// The receiving rules: each fault fails by its deadline, with a fitting code.
void Rules(const Reading& reading, Jury& jury) {
  const Ending& ending = reading.ending;
  for (const auto& [fault, deadline] : reading.lapses) {
    const bool is_first = &fault == &reading.lapses[0].fault;
    if (!deadline) {
      // No such frame can end, so only a refusal shows that it was judged.
      if (is_first && fault.rule == Id::kF10 &&
          ending.at < reading.calls.transport_end && !ending.is_unjust) {
        jury.Arose(fault.rule);
      }
      continue;
    }
    // A later fault was put to the test only if the library got that far.
    if (is_first || ending.at > *deadline) jury.Arose(fault.rule);
    if (ending.at > *deadline || ending.is_handshake) {
      ObjectOverFault(fault, GroundOf(fault.rule), "wrongly accepted", "",
                      jury);
    }
  }
  if (reading.lapses.empty() || ending.is_unjust || ending.is_handshake) return;
  const auto& [first, deadline] = reading.lapses[0];
  if (!deadline || ending.at > *deadline) return;
  // If it let that fault by, its Close is over another.
  if (reading.delivered.size() > reading.messages.size()) return;
  jury.Arose(Id::kM05);
  const std::vector<uint16_t>& codes = reading.fitting_codes;
  if (ending.sent_code && !codes.empty() &&
      std::count(codes.begin(), codes.end(), *ending.sent_code) == 0) {
    ObjectOverFault(first, Ground::kStrict, "wrong code",
                    Cat("a Close of ", *ending.sent_code), jury);
  }
}

// The connection was about to end anyway, and any Close is a lawful answer.
void ObjectOverRefusedClose(const Ending& ending, Jury& jury) {
  if (ending.sent_code == kInvalidData) {
    jury.Object(Ground::kStrict, Id::kM08, ending.at,
                "wrongly refused in a close reason", "no failure");
  } else {
    jury.Object(Ground::kStrict, Id::kS05, ending.at, "valid Close refused",
                "no failure");
  }
}

// M-01 and M-04: a valid stream goes on. The code may say which rule is at
// fault.
void ValidStream(const Reading& reading, Jury& jury) {
  const bool is_server = reading.script.settings.role == Role::kServer;
  if (!reading.script.wire.empty()) jury.Arose(Id::kM04);
  if (is_server) {
    jury.Arose(Id::kM01, reading.messages.size() + reading.pings.size() +
                             reading.pongs.size());
  }
  const Ending& ending = reading.ending;
  if (!ending.is_unjust) return;
  if (reading.last_close && ending.at.offset > reading.last_close->start &&
      ending.sent_code && reading.delivered.size() >= reading.messages.size()) {
    return ObjectOverRefusedClose(ending, jury);
  }
  const auto object = [&](Id id, std::string_view clause) {
    jury.Object(Ground::kMust, id, ending.at, clause, "no failure");
  };
  const Frame* frame = reading.received.FrameAt(ending.at.offset);
  const bool is_at_pong =
      frame && frame->header.opcode == Opcode::kPong && ending.at.call == 0 &&
      frame->start < reading.ReadAround(ending.at.offset).first;
  if (ending.sent_code == kInvalidData) {
    return object(Id::kM08, "wrongly refused");
  }
  if (ending.sent_code == kMessageTooBig) {
    return object(Id::kX04, "wrongly refused");
  }
  if (is_at_pong) return object(Id::kC06, "had an effect");
  if (is_server) return object(Id::kM01, "masked frame refused");
  object(Id::kM04, "valid stream failed");
}

bool FollowsFailure(const Reading& reading, const Act& act) {
  const Ending& ending = reading.ending;
  if (ending.is_handshake) return false;
  if (reading.ReadAround(ending.at.offset).second < act.at.offset) return true;
  if (!ending.failure) return false;
  for (const Record& record : reading.trace.records()) {
    if (record.event <= Event::kPong && &record > ending.failure &&
        reading.trace.DataOf(record).data() == act.payload.data() &&
        record.at == act.at) {
      return true;
    }
  }
  return false;
}

// S-04, M-05 and the receiving rules: a report of what lies past a Close, a
// failure or a fault. Returns whether it is one of those.
bool BlameSurplus(const Reading& reading, const Mismatch& mismatch,
                  Jury& jury) {
  if (!mismatch.is_surplus) return false;
  const Act& act = *mismatch.act;
  const Fault* fault = reading.suspect;
  if (fault && act.at.offset <= fault->frame_start) fault = nullptr;
  if (reading.last_close && act.at.offset > reading.last_close->end &&
      (!fault || fault->latest == kNever)) {
    jury.Object(Ground::kStrict, Id::kS04, act.at,
                "acted after the peer's Close", "nothing", Describe(&act));
  } else if (fault && FollowsFailure(reading, act)) {
    jury.Object(Ground::kMust, Id::kM05, act.at, "acted after failing",
                "nothing", Describe(&act));
  } else if (fault) {
    ObjectOverFault(*fault, GroundOf(fault->rule), "wrongly accepted",
                    Describe(&act), jury);
  } else {
    return false;
  }
  return true;
}

// F-01, F-02, F-05 and F-06: each message is delivered once, as it was sent.
void Messages(const Reading& reading, Jury& jury) {
  const auto property_of = [&](const Duty& duty) {
    const auto index = static_cast<size_t>(&duty - reading.messages.data());
    return reading.received.messages[index].fragments > 1 ? Id::kF02 : Id::kF01;
  };
  for (const Duty& duty : reading.messages) {
    if (!duty.owed) break;
    for (const Id id : {property_of(duty), Id::kF05, Id::kF06}) jury.Arose(id);
  }
  const auto mismatch = FirstMismatch(reading.messages, reading.delivered);
  if (!mismatch || BlameSurplus(reading, *mismatch, jury)) return;
  const auto object = [&](Id id, std::string_view clause) {
    jury.Object(Ground::kMust, id, mismatch->at(), clause,
                Describe(mismatch->duty, mismatch->act),
                mismatch->act ? Describe(mismatch->act, mismatch->duty) : "");
  };
  switch (mismatch->kind) {
    case Mismatch::kMissing:
      return object(property_of(*mismatch->duty), "not delivered");
    case Mismatch::kRepeated:
      return object(property_of(*mismatch->duty), "delivered twice");
    case Mismatch::kWrongKind:
      return object(Id::kF06, "wrong type");
    case Mismatch::kWrongBytes:
      return object(Id::kF05, "wrong bytes");
    case Mismatch::kStray:
      return object(Id::kF02, "delivered with no message ending");
  }
}

// C-04 and C-06: each Ping or Pong is reported with its payload.
void Reports(const Reading& reading, Id id, Ground ground,
             std::span<const Duty> duties, std::span<const Act> acts,
             Jury& jury) {
  for (const Duty& duty : duties) {
    if (duty.owed) jury.Arose(id);
  }
  const auto mismatch = FirstMismatch(duties, acts);
  if (!mismatch || BlameSurplus(reading, *mismatch, jury)) return;
  jury.Object(ground, id, mismatch->at(),
              !mismatch->act   ? "not reported"
              : mismatch->duty ? "wrongly reported"
                               : "reported with no frame",
              Describe(mismatch->duty, mismatch->act));
}

// S-05: a valid Close is reported. Not every library tells the reason.
void CloseReport(const Reading& reading, Jury& jury) {
  const std::optional<Duty>& duty = reading.close_report;
  if (!duty) return;
  if (duty->at.offset < reading.script.wire.size()) jury.Arose(Id::kS04);
  if (!duty->owed) return;
  jury.Arose(Id::kS05);
  const CloseBody body = ReadCloseBody(duty->payload);
  const Record* report = reading.ending.report;
  if (report && report->code == body.code &&
      (report->data_size == 0 ||
       Equal(reading.trace.DataOf(*report), body.reason))) {
    return;
  }
  const auto object = [&](Ground ground, std::string_view clause) {
    jury.Object(ground, Id::kS05, duty->at, clause,
                Cat("close ", body.code, " ", Excerpt(body.reason)));
  };
  if (report) return object(Ground::kStrict, "wrongly reported");
  if (reading.calls.own_close < duty->at) {
    return object(Ground::kStrict, "not reported while closing");
  }
  if (reading.ending.sent_code && reading.ending.failure) {
    return ObjectOverRefusedClose(reading.ending, jury);
  }
  object(reading.answers_close ? Ground::kStrict : Ground::kMust,
         "not reported");
}

// the transport's end does not pass for a closing handshake.
void EndReport(const Reading& reading, Jury& jury) {
  if (!reading.end_report || !reading.end_report->owed) return;
  jury.Arose(Id::kX07);
  const Ending& ending = reading.ending;
  if (ending.report ? ending.report->code == kAbnormalClosure
                    : ending.failure != nullptr) {
    return;
  }
  jury.Object(Ground::kStrict, Id::kX07, reading.end_report->at,
              ending.report ? "wrongly reported" : "not reported",
              "close 1006, or a failure");
}

// S-01 and S-02: the states that are reported only advance, and closed is
// final.
void States(const Reading& reading, Jury& jury) {
  const Record* latest = nullptr;
  for (const Record& record : reading.trace.records()) {
    const State state = latest ? latest->state : State::kOpen;
    if (state == State::kClosed && record.event <= Event::kPong &&
        record.at.offset > reading.ReadAround(latest->at.offset).second) {
      jury.Object(Ground::kStrict, Id::kS02, record.at, "acted when closed",
                  "nothing, as the state is closed");
      return;
    }
    if (record.event != Event::kState) continue;
    jury.Arose(Id::kS01);
    if (record.state < state) {
      return jury.Object(Ground::kStrict, Id::kS01, record.at, "moved back",
                         Cat("no state before ", Name(state)));
    }
    latest = &record;
    if (record.state == State::kClosed &&
        record.at.offset < reading.script.wire.size()) {
      jury.Arose(Id::kS02);
    }
  }
}

// it keeps its own promise.
void Progress(const Reading& reading, Jury& jury) {
  const Trace& trace = reading.trace;
  if (trace.stalled) {
    jury.Object(Ground::kMust, Id::kX08, *trace.stalled, "no progress",
                "each call to make progress",
                "a call that took nothing and gave nothing");
  }
  if (!reading.promises_no_heap) return;
  jury.Arose(Id::kX08);
  if (trace.allocated) {
    jury.Object(Ground::kStrict, Id::kX08, *trace.allocated, "used the heap",
                "no allocation", "an allocation");
  }
}

}  // namespace

void JudgeReceiving(const Reading& reading, Jury& jury) {
  ValidStream(reading, jury);
  Messages(reading, jury);
  Reports(reading, Id::kC04,
          reading.answers_pings ? Ground::kStrict : Ground::kMust,
          reading.pings, reading.reported_pings, jury);
  Reports(reading, Id::kC06, Ground::kStrict, reading.pongs,
          reading.reported_pongs, jury);
  Rules(reading, jury);
  CloseReport(reading, jury);
  EndReport(reading, jury);
  States(reading, jury);
  Progress(reading, jury);
}

}  // namespace wsfuzz::library
