#include "fuzz/targets/subjects.h"

#include <utility>

#include "fuzz/endpoints/abilities.h"
#include "fuzz/endpoints/kernel_calls.h"
#include "fuzz/endpoints/session.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/variants.h"

namespace wsfuzz {
namespace {

const wsfuzz_receiver& ReceiverOf(const wsfuzz_endpoint& endpoint,
                                  const Script& script) {
  return script.settings.target == Target::kDecoder ? *endpoint.decoder
                                                    : endpoint.connection;
}

Trace PlayOneSide(const wsfuzz_endpoint& endpoint, const Scenario& scenario,
                  const Script& script) {
  switch (script.settings.target) {
    case Target::kEncoder:
      return PlayEncoder(*endpoint.encoder, script.settings,
                         EncodingsOf(scenario));
    case Target::kUtf8:
      return PlayUtf8(*endpoint.kernels, script, /*masked=*/false);
    case Target::kMask:
      return PlayMask(*endpoint.kernels, script.settings, script.wire,
                      script.reads, 0);
    default:
      return Play(endpoint, ReceiverOf(endpoint, script), script, script.reads);
  }
}

// A connection or a decoder. A pair's sides are spared the variants, which the
// server and client targets play.
void JudgeReceiver(const wsfuzz_endpoint& endpoint, const Side& side,
                   Verdict& verdict, FeatureSink hit_feature) {
  const Script& script = side.script;
  const bool is_decoder = script.settings.target == Target::kDecoder;
  const Reading reading =
      ReadRun(script, side.trace,
              {.frames_only = is_decoder,
               .leeway = !Has(endpoint, WSFUZZ_TRAIT_EXACT)});

  if (hit_feature) CoverProtocol(script, reading, hit_feature);

  const wsfuzz_receiver& receiver = ReceiverOf(endpoint, script);
  std::vector<Variant> recuts;
  std::optional<Trace> without_controls;
  if (script.settings.target != Target::kPair) {
    for (const Recut& recut : RecutsOf(script, reading, /*many=*/is_decoder)) {
      recuts.push_back(
          {recut.how, Play(endpoint, receiver, script, recut.reads)});
    }
    if (const std::optional<Script> other = WithoutControls(script, reading)) {
      without_controls = Play(endpoint, receiver, *other, other->reads);
    }
  }
  const Run run{script,
                reading,
                side.trace,
                recuts,
                without_controls ? &*without_controls : nullptr,
                Has(endpoint, WSFUZZ_TRAIT_NO_HEAP)};
  (is_decoder ? JudgeDecoder : JudgeConnection)(run, verdict);
}

// Each encoded length goes to the decoder in every form that can hold it.
std::vector<EncoderRun::Decoding> DecodeEveryForm(
    const wsfuzz_endpoint& endpoint, std::span<const Encoding> encodings) {
  std::vector<EncoderRun::Decoding> decodings;
  for (size_t i = 0; endpoint.decoder && i < encodings.size(); ++i) {
    Header header = encodings[i].header;
    header.opcode = Opcode::kBinary;
    for (const LengthForm form :
         {LengthForm::k7Bit, LengthForm::k16Bit, LengthForm::k64Bit}) {
      if (form < ShortestForm(header.length)) continue;
      header.form = form;
      Script script;
      script.settings.role = header.key ? Role::kServer : Role::kClient;
      AppendHeader(script.wire, header);
      const Reads whole[] = {{script.wire.size()}};
      decodings.push_back(
          {i + 1, header, Play(endpoint, *endpoint.decoder, script, whole)});
    }
  }
  return decodings;
}

// The way back is in one piece, from an offset that is the same modulo 4 but
// takes the payload across 2^32.
Trace MaskAgain(const wsfuzz_endpoint& endpoint, const Side& side) {
  const ByteView masked = side.trace.DataOf(side.trace.records()[0]);
  const Reads whole[] = {{masked.size()}};
  const uint64_t offset = (uint64_t{1} << 32) - masked.size() / 8 * 4;
  return PlayMask(*endpoint.kernels, side.script.settings, masked, whole,
                  offset);
}

void JudgeOneSide(const wsfuzz_endpoint& endpoint, const Scenario& scenario,
                  const Side& side, Verdict& verdict, FeatureSink hit_feature) {
  const auto judge_heap = [&](const Trace& trace) {
    if (Has(endpoint, WSFUZZ_TRAIT_NO_HEAP)) JudgeKernelHeap(trace, verdict);
  };
  switch (scenario.settings.target) {
    case Target::kEncoder: {
      judge_heap(side.trace);
      const std::vector<Encoding> encodings = EncodingsOf(scenario);
      return JudgeEncoder(
          {encodings, side.trace, DecodeEveryForm(endpoint, encodings)},
          verdict);
    }
    case Target::kUtf8: {
      const Trace unmasking =
          PlayUtf8(*endpoint.kernels, side.script, /*masked=*/true);
      judge_heap(side.trace);
      judge_heap(unmasking);
      return JudgeUtf8({side.script, side.trace, unmasking}, verdict);
    }
    case Target::kMask: {
      const Trace again = MaskAgain(endpoint, side);
      judge_heap(side.trace);
      return JudgeMask(
          {side.script, side.trace, again.DataOf(again.records()[0])}, verdict);
    }
    default:
      return JudgeReceiver(endpoint, side, verdict, hit_feature);
  }
}

}  // namespace

std::vector<Side> PlayAndJudge(const wsfuzz_endpoint& endpoint,
                               const Scenario& scenario, Verdict& verdict,
                               FeatureSink hit_feature) {
  std::vector<Side> sides;
  if (scenario.settings.target != Target::kPair) {
    Side& side = sides.emplace_back(Side{Expand(scenario)});
    side.trace = PlayOneSide(endpoint, scenario, side.script);
    JudgeOneSide(endpoint, scenario, side, verdict, hit_feature);
    return sides;
  }
  Pair pair = PlayPair(endpoint, scenario);
  JudgePair(pair, verdict);
  for (Side& side : pair.sides) {
    // The offsets of two streams cannot be compared, so the first word stands.
    if (verdict.clean()) JudgeReceiver(endpoint, side, verdict, hit_feature);
    sides.push_back(std::move(side));
  }
  return sides;
}

std::vector<Trace> PlayUnjudged(const wsfuzz_endpoint& endpoint,
                                const Scenario& scenario,
                                const Script& script) {
  std::vector<Trace> traces;
  if (scenario.settings.target != Target::kPair) {
    traces.push_back(PlayOneSide(endpoint, scenario, script));
    return traces;
  }
  Pair pair = PlayPair(endpoint, scenario);
  for (Side& side : pair.sides) traces.push_back(std::move(side.trace));
  return traces;
}

}  // namespace wsfuzz
