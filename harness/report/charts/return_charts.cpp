#include "report/charts/return_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "report/charts/chart.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

/// The mean over its seeds, with a 95% interval.
std::optional<ChartMark> return_mark(const PooledCase& pooled) {
  constexpr double errors = 1.96;
  const auto seeds = static_cast<double>(pooled.cases.size());
  ChartMark mark;
  double variance = 0;
  for (const CaseRecord* record : pooled.cases) {
    mark.x +=
        record->seconds->compute.estimate.median / scalar_metric(record->metrics, "moves") / seeds;
    mark.y.median += scalar_metric(record->metrics, "mean_return") / seeds;
    variance += std::pow(scalar_metric(record->metrics, "standard_error") / seeds, 2);
  }
  if (pooled.status != Status::passed || !std::isfinite(mark.x + mark.y.median)) {
    return std::nullopt;
  }
  if (std::isfinite(variance)) {
    mark.y.low = mark.y.median - errors * std::sqrt(variance);
    mark.y.high = mark.y.median + errors * std::sqrt(variance);
  }
  mark.tip = fmt::format("{}: {:.4g} at {} a move", pooled.first().name, mark.y.median,
                         format_time({mark.x}));
  return mark;
}

std::vector<ChartLine> return_lines(const Sweep& sweep) {
  std::vector<ChartLine> lines;
  for (const auto& stop : sweep.stops) {
    for (const PooledCase& pooled : stop.point->cases) {
      if (const std::optional<ChartMark> mark = return_mark(pooled)) {
        const std::string label = case_label(pooled.first(), pooled.shown_settings);
        const auto known = std::ranges::find(lines, label, &ChartLine::label);
        ChartLine& line =
            known != lines.end() ? *known : lines.emplace_back(ChartLine{label, lines.size()});
        line.marks.insert(std::ranges::upper_bound(line.marks, mark->x, {}, &ChartMark::x), *mark);
      }
    }
  }
  return lines;
}

}  // namespace

std::vector<Figure> return_figures(const RunAnalysis& analysis) {
  std::vector<Figure> figures;
  for (const SweepResult& result : analysis.sweeps) {
    if (const std::vector<ChartLine> lines = return_lines(result.sweep); !lines.empty()) {
      const std::string subject = subject_label(result.sweep.example(), result.sweep.fixed);
      const auto number = [](double value) { return fmt::format("{:.4g}", value); };
      figures.push_back({Topic::returns, 0, "return " + subject, [=] {
                           return draw_chart(
                               {"Mean return against time for a move",
                                subject,
                                {"time for a move", Spacing::automatic, format_time_tick},
                                {"mean return", Spacing::automatic, number},
                                lines});
                         }});
    }
  }
  return figures;
}

}  // namespace twinbench::harness
