#include "fuzz/harness/protocol_coverage.h"

#include <algorithm>

#include "fuzz/base/random.h"

namespace wsfuzz {
namespace {

enum class Facet {
  kFrame,
  kNeighbours,
  kCut,
  kFault,
  kCall,
  kInterruption,
  kFlaw,
  kOpening,
  kBlock,
  kCompressed
};

template <typename... Parts>
size_t Feature(Facet facet, Parts... parts) {
  auto packed = static_cast<uint64_t>(facet);
  ((packed = packed << 8 | static_cast<uint8_t>(parts)), ...);
  return Random(packed).Below(kProtocolFeatures);
}

int SizeClass(uint64_t size) {
  if (size == 0) return 0;
  if (size == kLongestControlPayload) return 1;
  return 2 + static_cast<int>(ShortestForm(size));
}

int KindOf(const Frame& frame) {
  return static_cast<int>(frame.header.opcode) * 2 + (frame.header.fin ? 1 : 0);
}

// Where the stream stands after `offset` bytes: between frames, or in the
// length, the key or the payload of a data or a control frame.
int PlaceAfter(const Stream& stream, size_t offset) {
  const Frame* frame = stream.FrameAt(offset);
  if (!frame || offset == frame->end) return 0;
  const int part = offset < frame->start + frame->header.length_end() ? 1
                   : offset < frame->header_end()                     ? 2
                                                                      : 3;
  return part + (IsControl(frame->header.opcode) ? 3 : 0);
}

State StateBefore(const ReferenceParse& parse, Moment moment) {
  if (parse.IsOver(moment)) return State::kClosed;
  return parse.own_close && *parse.own_close < moment ? State::kClosing
                                                      : State::kOpen;
}

void CoverFrames(const Script& script, const ReferenceParse& parse,
                 FeatureSink hit) {
  int previous = -1;
  for (const Frame& frame : parse.received.frames) {
    if (!frame.whole()) break;
    hit(Feature(Facet::kFrame, StateBefore(parse, {frame.end}), KindOf(frame),
                frame.inside_message, SizeClass(frame.header.length),
                IsControl(frame.header.opcode) && script.settings.room));
    hit(Feature(Facet::kNeighbours, previous, KindOf(frame)));
    previous = KindOf(frame);
  }
  if (const std::optional<Fault>& fault = parse.received.fault) {
    const Opcode opcode = fault->header.opcode;
    hit(Feature(Facet::kFault, fault->rule, StateBefore(parse, {fault->offset}),
                IsControl(opcode), opcode == Opcode::kContinuation,
                previous >= 0));
  }
}

void CoverCuts(const Script& script, const ReferenceParse& parse,
               FeatureSink hit) {
  size_t offset = 0;
  for (const Reads& reads : script.reads) {
    offset += reads.size * reads.count;
    const Frame* frame = parse.received.FrameAt(offset);
    hit(Feature(Facet::kCut, PlaceAfter(parse.received, offset),
                frame ? KindOf(*frame) : -1));
  }
}

void CoverCalls(const Script& script, const ReferenceParse& parse,
                FeatureSink hit) {
  for (const Request& request : parse.requests) {
    const SendCall& call = *request.call;
    // Reasons differ in length, which saves numbering them.
    hit(Feature(Facet::kCall, call.opcode, call.fin, request.refusal.size(),
                request.refusal.empty() ? SizeClass(call.data.size()) : 0,
                request.refusal.empty() && script.settings.room));
    if (!request.refusal.empty()) continue;
    hit(Feature(Facet::kInterruption, call.opcode,
                PlaceAfter(parse.received, request.at.offset)));
  }
  if (const std::optional<Moment> end = parse.transport_end) {
    hit(Feature(Facet::kInterruption, -1,
                PlaceAfter(parse.received, end->offset),
                StateBefore(parse, *end)));
  }
}

}  // namespace

void CoverProtocol(const Script& script, const ReferenceParse& parse,
                   FeatureSink hit) {
  CoverFrames(script, parse, hit);
  CoverCuts(script, parse, hit);
  CoverCalls(script, parse, hit);
}

void CoverCompression(const library::PlacedFrames& frames, FeatureSink hit) {
  for (const library::CompressedMessage& message : frames.compressed()) {
    const deflate::Inflation& how = message.inflation;
    hit(Feature(Facet::kCompressed, how.trouble, how.reason.size(),
                message.first != message.last, how.reaches_earlier_message,
                how.reaches_behind_final_block, how.farthest > 256));
    for (const deflate::Block& block : how.blocks) {
      hit(Feature(Facet::kBlock, block.type, block.is_final,
                  block.tokens.empty()));
    }
  }
}

void CoverHandshake(const Script& script, const OpeningVerdict& verdict,
                    FeatureSink hit) {
  // A flaw tells most when it is the only one.
  if (verdict.flaws.size() == 1) {
    const uint64_t hash = StableHash(AsBytes(verdict.flaws[0]));
    hit(Feature(Facet::kFlaw, hash, hash >> 8));
  }
  for (const Id id : verdict.exercised) {
    hit(Feature(Facet::kOpening, id, verdict.frames_follow,
                verdict.frames_follow && JoinedSize(script, script.reads) > 0));
  }
}

}  // namespace wsfuzz
