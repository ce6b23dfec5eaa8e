#include "report/run_figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/batch.hpp"
#include "report/chart.hpp"
#include "report/labels.hpp"
#include "report/row_charts.hpp"
#include "report/sweep_charts.hpp"

namespace twinbench::harness {
namespace {

std::string point_subject(const CaseRecord& record) {
  return subject_label(record, named_in(record, record.parameters));
}

/// The contenders that differ only in their threads, by their label without those.
using ThreadGroups = std::map<std::string, std::map<std::int64_t, const Contender*>>;

ThreadGroups thread_groups(const PooledPoint& point) {
  ThreadGroups groups;
  for (const Contender& one : point.contenders) {
    const auto found = one.first().settings.find("threads");
    if (found != one.first().settings.end() && one.status == Status::passed &&
        std::holds_alternative<std::int64_t>(found->second)) {
      Values others = named_in(one.first(), one.first().settings);
      others.erase("threads");
      groups[one.first().implementation + (others.empty() ? "" : ' ' + format_values(others, " "))]
          .emplace(std::get<std::int64_t>(found->second), &one);
    }
  }
  std::erase_if(groups, [](const auto& group) { return group.second.size() < 2; });
  return groups;
}

std::string thread_chart(const PooledPoint& point) {
  const ThreadGroups groups = thread_groups(point);
  const std::int64_t fewest = groups.begin()->second.begin()->first;
  Chart chart{"Thread scaling",
              point_subject(*point.example),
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
      if (const std::optional<Duel> duel = hold_duel(*base, *one, Transfers::without)) {
        line.marks.push_back(
            {static_cast<double>(threads), duel->ratio,
             fmt::format("{} on {}: {}", label, threads, format_ratio(duel->ratio))});
      }
    }
  }
  for (const ChartMark& mark : chart.lines.front().marks) {
    ideal.marks.push_back({mark.x, {mark.x / static_cast<double>(fewest)}});
  }
  chart.lines.push_back(std::move(ideal));
  return draw_chart(chart);
}

void add_splits(const RunAnalysis& analysis, std::vector<Figure>& figures) {
  std::vector<std::pair<std::string, std::vector<SplitRow>>> charts;
  for (const PooledPoint& point : analysis.points) {
    const CaseRecord& example = *point.example;
    const std::string subject = subject_label(example, {});
    constexpr std::size_t most_rows = 24;
    if (charts.empty() || charts.back().first != subject ||
        charts.back().second.size() >= most_rows) {
      charts.push_back({subject, {}});
    }
    for (const bool on_cpu : {true, false}) {
      if (const Contender* best = best_contender(point, on_cpu, Transfers::with)) {
        const std::string where = format_values(named_in(example, example.parameters), " ");
        charts.back().second.push_back(
            {(where.empty() ? "" : where + ": ") + case_label(best->first()),
             std::max(best->setup, 0.0), std::max(best->total.median - best->compute.median, 0.0),
             best->compute.median});
      }
    }
  }
  for (auto& [subject, rows] : charts) {
    if (!rows.empty()) {
      figures.push_back({Topic::split, 0, "split " + subject, [subject, rows] {
                           return draw_split("Setup, transfer and compute",
                                             subject + ": the best case on each device", rows);
                         }});
    }
  }
}

void add_batches(const PooledPoint& point, std::vector<Figure>& figures) {
  const auto passed = std::ranges::find(point.contenders, Status::passed, &Contender::status);
  const std::optional<Batch> batch =
      passed != point.contenders.end() ? batch_of(passed->first()) : std::nullopt;
  if (!batch) {
    return;
  }
  const CaseRecord& record = passed->first();
  for (const auto& [name, numbers] : batch->metrics) {
    const auto draw = [&record, batch, name, numbers] {
      ChartLine line{fmt::format("{}, seed {}", case_label(record), record.seed)};
      for (std::size_t index = 0; index < numbers->size(); ++index) {
        line.marks.push_back({(*batch->values)[index], {(*numbers)[index]}});
      }
      std::ranges::stable_sort(line.marks, {}, &ChartMark::x);
      line.marked = line.marks.size() <= 40;
      return draw_chart(
          {name,
           point_subject(record),
           {batch->varied},
           {name, Spacing::automatic, [](double value) { return fmt::format("{:.5g}", value); }},
           {line}});
    };
    figures.push_back(
        {Topic::batch, 0, fmt::format("batch {} {}", name, point_subject(record)), draw});
  }
}

}  // namespace

std::vector<Figure> plan_figures(const RunAnalysis& analysis) {
  std::vector<Figure> figures;
  const auto styles = std::make_shared<const LineStyles>(analysis);
  for (std::size_t index = 0; index < analysis.sweeps.size(); ++index) {
    std::ranges::move(sweep_figures(analysis, index, styles), std::back_inserter(figures));
  }
  for (const PooledPoint& point : analysis.points) {
    if (!thread_groups(point).empty()) {
      figures.push_back({Topic::threads, 0, "threads " + point_subject(*point.example),
                         [&point] { return thread_chart(point); }});
    }
  }
  add_splits(analysis, figures);
  for (const PooledPoint& point : analysis.points) {
    add_batches(point, figures);
  }
  return figures;
}

}  // namespace twinbench::harness
