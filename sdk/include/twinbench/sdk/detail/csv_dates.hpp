// The times of a table's rows as numbers, for a model that needs more than their order.
#pragma once

#include <twinbench/sdk/detail/csv_order.hpp>

#include <chrono>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace twinbench::sdk::detail {

inline constexpr double seconds_in_a_day = 86400;

/// Days since 1970, for a whole date, or for a year and a month, which stand for its first day.
/// Nothing if the cell is no such date with the day before the month, or after it, as `day_first`
/// says.
inline std::optional<double> days_of(std::string_view cell, bool day_first) {
  const std::string compact(cell);
  const bool is_compact =
      cell.size() == 8 && cell.find_first_not_of("0123456789") == std::string_view::npos;
  const WrittenTime written(is_compact ? compact.substr(0, 4) + '-' + compact.substr(4, 2) + '-' +
                                             compact.substr(6)
                                       : compact);
  const std::vector<std::string_view> words = words_in(cell);
  const bool counts_weeks = std::any_of(words.begin(), words.end(), [](std::string_view word) {
    return is_any_of(word, {"w", "wk", "week", "q", "quarter"});
  });
  const std::optional<TimeKey> key =
      written.is_time() && !counts_weeks ? written.key(day_first) : std::nullopt;
  constexpr double latest_year = 9999;
  constexpr double most_months = 12;
  if (!key || key->size() < 3 || key->front() < 1000 || key->front() > latest_year ||
      (*key)[1] > most_months) {
    return std::nullopt;
  }
  const auto part = [&](std::size_t index) { return static_cast<int>((*key)[index]); };
  const std::chrono::year_month_day date =
      std::chrono::year(part(0)) / part(1) / (key->size() > 3 ? part(2) : 1);
  if (!date.ok()) {
    return std::nullopt;
  }
  return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) +
         key->back() / seconds_in_a_day;
}

struct TimeSource {
  const CsvColumn* column;
  bool are_dates = false;
  const CsvColumn* clock = nullptr;  ///< the time of day, where that stands apart from the date
};

/// Throws `CsvFault` unless the columns give the time in one way.
inline TimeSource time_source(const std::vector<const CsvColumn*>& candidates) {
  const std::vector<const CsvColumn*> columns = time_columns(candidates);
  const auto holds_numbers = [](const CsvColumn* column) {
    const bool is_dated = is_any_of(column->heading, {"date", "datetime", "timestamp"});
    return !is_dated && (read_number((*column)[0], '.') || read_number((*column)[0], ','));
  };
  for (const CsvColumn* column : columns) {
    if (holds_numbers(column) && is_any_of(column->heading, {"time", "t"})) {
      return {column};
    }
  }
  if (columns.empty() || (holds_numbers(columns[0]) && columns.size() > 1)) {
    throw CsvFault(
        0, "it needs one column with the time of each row: dates, or numbers headed 'time'");
  }
  TimeSource source{columns[0], !holds_numbers(columns[0])};
  for (const CsvColumn* column : std::span(columns).subspan(1)) {
    const std::string_view cell = (*column)[0];
    source.clock = cell.substr(0, 3).find(':') != std::string_view::npos ? column : source.clock;
  }
  return source;
}

/// Throws `CsvFault` for a cell that is no date, and if the dates have two readings.
inline std::vector<double> read_dates(const TimeSource& source,
                                      std::span<const std::uint32_t> lines) {
  const CsvColumn& column = *source.column;
  std::vector<std::vector<double>> readings;
  std::size_t furthest = 0;
  for (const bool day_first : {true, false}) {
    std::vector<double> days;
    while (days.size() < lines.size()) {
      const std::optional<double> day = days_of(column[days.size()], day_first);
      const std::optional<TimeKey> clock =
          source.clock != nullptr ? WrittenTime((*source.clock)[days.size()]).key(day_first)
                                  : TimeKey{0};
      if (!day || !clock) {
        break;
      }
      days.push_back(*day + clock->back() / seconds_in_a_day);
    }
    furthest = std::max(furthest, days.size());
    if (days.size() == lines.size() && (readings.empty() || days != readings[0])) {
      readings.push_back(std::move(days));
    }
  }
  if (readings.empty()) {
    throw CsvFault(lines[furthest], quoted_cell(column[furthest]) +
                                        " is not a date with a year of four digits; write dates as "
                                        "2026-01-31, or numbers under the heading 'time'");
  }
  const auto is_unordered = [](const std::vector<double>& days) {
    return !std::is_sorted(days.begin(), days.end()) && !std::is_sorted(days.rbegin(), days.rend());
  };
  if (!std::all_of(readings.begin(), readings.end(), is_unordered)) {
    std::erase_if(readings, is_unordered);
  }
  if (readings.size() > 1) {
    throw CsvFault(lines[0], "dates such as " + quoted_cell(column[0]) +
                                 " may have the day or the month first; write them as 2026-01-31");
  }
  return readings[0];
}

}  // namespace twinbench::sdk::detail
