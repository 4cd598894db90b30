#include "tools/command/report/page.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

std::vector<PlotLine> CoverageLines(const std::vector<HistorySample>& samples,
                                    Engine engine) {
  std::vector<PlotLine> lines;
  for (const Target target : kAllTargets) {
    PlotLine line{.colour = static_cast<size_t>(target)};
    for (const HistorySample& sample : samples) {
      const auto of_engine = sample.coverage.find(Cat(Name(engine)));
      if (of_engine == sample.coverage.end()) continue;
      const auto count = of_engine->second.find(Cat(Name(target)));
      if (count == of_engine->second.end()) continue;
      line.points.push_back(
          {sample.seconds, static_cast<double>(count->second)});
      line.name = Cat(Name(target), " ", Grouped(count->second));
    }
    if (!line.points.empty()) lines.push_back(std::move(line));
  }
  return lines;
}

// Averaged over stretches long enough not to be noise.
std::vector<PlotLine> SpeedLines(const std::vector<HistorySample>& samples) {
  constexpr double kMostStretches = 80;
  const HistorySample& last = samples.back();
  if (last.seconds <= 0) return {};
  const double mean = static_cast<double>(last.executions) / last.seconds;
  PlotLine line{Cat("all targets, ", Abbreviated(mean), " on average")};
  HistorySample from;
  for (const HistorySample& to : samples) {
    const double seconds = to.seconds - from.seconds;
    if (seconds < last.seconds / kMostStretches) continue;
    line.points.push_back(
        {to.seconds,
         static_cast<double>(to.executions - from.executions) / seconds});
    from = to;
  }
  return {line};
}

}  // namespace

std::vector<Plot> HistoryPlots(const std::vector<RunRecord>& runs) {
  if (runs.empty()) return {};
  std::vector<HistorySample> samples;
  std::vector<double> resumptions;
  for (const RunRecord& run : runs) {
    const HistorySample start =
        samples.empty() ? HistorySample() : samples.back();
    if (!samples.empty()) resumptions.push_back(start.seconds);
    for (const HistorySample& sample : run.samples) {
      samples.push_back({start.seconds + sample.seconds,
                         start.executions + sample.executions,
                         sample.coverage});
    }
  }
  const double seconds = samples.back().seconds;
  std::vector<Plot> plots = {
      {"Coverage under libFuzzer", "features", seconds, resumptions,
       CoverageLines(samples, Engine::kLibFuzzer)},
      {"Coverage under AFL++", "edges", seconds, resumptions,
       CoverageLines(samples, Engine::kAfl)},
      {"Speed", "executions a second", seconds, resumptions,
       SpeedLines(samples)}};
  std::erase_if(plots, [](const Plot& plot) { return plot.lines.empty(); });
  return plots;
}

}  // namespace wsfuzz
