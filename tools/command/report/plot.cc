#include "tools/command/report/plot.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "tools/command/support/console.h"

namespace wsfuzz {
namespace {

// The edges of the drawing area, in a picture of 440 by 250.
constexpr double kPlotLeft = 46;
constexpr double kPlotRight = 418;
constexpr double kPlotTop = 10;
constexpr double kPlotBottom = 226;

// 1, 2 or 5 times a power of ten, such that five steps at most span `range`.
double RoundStep(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  for (const double factor : {1, 2, 5}) {
    if (5 * factor * power >= range) return factor * power;
  }
  return 10 * power;
}

class Canvas {
 public:
  Canvas(double seconds, double highest)
      : seconds_(std::max(seconds, 0.1)),
        value_step_(RoundStep(std::max(highest, 5.0))),
        value_steps_(
            std::max(1, static_cast<int>(std::ceil(highest / value_step_)))) {}

  Markup ValueAxis() const {
    Markup axis;
    for (int i = 0; i <= value_steps_; ++i) {
      const std::string y = Y(i * value_step_);
      axis += Stroke("rule", Cat("M", X(0), ",", y, "H", X(seconds_)));
      axis +=
          Tag("text",
              {{"class", "value"}, {"x", Decimal(kPlotLeft - 6, 0)}, {"y", y}},
              Abbreviated(i * value_step_));
    }
    return axis;
  }

  Markup TimeAxis() const {
    const auto [unit, name] = seconds_ > 3 * 3600 ? std::pair(3600, " h")
                              : seconds_ > 3 * 60 ? std::pair(60, " min")
                                                  : std::pair(1, " s");
    const double step = RoundStep(seconds_ / unit / 1.3);
    Markup axis;
    for (int i = 0; i * step * unit <= seconds_; ++i) {
      axis += Tag("text",
                  {{"class", "time"},
                   {"x", X(i * step * unit)},
                   {"y", Decimal(kPlotBottom + 18, 0)}},
                  Cat(Abbreviated(i * step), i > 0 ? name : ""));
    }
    return axis;
  }

  Markup Resumption(double seconds) const {
    return Stroke("resumed", Cat("M", X(seconds), ",", Y(0), "v6"));
  }

  // A point nearer to the last than the picture can show is left out.
  Markup Line(const PlotLine& line) const {
    const PlotPoint& last = line.points.back();
    std::string path;
    double next = 0;
    for (const PlotPoint& point : line.points) {
      if (point.seconds < next && &point != &last) continue;
      next = point.seconds + seconds_ / (kPlotRight - kPlotLeft);
      path +=
          Cat(path.empty() ? "M" : "L", X(point.seconds), ",", Y(point.value));
    }
    return Tag(
        "g", {{"class", Cat("c", line.colour)}},
        Series(
            Tag("title", line.name), Stroke("line", path),
            Tag("circle",
                {{"cx", X(last.seconds)}, {"cy", Y(last.value)}, {"r", "2.5"}},
                "")));
  }

 private:
  static Markup Stroke(const char* kind, std::string path) {
    return Tag("path", {{"class", kind}, {"d", std::move(path)}}, "");
  }

  std::string X(double seconds) const {
    return Decimal(std::lerp(kPlotLeft, kPlotRight, seconds / seconds_), 1);
  }

  std::string Y(double value) const {
    return Decimal(
        std::lerp(kPlotBottom, kPlotTop, value / (value_steps_ * value_step_)),
        1);
  }

  double seconds_;
  double value_step_;
  int value_steps_;
};

}  // namespace

Markup DrawPlot(const Plot& plot) {
  double highest = 0;
  for (const PlotLine& line : plot.lines) {
    for (const PlotPoint& point : line.points) {
      highest = std::max(highest, point.value);
    }
  }
  const Canvas canvas(plot.seconds, highest);
  Markup picture = Series(canvas.ValueAxis(), canvas.TimeAxis());
  for (const double seconds : plot.resumptions) {
    picture += canvas.Resumption(seconds);
  }
  Markup legend;
  for (const PlotLine& line : plot.lines) {
    picture += canvas.Line(line);
    legend +=
        Tag("li", {{"class", Cat("c", line.colour)}}, Tag("span", line.name));
  }
  return Tag("figure",
             Series(Tag("figcaption",
                        Series(plot.title, " ", Tag("small", plot.unit))),
                    Tag("svg",
                        {{"viewBox", "0 0 440 250"},
                         {"role", "img"},
                         {"aria-label", plot.title}},
                        picture),
                    Tag("ul", legend)));
}

std::string Abbreviated(double number) {
  constexpr const char* kSuffixes[] = {"", " k", " M", " G", " T"};
  size_t thousands = 0;
  for (; number >= 999.5 && thousands + 1 < std::size(kSuffixes); ++thousands) {
    number /= 1000;
  }
  return absl::StrFormat("%.3g%s", number, kSuffixes[thousands]);
}

}  // namespace wsfuzz
