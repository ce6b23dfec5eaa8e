// From the records below a header to columns, without the notes that people put under a table.
#pragma once

#include <twinbench/sdk/detail/csv_header.hpp>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace twinbench::sdk::detail {

struct CsvColumn {
  std::string heading;
  std::size_t index = 0;
  std::vector<std::string> names{};  ///< by which the caller reads it; none if it is only context
  std::string cells{};
  std::vector<std::uint32_t> ends{};

  [[nodiscard]] std::size_t rows() const { return ends.size(); }

  std::string_view operator[](std::size_t row) const {
    const std::size_t begin = row == 0 ? 0 : ends.at(row - 1);
    return std::string_view(cells).substr(begin, ends.at(row) - begin);
  }
};

inline bool begins_with_digit(std::string_view cell) {
  return cell.find_first_of("0123456789") == 0;
}

class CsvRowReader {
 public:
  /// `records` stands at the header.
  explicit CsvRowReader(CsvRecords records)
      : records_(std::move(records)),
        width_(records_.cells().size()),
        named_(records_.filled()),
        header_line_(records_.line()) {}

  /// Fills the columns, and gives the line on which each row begins.
  std::vector<std::uint32_t> read(std::vector<CsvColumn>& columns) {
    std::vector<std::uint32_t> lines;
    while (records_.next()) {
      if (is_skipped(!lines.empty())) {
        continue;
      }
      const bool has_name = has_row_name(records_, named_, lines.size() + 1) && named_ == width_;
      row_names_ = lines.empty() ? has_name : row_names_;
      require_row();
      const auto cells = records_.cells().begin() + (row_names_ ? 1 : 0);
      after_gap_ = false;
      values_first_ =
          begins_with_digit(records_.cells()[0]) || read_number(records_.cells()[0], '.');
      lines.push_back(static_cast<std::uint32_t>(records_.line()));
      for (CsvColumn& column : columns) {
        column.cells += cells[static_cast<std::ptrdiff_t>(column.index)];
        column.ends.push_back(static_cast<std::uint32_t>(column.cells.size()));
      }
    }
    if (lines.empty()) {
      throw CsvFault(header_line_, "there are no rows below the header");
    }
    return lines;
  }

 private:
  /// Passes over blank lines, comments and notes, and remembers those that must end the table.
  bool is_skipped(bool below_rows) {
    if (records_.blank() || (records_.filled() == 0 && width_ > 1)) {
      if (records_.cells().size() == width_ && records_.delimiter() != ' ' && !interruption_) {
        interruption_.emplace(
            records_.line(),
            "this may be a blank line or a row of missing values; delete it, or write NA");
      }
      after_gap_ = true;
      return true;
    }
    const std::string& first = records_.cells()[0];
    if (first.starts_with("# ") || (first == "#" && records_.delimiter() == ' ')) {
      return true;
    }
    if (!below_rows || !is_note()) {
      return false;
    }
    if (!interruption_) {
      interruption_.emplace(
          records_.line(),
          quoted_cell(first) + " is no row of the table, but rows follow it; delete it");
    }
    return true;
  }

  /// Whether the line is prose, such as a source or a footnote, where a row would have a value.
  [[nodiscard]] bool is_note() const {
    const std::string& first = records_.cells()[0];
    const bool alone = records_.filled() == 1;
    const bool is_sentence = std::count(first.begin(), first.end(), ' ') > 1 && after_gap_ && alone;
    if (is_missing(first) || read_number(first, '.') || read_number(first, ',') ||
        (begins_with_digit(first) && !is_sentence) || first.empty()) {
      return false;
    }
    const bool misfit =
        records_.cells().size() < named_ || records_.filled() > width_ + (row_names_ ? 1 : 0);
    const bool marked = first.find(": ") != std::string::npos || first.ends_with(':') ||
                        first.find_first_of("*([") == 0;
    const bool out_of_place = values_first_ && (width_ > 1 || row_names_);
    return (marked && (alone || misfit || out_of_place)) || (alone && (misfit || out_of_place)) ||
           (after_gap_ && (alone || misfit || out_of_place));
  }

  void require_row() const {
    if (interruption_) {
      throw CsvFault(*interruption_);
    }
    const std::size_t extra = row_names_ ? 1 : 0;
    const std::size_t count = records_.cells().size();
    if (count < named_ + extra || records_.filled() > width_ + extra) {
      throw CsvFault(records_.line(),
                     "it has " + std::to_string(count) + (count == 1 ? " cell" : " cells") +
                         ", but the header on line " + std::to_string(header_line_) + " has " +
                         std::to_string(named_) + (row_names_ ? ", after the row's name" : ""));
    }
  }

  CsvRecords records_;
  std::size_t width_;
  std::size_t named_;
  std::size_t header_line_;
  bool row_names_ = false;
  bool after_gap_ = false;     // a blank line lies between the last row and this one
  bool values_first_ = false;  // the last row began with a number or a date
  std::optional<CsvFault> interruption_;
};

}  // namespace twinbench::sdk::detail
