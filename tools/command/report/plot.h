// Line plots over time, as SVG.

#ifndef WSFUZZ_TOOLS_COMMAND_REPORT_PLOT_H_
#define WSFUZZ_TOOLS_COMMAND_REPORT_PLOT_H_

#include <string>
#include <vector>

#include "tools/command/report/markup.h"

namespace wsfuzz {

struct PlotPoint {
  double seconds = 0;
  double value = 0;
};

struct PlotLine {
  std::string name;
  size_t colour = 0;  // Of the page's palette.
  std::vector<PlotPoint> points;
};

struct Plot {
  std::string title;
  std::string unit;
  double seconds = 0;
  std::vector<double> resumptions;
  std::vector<PlotLine> lines;  // None is empty.
};

Markup DrawPlot(const Plot& plot);

// "950", "12.4 k", "3.1 M".
std::string Abbreviated(double number);

}  // namespace wsfuzz

#endif  // WSFUZZ_TOOLS_COMMAND_REPORT_PLOT_H_
