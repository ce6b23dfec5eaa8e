// Lines against a numeric axis, as SVG.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"
#include "report/charts/scale.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {

/// One whose place is not finite is left out.
struct ChartMark {
  double x = 0;
  Estimate y;
  std::string tip{};   ///< shown on hovering
  bool wrong = false;  ///< drawn as a cross, apart from the line
};

struct ChartLine {
  std::string label;  ///< an empty one stays out of the legend
  std::size_t style = 0;
  bool dashed = false;
  std::vector<ChartMark> marks{};  ///< in the order of x
  bool joined = true;
  bool marked = true;
};

/// A stretch of the x axis, shaded, with a rule and a label at `at`. It may have no width.
struct ChartBand {
  double from = 0;
  double to = 0;
  double at = 0;
  std::string label;
  std::size_t style = 0;
  bool dashed = false;
};

struct ChartAxis {
  std::string label;
  Spacing spacing = Spacing::automatic;
  std::function<std::string(double)> format = format_brief;
};

struct Chart {
  std::string title;
  std::string subtitle;
  ChartAxis x;
  ChartAxis y;
  std::vector<ChartLine> lines{};
  std::vector<ChartBand> bands{};
  std::optional<double> level{};  ///< a horizontal rule, which is always in view
  double width = 440;
};

/// An `<svg>` element, which is also a whole file.
std::string draw_chart(const Chart& chart);

/// For an axis of seconds: "20 us".
std::string format_time_tick(double seconds);

}  // namespace twinbench::harness
