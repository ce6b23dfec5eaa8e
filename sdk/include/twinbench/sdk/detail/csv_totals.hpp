// Rows that sum up the others, as a spreadsheet's totals and means do. They are no observations.
#pragma once

#include <twinbench/sdk/detail/csv_times.hpp>

#include <cmath>
#include <optional>
#include <span>
#include <vector>

namespace twinbench::sdk::detail {

inline bool names_total(std::string_view word) {
  return is_any_of(word, {"total", "totals", "subtotal", "sum", "summe", "gesamt", "totale",
                          "totaal", "somme", "suma"});
}

inline bool names_summary(std::string_view cell) {
  constexpr std::size_t most_words = 3;  // as in "Total, all wards"
  const std::vector<std::string_view> words = words_in(cell);
  return words.size() <= most_words &&
         std::any_of(words.begin(), words.end(), [](std::string_view word) {
           return names_total(word) ||
                  is_any_of(word, {"all", "overall", "mean", "average", "avg", "median", "min",
                                   "minimum", "max", "maximum", "count", "sd", "std", "stdev",
                                   "variance", "mittelwert", "moyenne"});
         });
}

/// The rows for which `holds`, unless they are most of the table, and so its ordinary rows.
template <class Holds>
std::optional<std::size_t> first_exception(std::size_t rows, const Holds& holds) {
  std::optional<std::size_t> first;
  std::size_t count = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (holds(row)) {
      first = first.value_or(row);
      ++count;
    }
  }
  return 2 * count <= rows ? first : std::nullopt;
}

/// Throws `CsvFault` for a row that the columns which the caller does not read mark as a total.
inline void refuse_labelled_totals(const std::vector<CsvColumn>& columns,
                                   std::span<const std::uint32_t> lines) {
  const auto times = std::find_if(columns.begin(), columns.end(), is_time_column);
  const auto refuse = [&](const CsvColumn& column, std::optional<std::size_t> row) {
    if (row) {
      const std::string cell = quoted_cell(column[*row]);
      throw CsvFault(
          lines[*row],
          (column.index == 0 ? "this row begins with " + cell
                             : "this row has " + cell + " as its " + quoted_cell(column.heading)) +
              ", unlike the others, and may be a total; delete it, or label it as they are");
    }
  };
  for (const CsvColumn& column : columns) {
    if (!column.names.empty()) {
      continue;
    }
    // A row with a time of its own is an observation, unless it says in one word that it is not.
    refuse(column, first_exception(lines.size(), [&](std::size_t row) {
             return times != columns.end() && holds_time(*times, row) ? names_total(column[row])
                                                                      : names_summary(column[row]);
           }));
    if (times != columns.end() && &column == &*times) {
      refuse(column, first_exception(lines.size(),
                                     [&](std::size_t row) { return !holds_time(column, row); }));
    } else if (times == columns.end() && column.index == 0 && lines.size() > 2) {
      refuse(column, first_exception(lines.size(), [&](std::size_t row) {
               const bool is_value = read_number(column[row], '.') ||
                                     begins_with_digit(column[row]) || column[row].starts_with('-');
               return !is_value &&
                      (column[row].empty() ? row + 1 == lines.size() : !is_missing(column[row]));
             }));
    }
  }
}

/// Where no label or time says what a row is: the first or the last, if it is the sum of the rest.
inline std::optional<std::size_t> unlabelled_total(std::span<const double> values) {
  constexpr std::size_t fewest_terms = 5;  // fewer often add up by chance
  double sum = 0;
  std::size_t terms = 0;
  for (const double value : values) {
    sum += std::isnan(value) ? 0 : value;
    terms += std::isnan(value) || value == 0 ? 0 : 1;
  }
  for (const std::size_t row : {values.size() - 1, std::size_t{0}}) {
    const double others = sum - values[row];
    const auto is_far_below = [&](double value) {
      return !(std::abs(value) >= std::abs(others) / 2);
    };
    if (terms > fewest_terms && std::abs(values[row] - others) < 1e-9 * std::abs(others) &&
        std::count_if(values.begin(), values.end(), is_far_below) + 1 == std::ssize(values)) {
      return row;
    }
  }
  return std::nullopt;
}

}  // namespace twinbench::sdk::detail
