// What a library sends: in reply, and on request.

#include <algorithm>

#include "fuzz/monitors/library/monitors.h"
#include "fuzz/scenario/strings.h"

namespace wsfuzz::library {
namespace {

const Act* FirstSentClose(const Reading& reading) {
  for (const Act& frame : reading.output.frames) {
    if (frame.kind == Opcode::kClose) return &frame;
  }
  return nullptr;
}

// M-03, M-06, X-01 and X-06: the peer can find no fault with what is sent.
void ValidFrames(const Reading& reading, Jury& jury) {
  const Output& output = reading.output;
  const bool is_server = reading.script.settings.role == Role::kServer;
  jury.Arose(is_server ? Id::kM03 : Id::kX01, output.frames.size());
  jury.Arose(Id::kX06, output.frames.size());
  if (FirstSentClose(reading)) jury.Arose(Id::kM06);
  for (const auto& sent : output.faults) {
    const Fault& fault = sent.second;
    const auto object = [&](Id id, std::string_view clause) {
      jury.Object(Ground::kMust, id, sent.first, clause,
                  Cat("valid frames, but ", fault.reason));
    };
    switch (fault.rule) {
      case Id::kX02:
        object(Id::kM03, "sent masked");
        break;
      case Id::kM02:
        object(Id::kX01, "sent unmasked");
        break;
      case Id::kM07:
        object(Id::kM06, "reserved code sent");
        break;
      default:
        object(Id::kX06, Cat("invalid frame sent (", Name(fault.rule), ")"));
    }
  }
  if (output.unfinished && reading.ending.at == kNoMoment) {
    jury.Object(Ground::kMust, Id::kX06, *output.unfinished,
                "frame sent in part", "a whole frame");
  }
}

// S-03 and X-05. The RFC forbids data after a Close, but not another Close.
void AfterClose(const Reading& reading, Jury& jury) {
  const Act* close = FirstSentClose(reading);
  if (!close) return;
  jury.Arose(Id::kX05);
  const std::vector<Call>& calls = reading.script.calls;
  for (size_t i = 0; i < calls.size(); ++i) {
    if (!calls[i].ends_transport && !IsControl(calls[i].opcode) &&
        Moment{calls[i].offset, i + 1} > close->at) {
      jury.Arose(Id::kS03);
    }
  }
  for (const Act& frame : reading.output.frames) {
    if (&frame <= close) continue;
    if (frame.kind == Opcode::kClose) {
      jury.Object(Ground::kStrict, Id::kX05, frame.at, "second Close",
                  "no Close, as one is sent", Describe(&frame));
    } else if (!IsControl(frame.kind)) {
      jury.Object(Ground::kMust, Id::kS03, frame.at, "data after our Close",
                  "no data frame", Describe(&frame));
    }
  }
}

// C-04 and C-05: a Pong with the Ping's payload follows it.
void PongReply(const Reading& reading, Jury& jury) {
  const std::optional<Duty>& duty = reading.pong_reply;
  if (!duty || !duty->owed) return;
  jury.Arose(Id::kC04);
  jury.Arose(Id::kC05);
  const Act* instead = nullptr;
  for (const Act& frame : reading.output.frames) {
    if (duty->IsMetBy(frame)) return;
    if (frame.kind == Opcode::kPong && frame.at >= duty->at &&
        frame.at.call == 0) {
      instead = &frame;
    }
  }
  const auto is_echoed = [&](const Duty& ping) {
    return Equal(ping.payload, instead->payload);
  };
  if (instead &&
      std::none_of(reading.pings.begin(), reading.pings.end(), is_echoed)) {
    return jury.Object(Ground::kMust, Id::kC05, instead->at, "wrong payload",
                       Describe(&*duty, instead), Describe(instead, &*duty));
  }
  jury.Object(Ground::kMust, Id::kC04, duty->at, "not answered",
              Describe(&*duty));
}

// S-05: a Close is answered with a Close.
void CloseReply(const Reading& reading, Jury& jury) {
  if (!reading.close_reply || !reading.close_reply->owed) return;
  jury.Arose(Id::kS05);
  if (FirstSentClose(reading)) return;
  jury.Object(Ground::kMust, Id::kS05, reading.close_reply->at, "not answered",
              "a Close in reply");
}

// messages are sent as they were handed over, in any fragments.
void SentMessages(const Reading& reading, Jury& jury) {
  const auto mismatch =
      FirstMismatch(reading.calls.messages, reading.output.messages);
  const std::optional<Request>& invalid = reading.calls.wrongly_taken;
  if (!mismatch || (invalid && invalid->at <= mismatch->at())) return;
  jury.Object(Ground::kMust, Id::kX06, mismatch->at(),
              mismatch->act ? "wrong message sent" : "message not sent",
              Describe(mismatch->duty, mismatch->act),
              mismatch->act ? Describe(mismatch->act, mismatch->duty) : "");
}

// so are control frames, among any that nobody asked for.
void SentControlFrames(const Reading& reading, Jury& jury) {
  const std::vector<Act>& frames = reading.output.frames;
  for (const Opcode kind : {Opcode::kPing, Opcode::kPong}) {
    auto next = frames.begin();
    for (const Duty& duty : reading.calls.pings_and_pongs) {
      if (duty.kind != kind || !duty.owed) continue;
      next = std::find_if(next, frames.end(), [&](const Act& frame) {
        return duty.IsMetBy(frame);
      });
      if (next == frames.end()) {
        jury.Object(Ground::kStrict, Id::kX06, duty.at,
                    "control frame not sent", Describe(&duty));
        break;
      }
    }
  }
  const std::optional<Duty>& duty = reading.calls.close;
  if (!duty || !duty->owed) return;
  const Act* close = FirstSentClose(reading);
  if (!close) {
    jury.Object(Ground::kMust, Id::kX06, duty->at, "Close not sent",
                Describe(&*duty));
  } else if (!duty->payload.empty() && !duty->IsMetBy(*close)) {
    jury.Object(Ground::kStrict, Id::kX06, close->at, "wrong Close sent",
                Describe(&*duty, close), Describe(close, &*duty));
  }
}

// the RFC leaves it to a library which calls it takes.
void Refusals(const Reading& reading, Jury& jury) {
  if (const std::optional<Request>& request = reading.calls.wrongly_refused) {
    jury.Object(Ground::kStrict, Id::kX06, request->at, "call wrongly refused",
                Cat("sent ", Name(request->call->opcode)));
  }
  if (const std::optional<Request>& request = reading.calls.wrongly_taken) {
    jury.Object(Ground::kStrict, Id::kX06, request->at, "call wrongly taken",
                Cat("refused, as ", request->refusal));
  }
}

}  // namespace

void JudgeSending(const Reading& reading, Jury& jury) {
  ValidFrames(reading, jury);
  AfterClose(reading, jury);
  PongReply(reading, jury);
  CloseReply(reading, jury);
  SentMessages(reading, jury);
  SentControlFrames(reading, jury);
  Refusals(reading, jury);
}

}  // namespace wsfuzz::library
