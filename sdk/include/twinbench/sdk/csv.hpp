// Tables as people save them. The delimiter is a comma, a semicolon, a tab, a bar or spaces. There
// may be a byte order mark, any line endings, quotes, a title above the header, notes below the
// table, R's row names, and blank lines. Names in the header match in any letter case. Nothing that
// has two readings is guessed at, and a row that may be a total is refused.
#pragma once

#include <twinbench/sdk/detail/csv_dates.hpp>
#include <twinbench/sdk/detail/csv_order.hpp>
#include <twinbench/sdk/detail/csv_totals.hpp>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <numeric>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::sdk {

/// Its message is "FILE:LINE: cause", or "FILE: cause".
class CsvError : public std::runtime_error {
 public:
  CsvError(const std::string& file, std::size_t line, const std::string& cause)
      : std::runtime_error(file + (line > 0 ? ":" + std::to_string(line) : "") + ": " + cause) {}
};

/// Some columns of a file. Every member throws `CsvError`.
class CsvTable {
 public:
  static constexpr std::uintmax_t max_bytes = std::uintmax_t{256} << 20;

  /// Keeps the columns `required` and those of `optional` that exist. With no names at all, the
  /// file must have a single column, which is then called "".
  explicit CsvTable(std::string path, const std::vector<std::string>& required = {},
                    const std::vector<std::string>& optional = {})
      : path_(std::move(path)) {
    try {
      const std::string text = detail::without_byte_order_mark(read_bytes(path_));
      if (text.find('\0') != std::string::npos) {
        throw detail::CsvFault(0, "it is not text; save it as CSV in UTF-8");
      }
      const detail::CsvHeader header = find_header(text, required);
      delimiter_ = header.delimiter;
      keep_context(header.records);
      for (const auto* names : {&required, &optional}) {
        for (const std::string& name : *names) {
          keep_column(header.records, name);
        }
      }
      if (required.empty() && optional.empty()) {
        columns_.at(0).names = {""};
      }
      lines_ = detail::CsvRowReader(header.records).read(columns_);
      detail::refuse_labelled_totals(columns_, lines_);
    } catch (const detail::CsvFault& fault) {
      throw CsvError(path_, fault.line, fault.what());
    }
  }

  /// The names in a file's header, without any that are empty, as above R's row names.
  static std::vector<std::string> headings(const std::string& path) {
    try {
      const std::string text = detail::without_byte_order_mark(read_bytes(path));
      const auto header = detail::header_above_values(detail::header_candidates(text));
      if (!header) {
        throw detail::CsvFault(0, "it needs a header that names its columns");
      }
      std::vector<std::string> names = header->records.cells();
      std::erase(names, "");
      return names;
    } catch (const detail::CsvFault& fault) {
      throw CsvError(path, fault.line, fault.what());
    }
  }

  [[nodiscard]] std::size_t rows() const { return lines_.size(); }

  /// The line, from 1, on which a row begins.
  [[nodiscard]] std::size_t line(std::size_t row) const { return lines_.at(row); }

  [[nodiscard]] bool has(std::string_view name) const { return find(name) != nullptr; }

  [[nodiscard]] std::string_view text(std::string_view name, std::size_t row) const {
    return column_named(name)[row];
  }

  /// An empty cell, or a word such as NA or null, is missing, and gives NaN. All else is a finite
  /// number, with either a point or a comma as the decimal mark throughout.
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const {
    return numbers_of(column_named(name));
  }

  /// For a column that is a series in time: its rows, from the earliest to the latest. Other
  /// columns give the order, if they hold dates or have a heading such as "year" or "time".
  [[nodiscard]] std::vector<std::size_t> rows_in_time_order(std::string_view name) const {
    std::vector<const detail::CsvColumn*> others;
    for (const detail::CsvColumn& column : columns_) {
      if (&column != find(name)) {
        others.push_back(&column);
      }
    }
    if (const std::vector<const detail::CsvColumn*> times = detail::time_columns(others);
        !times.empty()) {
      try {
        return detail::RowOrder(times, lines_).find();
      } catch (const detail::CsvFault& fault) {
        throw CsvError(path_, fault.line, fault.what());
      }
    }
    if (!others.empty() && others[0]->index == 0 && detail::counts_down(*others[0])) {
      throw error(0,
                  "the first column counts down, so the newest row may be first; put the oldest "
                  "first, or head that column 'time'");
    }
    if (const std::optional<std::size_t> row = detail::unlabelled_total(numbers(name))) {
      throw error(*row,
                  "this value is the sum of all the others, and may be a total; delete it, or add "
                  "a column 'time' that numbers the rows");
    }
    std::vector<std::size_t> order(rows());
    std::iota(order.begin(), order.end(), 0);
    return order;
  }

  struct Times {
    std::vector<double> values;  ///< of each row, in the file's order
    bool are_dates = false;      ///< they are then days since 1970
  };

  /// The time of each row, from a column that was not asked for. That is the one headed "time" or
  /// "t", or else the first with whole dates, or else the only one with a heading such as "day".
  /// There are none if the table has no other columns than those asked for.
  [[nodiscard]] std::optional<Times> times() const {
    std::vector<const detail::CsvColumn*> others;
    for (const detail::CsvColumn& column : columns_) {
      if (column.names.empty() && !column.heading.empty()) {
        others.push_back(&column);
      }
    }
    if (others.empty()) {
      return std::nullopt;
    }
    try {
      const detail::TimeSource source = detail::time_source(others);
      return source.are_dates ? Times{detail::read_dates(source, lines_), true}
                              : Times{time_numbers(*source.column)};
    } catch (const detail::CsvFault& fault) {
      throw CsvError(path_, fault.line, fault.what());
    }
  }

