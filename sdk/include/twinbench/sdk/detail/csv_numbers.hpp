// Numbers as spreadsheets write them, in any locale.
#pragma once

#include <twinbench/sdk/detail/csv_records.hpp>

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace twinbench::sdk::detail {

/// The words are those of R, pandas, SQL, SAS, Stata and spreadsheets.
inline bool is_missing(std::string_view cell) {
  return cell.empty() ||
         is_any_of(cell, {"NA",   "NaN",  "-NaN", "N/A", "#N/A",   "#NA",    "#NV",
                          "<NA>", "n.a.", "null", "\\N", "None",   "nil",    "missing",
                          ".",    "..",   "-",    "--",  "\u2013", "\u2014", "?"});
}

/// A finite number whose decimal mark, if it has one, is `mark`.
inline std::optional<double> read_number(std::string_view cell, char mark) {
  if (cell.find(mark == '.' ? ',' : '.') != std::string_view::npos) {
    return std::nullopt;
  }
  std::string text(cell.substr(cell.starts_with('+') && !cell.starts_with("+-") ? 1 : 0));
  std::replace(text.begin(), text.end(), ',', '.');
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number)) {
    return std::nullopt;
  }
  return number;
}

/// Whether `mark` could as well group thousands here, as in 1,234.
inline bool may_group_thousands(std::string_view cell, char mark) {
  cell.remove_prefix(std::min(cell.find_first_not_of("+-"), cell.size()));
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell.front() != '0' &&
         cell.find_first_of("eE") == std::string_view::npos;
}

/// A cell for a message: short, and on one line.
inline std::string quoted_cell(std::string_view cell) {
  constexpr std::size_t longest = 40;
  std::string text(cell.substr(0, longest));
  std::replace_if(text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; }, '?');
  return "'" + text + (cell.size() > longest ? "...'" : "'");
}

}  // namespace twinbench::sdk::detail
