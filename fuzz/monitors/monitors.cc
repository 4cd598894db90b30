#include "fuzz/monitors/monitors.h"

namespace wsfuzz {
namespace {

template <typename Subject>
struct Monitor {
  Id id;
  void (*check)(const Subject&, Judge&);
};

using namespace monitor;  // NOLINT(google-build-using-namespace)

constexpr Monitor<Run> kOfConnection[] = {
    {Id::kS01, S01},  {Id::kS02, S02},  {Id::kS03, S03},  {Id::kS04, S04},
    {Id::kS05, S05},  {Id::kF01, F01},  {Id::kF02, F02},  {Id::kF03, Rule},
    {Id::kF04, Rule}, {Id::kF05, F05},  {Id::kF06, F06},  {Id::kF07, Rule},
    {Id::kF08, Rule}, {Id::kF09, Rule}, {Id::kF10, Rule}, {Id::kC01, C01},
    {Id::kC02, Rule}, {Id::kC03, Rule}, {Id::kC04, C04},  {Id::kC05, C05},
    {Id::kC06, C06},  {Id::kC07, C07},  {Id::kM01, M01},  {Id::kM02, Rule},
    {Id::kM03, M03},  {Id::kM04, M04},  {Id::kM05, M05},  {Id::kM06, M06},
    {Id::kM07, Rule}, {Id::kM08, Rule}, {Id::kX01, X01},  {Id::kX02, Rule},
    {Id::kX03, Rule}, {Id::kX04, Rule}, {Id::kX05, X05},  {Id::kX06, X06},
    {Id::kX07, X07},  {Id::kX08, X08}};

constexpr Monitor<Run> kOfDecoder[] = {
    {Id::kF05, F05},  {Id::kF07, Rule},         {Id::kF08, Rule},
    {Id::kF09, Rule}, {Id::kF10, Rule},         {Id::kC02, Rule},
    {Id::kC03, Rule}, {Id::kC07, C07},          {Id::kM02, Rule},
    {Id::kX02, Rule}, {Id::kM04, M04OfDecoder}, {Id::kB02, B02OfDecoder},
    {Id::kX03, Rule}, {Id::kX08, X08}};

template <typename Subject>
void Apply(const Monitor<Subject>& monitor, const Subject& subject,
           const Trace& trace, Verdict& verdict) {
  Judge judge(monitor.id, trace, verdict);
  monitor.check(subject, judge);
}

}  // namespace

void JudgeConnection(const Run& run, Verdict& verdict) {
  for (const auto& each : kOfConnection) Apply(each, run, run.trace, verdict);
}

void JudgeDecoder(const Run& run, Verdict& verdict) {
  for (const auto& each : kOfDecoder) Apply(each, run, run.trace, verdict);
}

void JudgePair(const Pair& pair, Verdict& verdict) {
  Apply({Id::kS06, S06}, pair, pair.sides[0].trace, verdict);
  Apply({Id::kF11, F11}, pair, pair.sides[0].trace, verdict);
}

void JudgeMask(const MaskRun& run, Verdict& verdict) {
  Apply({Id::kB01, B01}, run, run.trace, verdict);
}

void JudgeEncoder(const EncoderRun& run, Verdict& verdict) {
  Apply({Id::kB02, B02}, run, run.trace, verdict);
}

void JudgeKernelHeap(const Trace& trace, Verdict& verdict) {
  Apply({Id::kX08, X08OfKernel}, trace, trace, verdict);
}

void JudgeUtf8(const Utf8Run& run, Verdict& verdict) {
  Apply({Id::kB03, B03}, run, run.trace, verdict);
}

}  // namespace wsfuzz
