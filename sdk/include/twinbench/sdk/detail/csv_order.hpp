// The order of a table's rows in time.
#pragma once

#include <twinbench/sdk/detail/csv_times.hpp>

#include <numeric>
#include <span>
#include <vector>

namespace twinbench::sdk::detail {

/// The columns that together give the time: the first with dates, and one with the time of day
/// beside it; or else those such as "year" and "week", the longest unit first.
inline std::vector<const CsvColumn*> time_columns(std::vector<const CsvColumn*> columns) {
  std::erase_if(columns, [](const CsvColumn* column) { return !is_time_column(*column); });
  const auto unit = [](const CsvColumn* column) {
    const bool is_date = column->rows() > 0 && WrittenTime((*column)[0]).is_time() &&
                         !WrittenTime((*column)[0]).may_wrap() && !read_number((*column)[0], '.');
    return is_date ? std::nullopt
                   : std::optional(time_unit_named(column->heading).value_or(TimeUnit::count));
  };
  std::stable_sort(
      columns.begin(), columns.end(),
      [&](const CsvColumn* left, const CsvColumn* right) { return unit(left) < unit(right); });
  return columns;
}

class RowOrder {
 public:
  RowOrder(const std::vector<const CsvColumn*>& columns, std::span<const std::uint32_t> lines)
      : columns_(columns), lines_(lines) {}

  /// The rows from the earliest to the latest. Throws `CsvFault` if that has two readings.
  [[nodiscard]] std::vector<std::size_t> find() const {
    // 01/02/2026 is read both ways. One under which the rows are already in order is the writer's.
    std::vector<std::vector<TimeKey>> readings;
    for (const bool day_first : {true, false}) {
      if (std::vector<TimeKey> keys = read_keys(day_first);
          !keys.empty() && (readings.empty() || keys != readings[0])) {
        readings.push_back(std::move(keys));
      }
    }
    if (readings.empty()) {
      throw CsvFault(0,
                     "the column " + quoted_cell(columns_[0]->heading) +
                         " has a date that does not exist, or mixes the orders of day and month");
    }
    if (std::any_of(readings.begin(), readings.end(), runs_one_way)) {
      std::erase_if(readings, [](const auto& keys) { return !runs_one_way(keys); });
    }
    std::vector<std::size_t> order = order_of(readings.front());
    if (order_of(readings.back()) != order) {
      throw CsvFault(lines_[0], "the order of the rows depends on whether " +
                                    quoted_cell((*columns_[0])[0]) +
                                    " has the day or the month first; write dates as 2026-01-31");
    }
    return order;
  }

 private:
  static bool runs_one_way(const std::vector<TimeKey>& keys) {
    return std::is_sorted(keys.begin(), keys.end()) || std::is_sorted(keys.rbegin(), keys.rend());
  }

  /// None if a cell is no date under this reading.
  [[nodiscard]] std::vector<TimeKey> read_keys(bool day_first) const {
    std::vector<TimeKey> keys(lines_.size());
    for (const CsvColumn* column : columns_) {
      for (std::size_t row = 0; row < keys.size(); ++row) {
        const std::string_view cell = (*column)[row];
        const std::optional<double> number =
            read_number(cell, cell.find(',') == std::string_view::npos ? '.' : ',');
        const std::optional<TimeKey> part =
            number ? TimeKey{*number} : WrittenTime(cell).key(day_first);
        if (!part && column == columns_[0]) {
          return {};
        }
        if (part) {
          keys[row].insert(keys[row].end(), part->begin(), part->end());
        }
      }
    }
    return keys;
  }

  /// Whether the times come round again, as weeks do that have no year beside them.
  [[nodiscard]] bool may_wrap() const {
    const std::string_view cell = (*columns_[0])[0];
    const std::optional<TimeUnit> unit = time_unit_named(columns_[0]->heading);
    return read_number(cell, '.') || read_number(cell, ',')
               ? unit != TimeUnit::year && unit != TimeUnit::count
               : WrittenTime(cell).may_wrap();
  }

  [[nodiscard]] std::vector<std::size_t> order_of(const std::vector<TimeKey>& keys) const {
    std::vector<std::size_t> order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::size_t rises = 0;
    std::size_t falls = 0;
    for (std::size_t row = 1; row < keys.size(); ++row) {
      rises += keys[row] > keys[row - 1] ? 1 : 0;
      falls += keys[row] < keys[row - 1] ? 1 : 0;
    }
    constexpr std::size_t shortest_cycle = 4;  // a year's quarters
    if (falls == 0 ||
        (may_wrap() && rises >= (shortest_cycle - 1) * falls && wraps_only(keys, true))) {
      return order;
    }
    const bool has_ties = rises + falls + 1 < keys.size();
    if (!has_ties && may_wrap() && falls >= (shortest_cycle - 1) * rises &&
        wraps_only(keys, false)) {
      return {order.rbegin(), order.rend()};
    }
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t left, std::size_t right) { return keys[left] < keys[right]; });
    const auto tie = std::adjacent_find(
        order.begin(), order.end(),
        [&](std::size_t left, std::size_t right) { return keys[left] == keys[right]; });
    if (tie != order.end()) {
      throw CsvFault(lines_[*(tie + 1)],
                     "the rows are not in order of time, and this one has the time of line " +
                         std::to_string(lines_[*tie]) + "; keep one series, oldest first");
    }
    if (may_wrap() && rises > 0) {
      throw CsvFault(lines_[std::is_sorted_until(keys.begin(), keys.end()) - keys.begin()],
                     "this row's time is before that of the row above; put the oldest row first");
    }
    return order;
  }

  /// Whether each step against the rows' direction is the end of a cycle: it falls to the start of
  /// the range of the times, from its end.
  static bool wraps_only(const std::vector<TimeKey>& keys, bool rising) {
    const auto [least, most] = std::minmax_element(keys.begin(), keys.end());
    const double span = most->front() - least->front();
    for (std::size_t row = 1; row < keys.size(); ++row) {
      const TimeKey& earlier = keys[rising ? row - 1 : row];
      const TimeKey& later = keys[rising ? row : row - 1];
      if (later < earlier && !(earlier.front() - later.front() > 0.75 * span)) {
        return false;
      }
    }
    return true;
  }

  const std::vector<const CsvColumn*>& columns_;
  std::span<const std::uint32_t> lines_;
};

/// Whether a column counts down in ones, as the numbers of rows do that were put newest first.
inline bool counts_down(const CsvColumn& column) {
  constexpr std::size_t fewest_rows = 4;
  for (std::size_t row = 1; row < column.rows(); ++row) {
    const std::optional<double> above = read_number(column[row - 1], '.');
    if (!above || read_number(column[row], '.') != *above - 1) {
      return false;
    }
  }
  return column.rows() >= fewest_rows;
}

}  // namespace twinbench::sdk::detail
