#include "report/charts/sweep_charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/charts/chart.hpp"
#include "report/charts/row_charts.hpp"
#include "report/labels.hpp"

namespace twinbench::harness {
namespace {

std::string settings_label(const PooledCase& pooled) {
  return case_label(pooled.first(), pooled.shown_settings) +
         (pooled.first().other_work ? " (other work)" : "");
}

bool has_transfers(const PooledCase& pooled) {
  return pooled.total.median != pooled.compute.median;
}

/// The cases that one line goes through.
struct Track {
  std::string label;
  std::size_t style = 0;
  std::vector<std::pair<const Stop*, const PooledCase*>> visits;
};

/// A line for each setting if they are few, and otherwise for each implementation at its best.
std::vector<Track> lay_tracks(const Sweep& sweep, const LineStyles& styles) {
  constexpr std::size_t most_lines = 8;
  std::map<std::string, std::set<std::string>> labels;
  std::size_t count = 0;
  for (const Stop& stop : sweep.stops) {
    for (const PooledCase& one : stop.point->cases) {
      count += labels[one.first().implementation].insert(settings_label(one)).second ? 1 : 0;
    }
  }
  std::vector<Track> tracks;
  for (const Stop& stop : sweep.stops) {
    for (const PooledCase& one : stop.point->cases) {
      const std::string& implementation = one.first().implementation;
      const bool merged = count > most_lines && labels[implementation].size() > 1;
      const std::string label = merged ? implementation + ", best settings" : settings_label(one);
      const auto known = std::ranges::find(tracks, label, &Track::label);
      const std::size_t style = count > most_lines ? tracks.size() : styles.of(one.first());
      auto& visits =
          (known != tracks.end() ? *known : tracks.emplace_back(Track{label, style, {}})).visits;
      const auto rival = std::ranges::find_if(visits, [&](const auto& visit) {
        return visit.first == &stop && visit.second->status == Status::passed;
      });
      if (rival == visits.end() || one.status != Status::passed) {
        visits.emplace_back(&stop, &one);
      } else if (one.compute.median < rival->second->compute.median) {
        rival->second = &one;
      }
    }
  }
  return tracks;
}

ChartMark mark_for(const Stop& stop, const PooledCase& pooled, const Estimate& value,
                   const std::string& shown) {
  const bool passed = pooled.status == Status::passed;
  return {stop.value, value,
          fmt::format("{} at {}: {}{}", settings_label(pooled), format_number(stop.value), shown,
                      passed ? "" : fmt::format(" ({})", status_name(pooled.status))),
          !passed};
}

Chart blank_chart(const Sweep& sweep, std::string title, ChartAxis y) {
  return {
      std::move(title), subject_label(sweep.example(), sweep.fixed), {sweep.axis}, std::move(y)};
}

std::string time_chart(const Sweep& sweep, const LineStyles& styles) {
  Chart chart =
      blank_chart(sweep, "Time for one call", {"time", Spacing::from_zero, format_time_tick});
  for (const Track& track : lay_tracks(sweep, styles)) {
    ChartLine compute{track.label, track.style};
    ChartLine total{track.label + ", with transfers", track.style, true};
    for (const auto& [stop, one] : track.visits) {
      compute.marks.push_back(mark_for(*stop, *one, one->compute, format_time(one->compute)));
      if (has_transfers(*one)) {
        total.marks.push_back(mark_for(*stop, *one, one->total, format_time(one->total)));
      }
    }
    chart.lines.push_back(std::move(compute));
    if (!total.marks.empty()) {
      chart.lines.push_back(std::move(total));
    }
  }
  return draw_chart(chart);
}

std::string throughput_chart(const Sweep& sweep, const LineStyles& styles) {
  Chart chart = blank_chart(sweep, "Throughput, without transfers", {"", Spacing::from_zero});
  for (const Track& track : lay_tracks(sweep, styles)) {
    ChartLine& line = chart.lines.emplace_back(ChartLine{track.label, track.style});
    for (const auto& [stop, one] : track.visits) {
      if (const std::optional<Estimate> rate = throughput_of(*one)) {
        chart.y.label = one->first().work->unit + "/s";
        line.marks.push_back(mark_for(*stop, *one, *rate, format_count(rate->median)));
      }
    }
  }
  return draw_chart(chart);
}

std::string format_ratio_tick(double ratio) {
  return format_brief(ratio) + 'x';
}

std::string gpu_speedup_chart(const SweepResult& result) {
  Chart chart = blank_chart(result.sweep, "The best GPU case over the best CPU case",
                            {"speed-up", Spacing::from_zero, format_ratio_tick});
  chart.level = 1;
  for (const bool transfers : {false, true}) {
    const SweepComparison& comparison = transfers ? result.total : result.compute;
    const std::size_t style = transfers ? 3 : 4;  // which the first implementations do not have
    ChartLine line{transfers ? "with transfers" : "without transfers", style, transfers};
    for (const auto& [value, versus] : comparison.steps) {
      line.marks.push_back({value, versus.ratio,
                            fmt::format("{} over {} at {}: {}", settings_label(*versus.gpu),
                                        settings_label(*versus.cpu), format_number(value),
                                        format_ratio(versus.ratio))});
    }
    chart.lines.push_back(std::move(line));
    for (const Crossing& crossing : comparison.crossings) {
      chart.bands.push_back({crossing.below.value, crossing.above.value, crossing.value.median,
                             "near " + format_brief(crossing.value.median), style, transfers});
    }
  }
  return draw_chart(chart);
}

std::string cpu_speedup_chart(const Sweep& sweep, const LineStyles& styles) {
  Chart chart = blank_chart(sweep, "Each case over the best CPU case",
                            {"speed-up", Spacing::from_zero, format_ratio_tick});
  chart.level = 1;
  for (const Track& track : lay_tracks(sweep, styles)) {
    ChartLine line{track.label, track.style};
    for (const auto& [stop, one] : track.visits) {
      const PooledCase* best = best_case(*stop->point, true, Transfers::without);
      const std::optional<DeviceComparison> versus =
          best != nullptr && one->status == Status::passed
              ? compare_devices(*best, *one, Transfers::without)
              : std::nullopt;
      if (versus) {
        line.marks.push_back(
            mark_for(*stop, *one, versus->ratio,
                     format_ratio(versus->ratio) + " over " + settings_label(*best)));
      }
    }
    if (!line.marks.empty()) {
      chart.lines.push_back(std::move(line));
    }
  }
  return draw_chart(chart);
}

std::string lone_point_chart(const Sweep& sweep, const LineStyles& styles) {
  std::vector<TimeRow> rows;
  for (const PooledCase& one : sweep.stops.front().point->cases) {
    const bool wrong = one.status != Status::passed;
    const std::string verdict = wrong ? fmt::format(" ({})", status_name(one.status)) : "";
    rows.push_back(
        {settings_label(one) + verdict, styles.of(one.first()), one.compute, false, wrong});
    if (has_transfers(one)) {
      rows.push_back({"with transfers", styles.of(one.first()), one.total, true, wrong});
    }
  }
  return draw_times("Time for one call", subject_label(sweep.example(), sweep.fixed), rows);
}

}  // namespace

LineStyles::LineStyles(const RunAnalysis& analysis) {
  for (const PooledPoint& point : analysis.points) {
    // The first of each device leads, so that most charts have the CPU in blue and the GPU in red.
    for (const bool on_cpu : {true, false}) {
      if (const PooledCase* best = best_case(point, on_cpu, Transfers::without)) {
        auto& styles = styles_[point.example->problem];
        styles.emplace(case_label(best->first()), styles.size());
      }
    }
    for (const PooledCase& one : point.cases) {
      auto& styles = styles_[point.example->problem];
      styles.emplace(case_label(one.first()), styles.size());
    }
  }
}

std::size_t LineStyles::of(const CaseRecord& record) const {
  return styles_.at(record.problem).at(case_label(record));
}

std::vector<Figure> sweep_figures(const RunAnalysis& analysis, std::size_t index,
                                  const std::shared_ptr<const LineStyles>& styles) {
  const SweepResult& result = analysis.sweeps[index];
  const Sweep& sweep = result.sweep;
  std::vector<Figure> figures;
  const auto add = [&](const char* kind, std::string (*draw)(const Sweep&, const LineStyles&)) {
    figures.push_back(
        {Topic::sweep, index,
         fmt::format("{} {} {}", kind, sweep.axis, subject_label(sweep.example(), sweep.fixed)),
         [&sweep, styles, draw] { return draw(sweep, *styles); }});
  };
  if (sweep.axis.empty()) {
    add("time", lone_point_chart);
    return figures;
  }
  const auto anywhere = [&](bool (*holds)(const PooledPoint&)) {
    return std::ranges::any_of(sweep.stops, [&](const Stop& stop) { return holds(*stop.point); });
  };
  add("time", time_chart);
  if (anywhere([](const PooledPoint& point) { return point.cases[0].first().work.has_value(); })) {
    add("throughput", throughput_chart);
  }
  if (anywhere([](const PooledPoint& point) {
        return point.cases.size() > 1 && best_case(point, true, Transfers::without) != nullptr;
      })) {
    add("speedup", cpu_speedup_chart);
    if (!result.compute.steps.empty()) {
      figures.back().draw = [&result] { return gpu_speedup_chart(result); };
    }
  }
  return figures;
}

}  // namespace twinbench::harness
