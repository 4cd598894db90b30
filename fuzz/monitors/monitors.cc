#include "fuzz/monitors/monitors.h"

#include <algorithm>

#include "fuzz/monitors/handshake/judge.h"
#include "fuzz/monitors/resources.h"

namespace wsfuzz {
namespace {

template <typename Played>
struct Monitor {
  Id id;
  void (*check)(const Played&, Judge&);
};

using namespace monitor;  // NOLINT(google-build-using-namespace)

// Rule() needs no row: the catalogue says which properties are receiving rules.
constexpr Monitor<Run> kOfConnection[] = {
    {Id::kS01, S01}, {Id::kS02, S02}, {Id::kS03, S03}, {Id::kS04, S04},
    {Id::kS05, S05}, {Id::kF01, F01}, {Id::kF02, F02}, {Id::kF05, F05},
    {Id::kF06, F06}, {Id::kC01, C01}, {Id::kC04, C04}, {Id::kC05, C05},
    {Id::kC06, C06}, {Id::kC07, C07}, {Id::kM01, M01}, {Id::kM03, M03},
    {Id::kM04, M04}, {Id::kM05, M05}, {Id::kM06, M06}, {Id::kX01, X01},
    {Id::kX05, X05}, {Id::kX06, X06}, {Id::kX07, X07}, {Id::kX08, X08}};
constexpr Monitor<Run> kOfDecoder[] = {{Id::kF05, F05},
                                       {Id::kC07, C07},
                                       {Id::kM04, M04OfDecoder},
                                       {Id::kB02, B02OfDecoder},
                                       {Id::kX08, X08}};
constexpr Monitor<Pair> kOfPair[] = {{Id::kS06, S06}, {Id::kF11, F11}};
constexpr Monitor<MaskRun> kOfMask[] = {{Id::kB01, B01}};
constexpr Monitor<EncoderRun> kOfEncoder[] = {{Id::kB02, B02}};
constexpr Monitor<Utf8Run> kOfUtf8[] = {{Id::kB03, B03}};

constexpr bool IsMonitored(Id id) {
  const auto is_in = [&](const auto& table) {
    return std::any_of(std::begin(table), std::end(table),
                       [&](const auto& row) { return row.id == id; });
  };
  return PropertyOf(id).rule || is_in(kOfConnection) || is_in(kOfDecoder) ||
         is_in(kOfPair) || is_in(kOfMask) || is_in(kOfEncoder) ||
         is_in(kOfUtf8) || IsOfResources(id) || NeedsHandshake(id);
}
static_assert(Forgotten<FirstPropertyWithout(IsMonitored)>::kNone);

void Apply(const auto& monitors, const auto& run, const Trace& trace,
           Verdict& verdict) {
  for (const auto& [id, check] : monitors) {
    Judge judge(id, trace, verdict);
    check(run, judge);
  }
}

}  // namespace

void JudgeReceiver(const Run& run, Verdict& verdict) {
  const bool is_decoder = run.parse.received.frames_only;
  for (size_t i = 0; i < kPropertyCount; ++i) {
    const std::optional<ReceivingRule>& rule = kProperties[i].rule;
    if (!rule || (is_decoder && !rule->is_of_one_header)) {
      continue;
    }
    Judge judge(static_cast<Id>(i), run.trace, verdict);
    Rule(run, judge);
  }
  Apply(is_decoder ? std::span<const Monitor<Run>>(kOfDecoder) : kOfConnection,
        run, run.trace, verdict);
}

void JudgePair(const Pair& pair, Verdict& verdict) {
  Apply(kOfPair, pair, pair.sides[0].trace, verdict);
}

void JudgeMask(const MaskRun& run, Verdict& verdict) {
  Apply(kOfMask, run, run.trace, verdict);
}

void JudgeEncoder(const EncoderRun& run, Verdict& verdict) {
  Apply(kOfEncoder, run, run.trace, verdict);
}

void JudgeUtf8(const Utf8Run& run, Verdict& verdict) {
  Apply(kOfUtf8, run, run.trace, verdict);
}

void JudgeKernelHeap(const Trace& trace, Verdict& verdict) {
  Judge judge(Id::kX08, trace, verdict);
  X08OfKernel(trace, judge);
}

}  // namespace wsfuzz
