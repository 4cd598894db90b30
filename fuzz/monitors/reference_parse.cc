#include "fuzz/monitors/reference_parse.h"

#include <algorithm>

namespace wsfuzz {
namespace {

void ReadReceived(const Script& script, bool frames_only,
                  ReferenceParse& parse) {
  ByteView wire = script.wire;
  if (parse.end) wire = wire.first(parse.end->offset);
  parse.received = ReadStream(wire, {.receiver = script.settings.role,
                                     .limit = script.settings.limit,
                                     .frames_only = frames_only});
  const std::vector<Frame>& frames = parse.received.frames;
  if (parse.received.fault) {
    parse.end = {parse.received.fault->offset};
  } else if (!frames_only && !frames.empty() && frames.back().whole() &&
             frames.back().header.opcode == Opcode::kClose) {
    parse.peer_close = &frames.back();
    parse.end = {frames.back().end};
  } else {
    parse.transport_end = parse.end;
  }
}

void JudgeRequests(ReferenceParse& parse) {
  Sender sender;
  for (Request& request : parse.requests) {
    const SendCall& call = *request.call;
    if (parse.IsOver(request.at)) {
      request.refusal = "the connection is closed";
    } else if (parse.own_close) {
      request.refusal = "the connection is closing";
    } else {
      request.refusal = sender.Take(call);
    }
    if (request.refusal.empty() && call.opcode == Opcode::kClose) {
      parse.own_close = request.at;
    }
  }
}

void ReadSent(const Script& script, const Trace& trace, ReferenceParse& parse) {
  parse.sent = ReadStream(trace.sent(), {.receiver = Peer(script.settings.role),
                                         .ends_at_close = false});
  // Offsets are asked for in rising order, so one pass serves them all.
  auto record = trace.records().begin();
  const auto moment_of = [&](size_t offset) {
    while (record->event != Event::kSent ||
           record->data_start + record->data_size < offset) {
      ++record;
    }
    return record->at;
  };
  size_t sound = 0;
  parse.sent_frames.reserve(parse.sent.frames.size());
  for (const Frame& frame : parse.sent.frames) {
    if (!frame.whole()) break;
    parse.sent_frames.push_back({moment_of(frame.start + 1),
                                 moment_of(frame.end), frame.header,
                                 parse.sent.PayloadOf(frame)});
    sound = frame.end;
  }
  if (sound < trace.sent().size()) parse.sent_broken = moment_of(sound + 1);
}

}  // namespace

CloseBody ReadCloseBody(ByteView payload) {
  if (payload.empty()) return {};
  ByteCursor body(payload);
  return {static_cast<uint16_t>(body.BigEndian(2)), body.Rest()};
}

const SentFrame* ReferenceParse::FindSent(Opcode opcode, Moment moment) const {
  for (const SentFrame& frame : SentAt(moment)) {
    if (frame.header.opcode == opcode) return &frame;
  }
  return nullptr;
}

const SentFrame* ReferenceParse::FirstSentClose() const {
  for (const SentFrame& frame : sent_frames) {
    if (frame.header.opcode == Opcode::kClose) return &frame;
  }
  return nullptr;
}

const Frame* ReferenceParse::FrameEndingAt(Moment moment) const {
  const Frame* frame = received.FrameAt(moment.offset);
  return frame && moment == Moment{frame->end} ? frame : nullptr;
}

ReferenceParse ParseRun(const Script& script, const Trace& trace,
                        bool frames_only) {
  ReferenceParse parse;
  CallList calls = ListCalls(script);
  parse.requests = std::move(calls.requests);
  parse.end = calls.transport_end;
  ReadReceived(script, frames_only, parse);
  JudgeRequests(parse);
  ReadSent(script, trace, parse);
  return parse;
}

}  // namespace wsfuzz
