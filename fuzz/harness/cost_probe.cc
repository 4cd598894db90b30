#include "fuzz/harness/cost_probe.h"

#include <algorithm>
#include <utility>

#include "fuzz/base/strings.h"
#include "fuzz/executors/call_gate.h"
#include "fuzz/executors/meter.h"
#include "fuzz/monitors/resources.h"

namespace wsfuzz {
namespace {

struct ProbeSize {
  size_t repeats;
  uint64_t bytes;

  bool Holds(size_t count, size_t unit) const {
    return count <= repeats && uint64_t{count} * unit <= bytes;
  }
};

// How far the probe goes with no suspicion, and with one.
constexpr ProbeSize kUsualProbe = {1 << 14, 1 << 20};
constexpr ProbeSize kLargestProbe = {1 << 19, 16 << 20};
// Some seconds' worth.
constexpr double kProhibitiveWork = 1e9;

// One repetition, delivered in one way.
class CostProbe {
 public:
  CostProbe(const Configuration& config, const Script& script,
            const Repetition& repetition, Delivery delivery, bool skips_known)
      : config_(config),
        profile_(config.impl->profile()),
        script_(script),
        repetition_(repetition),
        delivery_(delivery),
        skips_known_(skips_known),
        unit_size_(repetition.UnitSize(script)) {
    for (const Id id : kCostProperties) {
      // One large read allows so much memory that it would tell nothing.
      if (id != Id::kR01 ||
          (delivery == Delivery::kReadByRead && Meter::SeesHeap())) {
        unsettled_.push_back(id);
      }
    }
  }

  // The small samples come first, so that growth is seen before it ends in a
  // crash or a hang.
  void Run(CostReport& report) && {
    size_t repeats = repetition_.count / kSampleRatio / kSampleRatio;
    while (repeats >= 64) repeats /= kSampleRatio;
    for (; kLargestProbe.Holds(repeats, unit_size_); repeats *= kSampleRatio) {
      if (!Sample(repeats)) return;
      if (samples_.size() < 3) continue;
      const size_t next = repeats * kSampleRatio;
      const bool is_within = next <= repetition_.count;
      const bool is_suspect = Judge(is_within, report);
      if (is_at_risk_ ||
          !(is_suspect || (is_within && kUsualProbe.Holds(next, unit_size_)))) {
        return;
      }
    }
  }

 private:
  // False if the implementation gave up before the last repeat.
  bool Sample(size_t repeats) {
    Moment end;
    Script script = WithRepeats(script_, repetition_, repeats, delivery_, end);
    script.settings.limit = TightestLimit(profile_, script);
    script = FitToLibrary(profile_, std::move(script));
    const uint64_t allowance = MemoryAllowance(profile_, script);
    const Meter meter;
    const Trace trace = config_.impl->Play(script, script.reads);
    samples_.push_back(
        {repeats, uint64_t{repeats} * unit_size_, allowance, meter.cost()});
    const auto stops_early = [&](const Record& record) {
      // A library may tell of a failure only by the Close that it sends.
      const bool is_own_close =
          record.event == Event::kSent && record.at.call == 0 &&
          ParseHeader(trace.DataOf(record)).opcode == Opcode::kClose;
      return (record.at < end &&
              (record.event == Event::kFail || record.event == Event::kClose ||
               is_own_close)) ||
             (record.at == end && record.event == Event::kRefused);
    };
    return script.wire.size() >= end.offset &&
           script.calls.size() >= end.call &&
           std::none_of(trace.records().begin(), trace.records().end(),
                        stops_early);
  }

  // Returns whether a larger sample is worth its cost.
  bool Judge(bool is_within, CostReport& report) {
    const auto latest = std::span<const CostSample>(samples_).last<3>();
    bool is_suspect = false;
    for (const Id id : std::exchange(unsettled_, {})) {
      const Growth growth = JudgeGrowth(id, latest);
      if (growth != Growth::kUnseen && samples_.size() == 3) {
        report.exercised.push_back(id);
      }
      if (growth == Growth::kSuspect) {
        is_suspect |= is_within || !skips_known_ ||
                      !config_.Knows({id, {}, Cat(GrowthClause(repetition_))});
      }
      if (growth != Growth::kExcessive) {
        unsettled_.push_back(id);
        continue;
      }
      is_at_risk_ |= id != Id::kR01;
      report.violations.push_back(
          GrowthViolation(id, script_, repetition_, delivery_, latest));
      const double scale = static_cast<double>(repetition_.count) /
                           static_cast<double>(latest[2].repeats);
      report.is_prohibitive |=
          id == Id::kR03 &&
          static_cast<double>(latest[2].cost.work()) * scale * scale >
              kProhibitiveWork;
    }
    return is_suspect;
  }

  const Configuration& config_;
  const Profile& profile_;
  const Script& script_;
  const Repetition& repetition_;
  const Delivery delivery_;
  const bool skips_known_;
  const size_t unit_size_;
  std::vector<Id> unsettled_;
  std::vector<CostSample> samples_;
  bool is_at_risk_ = false;  // A larger sample might crash or hang.
};

}  // namespace

CostReport ProbeCosts(const Configuration& config, const Script& script,
                      bool skips_known) {
  const Meter::Hush hush;
  CostReport report;
  for (const Repetition& repetition : RepetitionsOf(script)) {
    CostProbe(config, script, repetition, Delivery::kReadByRead, skips_known)
        .Run(report);
    if (!repetition.is_received()) continue;
    CostProbe(config, script, repetition, Delivery::kAtOnce, skips_known)
        .Run(report);
  }
  return report;
}

}  // namespace wsfuzz