  /// For the caller's own objections to a row.
  [[nodiscard]] CsvError error(std::size_t row, const std::string& cause) const {
    return {path_, line(row), cause};
  }

 private:
  [[nodiscard]] std::vector<double> time_numbers(const detail::CsvColumn& column) const {
    std::vector<double> values = numbers_of(column);
    const auto missing =
        std::find_if(values.begin(), values.end(), [](double time) { return std::isnan(time); });
    if (missing != values.end()) {
      throw error(missing - values.begin(), "this row has no time");
    }
    return values;
  }

  [[nodiscard]] const detail::CsvColumn& column_named(std::string_view name) const {
    const detail::CsvColumn* column = find(name);
    if (column == nullptr) {
      throw CsvError(path_, 0, "the column " + detail::quoted_cell(name) + " was not read");
    }
    return *column;
  }

  [[nodiscard]] std::vector<double> numbers_of(const detail::CsvColumn& column) const {
    const char mark = decimal_mark(column);
    std::vector<double> result(rows(), std::numeric_limits<double>::quiet_NaN());
    for (std::size_t row = 0; row < rows(); ++row) {
      const std::string_view cell = column[row];
      if (const std::optional<double> number = detail::read_number(cell, mark)) {
        result[row] = *number;
      } else if (detail::read_number(cell, mark == '.' ? ',' : '.')) {
        throw error(row,
                    detail::quoted_cell(cell) + " has another decimal mark than the rows above it");
      } else if (!detail::is_missing(cell)) {
        throw error(row, detail::quoted_cell(cell) +
                             " is not a finite number; leave out units and thousands separators, "
                             "and write a missing value as NA");
      }
    }
    return result;
  }

  [[nodiscard]] const detail::CsvColumn* find(std::string_view name) const {
    const auto found = std::find_if(columns_.begin(), columns_.end(), [&](const auto& column) {
      return std::find(column.names.begin(), column.names.end(), name) != column.names.end();
    });
    return found == columns_.end() ? nullptr : &*found;
  }

  static std::string read_bytes(const std::string& path) {
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(path, failure);
    if (failure || size > max_bytes) {
      throw detail::CsvFault(0, failure ? failure.message() : "it is over the limit of 256 MB");
    }
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary)
             .read(bytes.data(), static_cast<std::streamsize>(size))) {
      throw detail::CsvFault(0, "it cannot be read");
    }
    return bytes;
  }

  static std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 20;
    std::string list;
    for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
      list += (index == 0 ? "" : ", ") + detail::quoted_cell(names[index]);
    }
    return list + (names.size() > most ? ", ..." : "");
  }

  static detail::CsvHeader find_header(std::string_view text,
                                       const std::vector<std::string>& names) {
    const std::vector<detail::CsvHeader> candidates = detail::header_candidates(text);
    if (auto named = detail::header_with(candidates, names); named && !names.empty()) {
      return *named;
    }
    const std::optional<detail::CsvHeader> guessed = detail::header_above_values(candidates);
    if (!guessed) {
      throw detail::CsvFault(
          0, candidates.empty() ? "it is empty" : "it needs a header that names its columns");
    }
    const std::vector<std::string>& cells = guessed->records.cells();
    if (names.empty() && cells.size() == 1) {
      return *guessed;
    }
    throw detail::CsvFault(
        guessed->records.line(),
        (names.empty() ? "name the column to read" : "the header needs " + listed(names)) +
            "; it has " + listed(cells));
  }

  /// The first columns are kept even if nobody asks for them, since they label and date the rows.
  void keep_context(const detail::CsvRecords& header) {
    constexpr std::size_t most = 32;
    for (std::size_t index = 0; index < std::min(header.filled(), most); ++index) {
      columns_.push_back({header.cells()[index], index});
    }
  }

  void keep_column(const detail::CsvRecords& header, const std::string& name) {
    for (std::size_t index = 0; index < header.filled(); ++index) {
      if (!detail::same_name(header.cells()[index], detail::trimmed(name))) {
        continue;
      }
      if (has(name)) {
        throw detail::CsvFault(header.line(),
                               "two columns are called " + detail::quoted_cell(name));
      }
      const bool is_context = index < columns_.size() && columns_[index].index == index;
      (is_context ? columns_[index]
                  : columns_.emplace_back(detail::CsvColumn{header.cells()[index], index}))
          .names.push_back(name);
    }
  }

  /// The first mark in the column. Where the delimiter does not vouch for it, one cell must show
  /// that it does not group thousands.
  [[nodiscard]] char decimal_mark(const detail::CsvColumn& column) const {
    std::optional<std::size_t> first;
    char mark = '.';
    for (std::size_t row = 0; row < rows(); ++row) {
      const std::string_view cell = column[row];
      const std::size_t at = cell.find_first_of(".,");
      if (at == std::string_view::npos || !detail::read_number(cell, cell[at])) {
        continue;
      }
      mark = first ? mark : cell[at];
      first = first.value_or(row);
      const bool usual = mark == (delimiter_ == ';' ? ',' : '.');
      if (usual || (cell[at] == mark && !detail::may_group_thousands(cell, mark))) {
        return mark;
      }
    }
    if (first) {
      throw error(*first, "in " + detail::quoted_cell(column[*first]) + " the '" + mark +
                              "' may mark decimals or thousands; save the file with commas between "
                              "cells, decimal points, and no thousands separators");
    }
    return mark;
  }

  std::string path_;
  char delimiter_ = ',';
  std::vector<detail::CsvColumn> columns_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace twinbench::sdk
