#include "fuzz/monitors/reading.h"

#include <algorithm>

#include "fuzz/monitors/sender.h"

namespace wsfuzz {
namespace {

void ReadReceived(const Script& script, ReadingOptions options,
                  Reading& reading) {
  ByteView wire = script.wire;
  for (size_t i = 0; i < script.calls.size() && !reading.end; ++i) {
    if (script.calls[i].ends_transport) {
      wire = wire.first(script.calls[i].offset);
      reading.end = {wire.size(), i + 1};
    }
  }
  reading.received = ReadStream(wire, {.receiver = script.settings.role,
                                       .limit = script.settings.limit,
                                       .frames_only = options.frames_only,
                                       .leeway = options.leeway});
  const std::vector<Frame>& frames = reading.received.frames;
  if (reading.received.fault) {
    reading.end = {reading.received.fault->earliest};
  } else if (!options.frames_only && !frames.empty() && frames.back().whole() &&
             frames.back().header.opcode == Opcode::kClose) {
    reading.peer_close = &frames.back();
    reading.end = {frames.back().end};
  } else {
    reading.transport_end = reading.end;
  }
}

void ReadCalls(const Script& script, Reading& reading) {
  Sender sender;
  reading.requests.reserve(script.calls.size());
  for (size_t i = 0; i < script.calls.size(); ++i) {
    const Call& call = script.calls[i];
    if (call.ends_transport) continue;
    Request request{&call, {call.offset, i + 1}};
    if (reading.IsOver(request.at)) {
      request.refusal = "the connection is closed";
    } else if (reading.own_close) {
      request.refusal = "the connection is closing";
    } else {
      request.refusal = sender.Take(call);
    }
    if (request.refusal.empty() && call.opcode == Opcode::kClose) {
      reading.own_close = request.at;
    }
    reading.requests.push_back(request);
  }
}

void ReadSent(const Script& script, const Trace& trace, Reading& reading) {
  reading.sent = ReadStream(
      trace.sent(),
      {.receiver = Peer(script.settings.role), .ends_at_close = false});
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
  reading.sent_frames.reserve(reading.sent.frames.size());
  for (const Frame& frame : reading.sent.frames) {
    if (!frame.whole()) break;
    reading.sent_frames.push_back({moment_of(frame.start + 1),
                                   moment_of(frame.end), frame.header,
                                   reading.sent.PayloadOf(frame)});
    sound = frame.end;
  }
  if (sound < trace.sent().size()) reading.sent_broken = moment_of(sound + 1);
}

}  // namespace

CloseBody ReadCloseBody(ByteView payload) {
  if (payload.empty()) return {};
  ByteCursor body(payload);
  return {static_cast<uint16_t>(body.BigEndian(2)), body.Rest()};
}

std::span<const SentFrame> Reading::SentAt(Moment moment) const {
  const auto first = std::partition_point(
      sent_frames.begin(), sent_frames.end(),
      [&](const SentFrame& frame) { return frame.at < moment; });
  auto last = first;
  while (last != sent_frames.end() && last->at == moment) ++last;
  return std::span(sent_frames)
      .subspan(static_cast<size_t>(first - sent_frames.begin()),
               static_cast<size_t>(last - first));
}

const SentFrame* Reading::FindSent(Opcode opcode, Moment moment) const {
  for (const SentFrame& frame : SentAt(moment)) {
    if (frame.header.opcode == opcode) return &frame;
  }
  return nullptr;
}

const SentFrame* Reading::FirstSentClose() const {
  for (const SentFrame& frame : sent_frames) {
    if (frame.header.opcode == Opcode::kClose) return &frame;
  }
  return nullptr;
}

const Frame* Reading::FrameEndingAt(Moment moment) const {
  const Frame* frame = received.FrameAt(moment.offset);
  return frame && moment == Moment{frame->end} ? frame : nullptr;
}

Reading ReadRun(const Script& script, const Trace& trace,
                ReadingOptions options) {
  Reading reading;
  ReadReceived(script, options, reading);
  ReadCalls(script, reading);
  ReadSent(script, trace, reading);
  return reading;
}

}  // namespace wsfuzz
