#include "report/charts/run_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include <cmath>
#include <span>
#include "base/text.hpp"
#include "report/batch.hpp"
#include "report/charts/chart.hpp"
#include "report/charts/progress_charts.hpp"
#include "report/charts/return_charts.hpp"
#include "report/charts/row_charts.hpp"
#include "report/charts/sweep_charts.hpp"
#include "report/labels.hpp"

namespace twinbench::harness {
namespace {

/// The cases that differ only in their threads, by their label without those.
using ThreadGroups = std::map<std::string, std::map<std::int64_t, const PooledCase*>>;

ThreadGroups thread_groups(const PooledPoint& point) {
  ThreadGroups groups;
  for (const PooledCase& one : point.cases) {
    const auto found = one.first().settings.find("threads");
    if (found != one.first().settings.end() && one.status == Status::passed &&
        std::holds_alternative<std::int64_t>(found->second)) {
      Values others = one.shown_settings;
      others.erase("threads");
      groups[case_label(one.first(), others)].emplace(std::get<std::int64_t>(found->second), &one);
    }
  }
  std::erase_if(groups, [](const auto& group) { return group.second.size() < 2; });
  return groups;
}

std::string thread_chart(const PooledPoint& point) {
  const ThreadGroups groups = thread_groups(point);
  const std::int64_t fewest = groups.begin()->second.begin()->first;
  Chart chart{"Thread scaling",
              point_subject(point),
              {"threads"},
              {fmt::format("speed-up over {}", count_of(fewest, "thread")), Spacing::from_zero}};
  ChartLine ideal{
      .label = "in proportion to the threads", .style = 4, .dashed = true, .marked = false};
  for (const auto& [label, members] : groups) {
    ChartLine& line = chart.lines.emplace_back(ChartLine{label, chart.lines.size()});
    const auto& [least, base] = *members.begin();
    if (least != fewest) {
      line.label += fmt::format(" (over {})", count_of(least, "thread"));
    }
    for (const auto& [threads, one] : members) {
      if (const std::optional<DeviceComparison> versus =
              compare_devices(*base, *one, Transfers::without)) {
        line.marks.push_back(
            {static_cast<double>(threads), versus->ratio,
             fmt::format("{} on {}: {}", label, threads, format_ratio(versus->ratio))});
      }
    }
  }
  for (const ChartMark& mark : chart.lines.front().marks) {
    ideal.marks.push_back({mark.x, {mark.x / static_cast<double>(fewest)}});
  }
  chart.lines.push_back(std::move(ideal));
  return draw_chart(chart);
}

std::string split_chart(std::span<const PooledPoint> points) {
  Values common = points.front().shown_parameters;
  for (const PooledPoint& point : points) {
    common = common_values(std::move(common), point.shown_parameters);
  }
  std::vector<SplitRow> rows;
  for (const PooledPoint& point : points) {
    Values own = point.shown_parameters;
    std::erase_if(own, [&](const auto& entry) { return common.contains(entry.first); });
    for (const bool on_cpu : {true, false}) {
      if (const PooledCase* best = best_case(point, on_cpu, Transfers::with)) {
        rows.push_back({(own.empty() ? "" : format_values(own, " ") + ": ") +
                            case_label(best->first(), best->shown_settings),
                        std::max(best->setup, 0.0),
                        std::max(best->total.median - best->compute.median, 0.0),
                        best->compute.median});
      }
    }
  }
  return draw_split("Setup, transfer and compute of the best case on each device",
                    subject_label(*points.front().example, common), rows);
}

void add_splits(std::span<const PooledPoint> points, std::vector<Figure>& figures) {
  constexpr std::size_t most_points = 12;
  const auto has_row = [](const PooledPoint& point) {
    return std::ranges::count(point.cases, Status::passed, &PooledCase::status) > 0;
  };
  while (!points.empty()) {
    std::size_t count = 1;
    while (count < std::min(points.size(), most_points) &&
           points[count].family == points[0].family) {
      ++count;
    }
    if (const auto own = points.first(count); std::ranges::any_of(own, has_row)) {
      figures.push_back({Topic::split, 0, "split " + subject_label(*own[0].example, {}),
                         [own] { return split_chart(own); }});
    }
    points = points.subspan(count);
  }
}

/// Keeps the lowest and the highest of each run of marks, which look the same as them all.
std::vector<ChartMark> thinned(const std::vector<ChartMark>& marks) {
  constexpr std::size_t most_runs = 500;
  const std::size_t length = marks.size() / most_runs + 1;
  std::vector<ChartMark> kept;
  for (std::size_t first = 0; first < marks.size(); first += length) {
    const auto run = std::span(marks).subspan(first, std::min(length, marks.size() - first));
    const auto [low, high] =
        std::ranges::minmax_element(run, {}, [](const ChartMark& mark) { return mark.y.median; });
    kept.push_back(*std::min(low, high));
    if (low != high) {
      kept.push_back(*std::max(low, high));
    }
  }
  return kept;
}

void add_batches(const PooledPoint& point, std::vector<Figure>& figures) {
  auto passed = std::ranges::find(point.cases, Status::passed, &PooledCase::status);
  if (passed == point.cases.end()) {  // one member that fell short does not spoil the rest
    passed = std::ranges::find(point.cases, Status::unconverged, &PooledCase::status);
  }
  const std::optional<Batch> batch =
      passed != point.cases.end() ? batch_of(passed->first()) : std::nullopt;
  if (!batch) {
    return;
  }
  const CaseRecord& record = passed->first();
  for (const auto& [name, numbers] : batch->metrics) {
    const auto draw = [&point, &record, batch, name, numbers] {
      ChartLine line{fmt::format("{}, seed {}", case_label(record), record.seed)};
      for (std::size_t index = 0; index < numbers->size(); ++index) {
        if (std::isfinite((*numbers)[index])) {
          line.marks.push_back({(*batch->values)[index], {(*numbers)[index]}});
        }
      }
      std::ranges::stable_sort(line.marks, {}, &ChartMark::x);
      line.marks = thinned(line.marks);
      line.marked = line.marks.size() <= 40;
      return draw_chart(
          {name,
           point_subject(point),
           {batch->varied},
           {name, Spacing::automatic, [](double value) { return fmt::format("{:.5g}", value); }},
           {line}});
    };
    figures.push_back(
        {Topic::batch, 0, fmt::format("batch {} {}", name, point_subject(point)), draw});
  }
}

}  // namespace

std::string point_subject(const PooledPoint& point) {
  return subject_label(*point.example, point.shown_parameters);
}

std::vector<Figure> plan_figures(const RunAnalysis& analysis) {
  std::vector<Figure> figures;
  const auto styles = std::make_shared<const LineStyles>(analysis);
  for (std::size_t index = 0; index < analysis.sweeps.size(); ++index) {
    std::ranges::move(sweep_figures(analysis, index, styles), std::back_inserter(figures));
  }
  std::ranges::move(return_figures(analysis), std::back_inserter(figures));
  std::ranges::move(progress_figures(analysis), std::back_inserter(figures));
  for (const PooledPoint& point : analysis.points) {
    if (!thread_groups(point).empty()) {
      figures.push_back({Topic::threads, 0, "threads " + point_subject(point),
                         [&point] { return thread_chart(point); }});
    }
  }
  add_splits(analysis.points, figures);
  for (const PooledPoint& point : analysis.points) {
    add_batches(point, figures);
  }
  return figures;
}

}  // namespace twinbench::harness
