#include "report/text/history_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"
#include "report/labels.hpp"
#include "report/tracking_words.hpp"
#include "tracking/noise.hpp"

namespace twinbench::harness {
namespace {

/// A column is the median of its share of the points. The scale is that of the levels, with room
/// for a tenth at least, so that neither an outlier flattens a step nor noise looks like one.
std::string sparkline(const Assessment& assessment) {
  constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  constexpr std::size_t widest = 40;
  constexpr double least_span = 0.1;
  const Trend& trend = assessment.trend;
  std::vector<double> heights;
  for (const Level& level : trend.levels()) {
    heights.push_back(std::log(trend.value_at(level.median)));
  }
  if (const std::optional<Flips>& flips = trend.flips()) {
    heights.push_back(std::log(trend.value_at(flips->low)));
    heights.push_back(std::log(trend.value_at(flips->high)));
  }
  const auto [lowest, highest] = std::ranges::minmax(heights);
  const double span = std::max(least_span, 1.2 * (highest - lowest));
  const std::vector<double> values = assessment.series->values();
  const std::size_t width = std::min(widest, values.size());
  std::string line;
  for (std::size_t column = 0; column < width; ++column) {
    const std::size_t begin = column * values.size() / width;
    const auto share =
        std::span(values).subspan(begin, (column + 1) * values.size() / width - begin);
    const double height = std::log(median_of({share.begin(), share.end()}));
    const double place = (height - (lowest + highest) / 2) / span + 0.5;
    line += bars.at(static_cast<std::size_t>(std::clamp(place * bars.size(), 0.0, 7.0)));
  }
  return line;
}

std::string series_text(const Assessment& assessment, const Painter& paint) {
  const Series& series = *assessment.series;
  const Cell standing = standing_cell(assessment.standing);
  std::string text = fmt::format("{}  {}\n", paint(series.name, Style::bold),
                                 paint(describe_conditions(series), Style::dim));
  if (!series.points.empty()) {
    const Trend& trend = assessment.trend;
    text += fmt::format(
        "  {}  {}, {} to {}, now at {}\n", sparkline(assessment),
        count_of(series.points.size(), "point"), format_date(series.points.front().occasion->time),
        format_date(series.points.back().occasion->time),
        paint(format_series_value(series, trend.value_at(trend.levels().back().median))));
  }
  std::multimap<std::size_t, std::string> events;
  for (const Change& change : assessment.trend.changes()) {
    events.emplace(change.index,
                   paint(describe_change(series, change), change.worse ? Style::bad : Style::good));
  }
  for (const Mark& mark : series.marks) {
    events.emplace(mark.index, paint(describe_transition(mark.transition), Style::dim));
  }
  for (const auto& [index, event] : events) {
    text += fmt::format("  {:>6}  {}\n", fmt::format("#{}", index), event);
  }
  if (assessment.standing != Standing::steady) {
    text += fmt::format("  {}: {}\n", paint(standing.text, standing.style),
                        paint(describe_standing(assessment)));
  }
  return text;
}

}  // namespace

std::string format_history(const History& history, std::span<const Assessment> assessments,
                           const Painter& paint) {
  std::string text;
  for (const Assessment& assessment : assessments) {
    text += series_text(assessment, paint) + '\n';
  }
  text += count_standings(assessments) + '\n';
  for (const std::string& note : describe_left_out(history)) {
    text += note + '\n';
  }
  return text;
}

std::string format_imports(std::span<const ImportCount> counts, const Painter& paint) {
  std::string lines;
  for (const ImportCount& count : counts) {
    lines += fmt::format("{}: added {}{}{}\n", paint(count.path),
                         count_of(count.added, count.has_cases ? "case" : "value"),
                         count.known > 0 ? fmt::format("; {} already there", count.known) : "",
                         count.missing > 0 ? fmt::format("; passed over {} without a value",
                                                         count_of(count.missing, "row"))
                                           : "");
  }
  for (const RunHeader* run : joined_runs(counts)) {
    lines +=
        paint(fmt::format("The shards are joined as run {}{}.", run->id, state_note(*run))) + '\n';
  }
  return lines;
}

}  // namespace twinbench::harness
