#include "report/charts/progress_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/charts/chart.hpp"
#include "report/labels.hpp"

namespace twinbench::harness {
namespace {

std::vector<ChartLine> progress_lines(const PooledPoint& point) {
  std::vector<ChartLine> lines;
  for (const PooledCase& pooled : point.cases) {
    const CaseRecord& record = pooled.first();
    const auto* evaluations = find_value<std::vector<double>>(record.metrics, "evaluations_so_far");
    const auto* costs = find_value<std::vector<double>>(record.metrics, "cost_so_far");
    if (evaluations == nullptr || costs == nullptr || costs->size() != evaluations->size() ||
        (record.status != Status::passed && record.status != Status::unconverged)) {
      continue;
    }
    ChartLine line{case_label(record, pooled.shown_settings), lines.size()};
    for (std::size_t stop = 0; stop < costs->size(); ++stop) {
      if (std::isfinite((*costs)[stop])) {
        line.marks.push_back({(*evaluations)[stop], {(*costs)[stop]}});
      }
    }
    line.marked = false;
    if (line.marks.size() > 1) {
      lines.push_back(std::move(line));
    }
  }
  return lines;
}

}  // namespace

std::vector<Figure> progress_figures(const RunAnalysis& analysis) {
  std::vector<Figure> figures;
  for (const PooledPoint& point : analysis.points) {
    if (const std::vector<ChartLine> lines = progress_lines(point); !lines.empty()) {
      const std::string subject = point_subject(point);
      const auto number = [](double value) { return fmt::format("{:.3g}", value); };
      figures.push_back({Topic::progress, 0, "progress " + subject, [=] {
                           return draw_chart({"Best cost against evaluations",
                                              subject,
                                              {"evaluations in a run"},
                                              {"median best cost", Spacing::automatic, number},
                                              lines});
                         }});
    }
  }
  return figures;
}

}  // namespace twinbench::harness
