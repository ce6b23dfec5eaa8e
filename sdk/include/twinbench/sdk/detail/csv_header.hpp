// Finding a table's header, and with it the delimiter, below any title.
#pragma once

#include <twinbench/sdk/detail/csv_numbers.hpp>
#include <twinbench/sdk/detail/csv_records.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace twinbench::sdk::detail {

/// `records` stands at the header.
struct CsvHeader {
  CsvRecords records;
  char delimiter;
};

inline bool holds_value(const std::vector<std::string>& cells) {
  return std::any_of(cells.begin(), cells.end(), [](const std::string& cell) {
    return (!cell.empty() && is_missing(cell)) || read_number(cell, '.') || read_number(cell, ',');
  });
}

/// R's `write.table` begins each row with its name, for which the header has no cell. The name is
/// quoted, or else it is the row's number, where a decimal comma cannot be the cause.
inline bool has_row_name(const CsvRecords& row, std::size_t named_columns, std::size_t number) {
  return row.filled() == named_columns + 1 &&
         (row.begins_with_quote() ||
          (row.delimiter() != ',' && row.cells()[0] == std::to_string(number)));
}

/// Any title has spaces, so they delimit a line only if the next one has values to match.
inline bool is_split_by_spaces(const CsvRecords& line) {
  CsvRecords below = line;
  while (below.next() && below.blank()) {
  }
  const std::size_t width = line.cells().size();
  return holds_value(below.cells()) && !holds_value(line.cells()) &&
         ((width > 1 && below.cells().size() == width) || has_row_name(below, width, 1));
}

/// Each of the first lines, read with each delimiter that splits it, and as one cell. A line is
/// read on its own, so that a stray quote in a title does no harm.
inline std::vector<CsvHeader> header_candidates(std::string_view text) {
  constexpr std::size_t most_lines = 100;
  std::vector<CsvHeader> candidates;
  for (std::size_t line = 1; line <= most_lines && !text.empty(); ++line) {
    const std::size_t length = std::min(text.find_first_of("\r\n"), text.size());
    for (const char delimiter : {'\t', ';', ',', '|', ' ', '\n'}) {
      try {
        CsvRecords records(text, delimiter, line);
        if (records.next() && !records.blank() &&
            (delimiter == ' ' ? is_split_by_spaces(records)
                              : delimiter == '\n' || records.cells().size() > 1)) {
          candidates.push_back({std::move(records), delimiter});
        }
      } catch (const CsvFault&) {  // NOLINT(bugprone-empty-catch): then it is not this reading
      }
    }
    text.remove_prefix(length);
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  }
  return candidates;
}

/// The widest line that has all of `names`, and the first of those. Spaces are the last resort.
inline std::optional<CsvHeader> header_with(const std::vector<CsvHeader>& candidates,
                                            const std::vector<std::string>& names) {
  std::optional<CsvHeader> best;
  const auto filled = [](const CsvHeader& header) {
    const std::vector<std::string>& cells = header.records.cells();
    const auto count =
        std::count_if(cells.begin(), cells.end(), [](const auto& cell) { return !cell.empty(); });
    return std::pair(count > 1 && header.delimiter != ' ', count);
  };
  for (const CsvHeader& candidate : candidates) {
    const std::vector<std::string>& cells = candidate.records.cells();
    const bool has_all = std::all_of(names.begin(), names.end(), [&](const std::string& name) {
      return std::any_of(cells.begin(), cells.end(),
                         [&](const std::string& cell) { return same_name(cell, trimmed(name)); });
    });
    if (has_all && (!best || filled(candidate) > filled(*best))) {
      best = candidate;
    }
  }
  return best;
}

/// Without a name to go by: the last line before the first that holds a value.
inline std::optional<CsvHeader> header_above_values(const std::vector<CsvHeader>& candidates) {
  std::optional<CsvHeader> header;
  std::size_t line = 0;
  for (const CsvHeader& candidate : candidates) {
    if (header && header->delimiter == ' ') {
      break;  // the next line is known to hold values
    }
    if (std::exchange(line, candidate.records.line()) == candidate.records.line()) {
      continue;  // a line's first reading is its likeliest
    }
    const std::vector<std::string>& cells = candidate.records.cells();
    const bool has_value = holds_value(cells);
    if (has_value && header) {
      break;
    }
    if (!has_value &&
        std::any_of(cells.begin(), cells.end(), [](const auto& cell) { return !cell.empty(); })) {
      header = candidate;
    }
  }
  return header;
}

}  // namespace twinbench::sdk::detail
