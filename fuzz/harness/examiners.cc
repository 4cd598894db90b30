#include "fuzz/harness/examiners.h"

#include <utility>

#include "fuzz/executors/meter.h"
#include "fuzz/monitors/monitors.h"
#include "fuzz/monitors/variants.h"
#include "fuzz/scenario/bulk.h"

namespace wsfuzz {
namespace {

// A connection or a decoder. The other cuts are not played on a pair's sides,
// since the server and client targets cover them.
void ExamineReceiver(const Executor& executor, const Side& side,
                     Verdict& verdict, FeatureSink hit_feature) {
  const Script& script = side.script;
  const Examiner examiner = RowOf(script.settings.target).examiner;
  const bool is_decoder = examiner == Examiner::kDecoder;
  const ReferenceParse parse = ParseRun(script, side.trace, is_decoder);

  if (hit_feature) CoverProtocol(script, parse, hit_feature);

  std::vector<Variant> recuts;
  std::optional<Trace> without_controls;
  if (examiner != Examiner::kPair && !(hit_feature && IsHeavy(script))) {
    const Meter::Hush hush;
    for (const Recut& recut : RecutsOf(script, parse, /*many=*/is_decoder)) {
      recuts.push_back({recut.how, executor.Play(script, recut.reads)});
    }
    if (const std::optional<Script> other = WithoutControls(script, parse)) {
      without_controls = executor.Play(*other, other->reads);
    }
  }
  const Run run{script,
                parse,
                side.trace,
                recuts,
                without_controls ? &*without_controls : nullptr,
                executor.profile().Has(Capability::kNoHeap)};
  JudgeReceiver(run, verdict);
}

// Each encoded length goes to the decoder in every form that can hold it.
std::vector<EncoderRun::Decoding> DecodeEveryForm(
    const Executor& executor, std::span<const Encoding> encodings) {
  std::vector<EncoderRun::Decoding> decodings;
  if (!executor.profile().Has(Capability::kDecoder)) return decodings;
  for (size_t i = 0; i < encodings.size(); ++i) {
    Header header = encodings[i].header;
    header.opcode = Opcode::kBinary;
    for (const LengthForm form :
         {LengthForm::k7Bit, LengthForm::k16Bit, LengthForm::k64Bit}) {
      if (form < ShortestForm(header.length)) continue;
      header.form = form;
      Script script{.settings = {.target = Target::kDecoder}};
      script.settings.role = header.key ? Role::kServer : Role::kClient;
      AppendHeader(script.wire, header);
      const Reads whole[] = {{script.wire.size()}};
      decodings.push_back({i + 1, header, executor.Play(script, whole)});
    }
  }
  return decodings;
}

// Unmasks in one piece, from an offset that is the same modulo 4 but
// takes the payload across 2^32.
Trace MaskAgain(const Executor& executor, const Side& side) {
  const ByteView masked = side.trace.DataOf(side.trace.records()[0]);
  const Reads whole[] = {{masked.size()}};
  const uint64_t offset = (uint64_t{1} << 32) - masked.size() / 8 * 4;
  return executor.PlayMask(side.script.settings, masked, whole, offset);
}

}  // namespace

std::vector<Trace> PlayUnjudged(const Executor& executor,
                                const Scenario& scenario,
                                const Script& script) {
  std::vector<Trace> traces;
  switch (RowOf(scenario.settings.target).examiner) {
    case Examiner::kConnection:
    case Examiner::kDecoder:
      traces.push_back(executor.Play(script, script.reads));
      break;
    case Examiner::kPair:
      for (Side& side : executor.PlayPair(scenario).sides) {
        traces.push_back(std::move(side.trace));
      }
      break;
    case Examiner::kEncoder:
      traces.push_back(
          executor.PlayEncoder(script.settings, EncodingsOf(scenario)));
      break;
    case Examiner::kUtf8:
      traces.push_back(executor.PlayUtf8(script, /*masked=*/false));
      break;
    case Examiner::kMask:
      traces.push_back(
          executor.PlayMask(script.settings, script.wire, script.reads, 0));
  }
  return traces;
}

std::vector<Side> PlayAndJudge(const Executor& executor,
                               const Scenario& scenario, Verdict& verdict,
                               FeatureSink hit_feature) {
  if (scenario.settings.handshake) {
    return {PlayAndJudgeHandshake(executor, scenario, verdict, hit_feature)};
  }
  std::vector<Side> sides;
  const auto play_one_side = [&]() -> const Side& {
    Side& side = sides.emplace_back(Side{Expand(scenario)});
    side.trace = std::move(PlayUnjudged(executor, scenario, side.script)[0]);
    return side;
  };
  const auto judge_heap = [&](const Trace& trace) {
    if (executor.profile().Has(Capability::kNoHeap)) {
      JudgeKernelHeap(trace, verdict);
    }
  };
  switch (RowOf(scenario.settings.target).examiner) {
    case Examiner::kConnection:
    case Examiner::kDecoder:
      ExamineReceiver(executor, play_one_side(), verdict, hit_feature);
      break;
    case Examiner::kPair: {
      Pair pair = executor.PlayPair(scenario);
      JudgePair(pair, verdict);
      for (Side& side : pair.sides) {
        // Offsets in two streams are not comparable, so keep the first
        // violation found.
        if (verdict.clean()) {
          ExamineReceiver(executor, side, verdict, hit_feature);
        }
        sides.push_back(std::move(side));
      }
      break;
    }
    case Examiner::kEncoder: {
      const Trace& trace = play_one_side().trace;
      judge_heap(trace);
      const std::vector<Encoding> encodings = EncodingsOf(scenario);
      JudgeEncoder({encodings, trace, DecodeEveryForm(executor, encodings)},
                   verdict);
      break;
    }
    case Examiner::kUtf8: {
      const auto& [script, trace] = play_one_side();
      const Trace unmasking = executor.PlayUtf8(script, /*masked=*/true);
      judge_heap(trace);
      judge_heap(unmasking);
      JudgeUtf8({script, trace, unmasking}, verdict);
      break;
    }
    case Examiner::kMask: {
      const Side& side = play_one_side();
      const Trace again = MaskAgain(executor, side);
      judge_heap(side.trace);
      JudgeMask({side.script, side.trace, again.DataOf(again.records()[0])},
                verdict);
    }
  }
  return sides;
}

}  // namespace wsfuzz
