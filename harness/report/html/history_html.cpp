#include "report/html/history_html.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "report/charts/chart.hpp"
#include "report/markup.hpp"
#include "report/tracking_words.hpp"

namespace twinbench::harness {
namespace {

// Places in the charts' palette.
constexpr std::size_t measured_style = 0;
constexpr std::size_t worse_style = 1;
constexpr std::size_t better_style = 2;
constexpr std::size_t mark_style = 3;

/// Points are evenly spaced, whatever the time between them. `first` is the first that is drawn.
ChartAxis history_axis(const Series& series, std::size_t first) {
  constexpr Timestamp two_days = Timestamp{2} * 86'400 * 1'000'000;
  const bool brief =
      series.points.back().occasion->time - series.points[first].occasion->time < two_days;
  return {"run (UTC)", Spacing::linear, [&series, brief](double place) -> std::string {
            if (place < 0 || place >= static_cast<double>(series.points.size()) ||
                place != std::floor(place)) {
              return "";
            }
            const Timestamp time = series.points[static_cast<std::size_t>(place)].occasion->time;
            return brief ? format_timestamp(time).substr(11, 5) : format_date(time);
          }};
}

std::vector<ChartBand> history_bands(const Assessment& assessment, std::size_t first) {
  const Series& series = *assessment.series;
  std::vector<ChartBand> bands;
  const auto add = [&](std::size_t index, std::string label, std::size_t style) {
    if (const auto at = static_cast<double>(index); index > first) {
      bands.push_back({at - 1, at, at - 0.5, std::move(label), style, style == mark_style});
    }
  };
  for (const Change& change : assessment.trend.changes()) {
    const std::string range = commit_range(*series.points[change.index - 1].occasion,
                                           *series.points[change.index].occasion);
    add(change.index, format_change(change.ratio) + ' ' + (change.gradual ? "gradually" : range),
        change.worse ? worse_style : better_style);
  }
  std::map<std::size_t, std::vector<std::string>> marked;
  for (const Mark& mark : series.marks) {
    marked[mark.index].push_back(mark.transition.what);
  }
  for (const auto& [index, names] : marked) {
    add(index, join(names, ", "), mark_style);
  }
  return bands;
}

std::string history_chart(const Assessment& assessment) {
  constexpr std::size_t most_points = 365;
  constexpr std::size_t most_markers = 120;
  const Series& series = *assessment.series;
  const std::size_t count = std::min(most_points, series.points.size());
  const std::size_t first = series.points.size() - count;
  const bool is_time = series.unit == seconds_unit;
  Chart chart{
      .title = series.name,
      .subtitle = standing_cell(assessment.standing).text + " · " + describe_conditions(series),
      .x = history_axis(series, first),
      .y = {is_time ? "time" : series.unit, Spacing::automatic,
            is_time ? format_time_tick : format_brief},
      .bands = history_bands(assessment, first),
      .width = 660};
  ChartLine measured{.label = first > 0 ? fmt::format("the last {} points", count) : "measured",
                     .style = measured_style,
                     .joined = count > most_markers,
                     .marked = count <= most_markers};
  for (std::size_t index = first; index < series.points.size(); ++index) {
    const auto& [occasion, value] = series.points[index];
    measured.marks.push_back({static_cast<double>(index),
                              {value},
                              fmt::format("{} {}: {}", format_timestamp(occasion->time),
                                          occasion->commit, format_series_value(series, value))});
  }
  ChartLine fitted{.label = "level", .style = worse_style, .marked = false};
  for (const Level& level : assessment.trend.levels()) {
    if (const Estimate value{assessment.trend.value_at(level.median)}; level.end > first) {
      fitted.marks.push_back({static_cast<double>(std::max(level.begin, first)), value});
      fitted.marks.push_back({static_cast<double>(level.end - 1), value});
    }
  }
  chart.lines = {std::move(measured), std::move(fitted)};
  return draw_chart(chart);
}

void add_history_rows(const Assessment& assessment, DataTable& standings, DataTable& events) {
  const Series& series = *assessment.series;
  const Trend& trend = assessment.trend;
  Datum level;
  if (!series.points.empty()) {
    const double value = trend.value_at(trend.levels().back().median);
    level = {format_series_value(series, value), value};
  }
  standings.rows.push_back({{{series.name},
                             {standing_cell(assessment.standing).text},
                             {std::to_string(series.points.size()), series.points.size()},
                             level,
                             {describe_standing(assessment)},
                             {describe_conditions(series)}}});
  const auto add_event = [&](const Occasion& occasion, std::string text) {
    events.rows.push_back({{{series.name}, {format_timestamp(occasion.time)}, {std::move(text)}}});
  };
  for (const Change& change : trend.changes()) {
    add_event(*series.points[change.index].occasion, describe_change(series, change));
  }
  for (const Mark& mark : series.marks) {
    add_event(*mark.transition.after, describe_transition(mark.transition));
  }
  if (series.digest_change) {
    add_event(*series.digest_change->after, describe_transition(*series.digest_change));
  }
}

std::string history_alarm(const std::vector<const Assessment*>& ordered) {
  constexpr std::size_t most_listed = 20;
  const std::size_t failing = std::ranges::count_if(ordered, &Assessment::fails);
  std::string items;
  for (const Assessment* assessment : std::span(ordered).first(std::min(failing, most_listed))) {
    items += html_around("li", html_text("b", assessment->series->name) +
                                   escape_xml(": " + describe_standing(*assessment)));
  }
  return failing == 0
             ? ""
             : html_around(
                   R"(div class="alarm" role="alert")",
                   html_text("strong",
                             fmt::format("{} series got slower or stopped passing", failing)) +
                       html_around("ul", items));
}

}  // namespace

HtmlSection history_section(std::span<const Assessment> assessments, double threshold) {
  const auto has_line = [](const Assessment& one) { return one.series->points.size() > 1; };
  if (std::ranges::none_of(assessments, has_line) &&
      std::ranges::none_of(assessments, &Assessment::fails)) {
    return {};
  }
  std::vector<const Assessment*> ordered;
  for (const Assessment& assessment : assessments) {
    ordered.push_back(&assessment);
  }
  std::ranges::stable_sort(ordered, {}, &Assessment::standing);

  constexpr std::size_t most_charts = 60;
  DataTable standings{{"series", "standing", "points", "level", "detail", "machine and method"}};
  DataTable events{{"series", "time", "change"}};
  std::string charts;
  std::size_t lines = 0;
  for (const Assessment* assessment : ordered) {
    add_history_rows(*assessment, standings, events);
    if (has_line(*assessment) && ++lines <= most_charts) {
      charts += history_chart(*assessment);
    }
  }
  standings.drop_empty_columns();
  std::ranges::stable_sort(events.rows, std::greater(),
                           [](const DataRow& row) { return row.cells[1].text; });
  const std::string note = fmt::format(
      "{} A change counts from {:g}%. A solid rule marks a change, with its commits; a dashed one "
      "marks another driver, compiler or setting.{}",
      count_standings(assessments), 100 * threshold,
      lines > most_charts
          ? fmt::format(" The gravest {} are drawn; --only chooses others.", most_charts)
          : "");
  return {
      "history", "History",
      html_text(R"(p class="note")", note) + html_around(R"(div class="charts")", charts) +
          (events.rows.empty() ? "" : html_text("h3", "Changes") + html_table(events, "changes")) +
          html_folded("Every series", html_table(standings, "series")),
      history_alarm(ordered)};
}

}  // namespace twinbench::harness
