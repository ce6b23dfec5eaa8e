// A run's tables, before they are written as HTML, Markdown or LaTeX.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

struct Datum {
  std::string text;
  std::optional<double> order{};  ///< what it sorts by, where not its text
};

struct DataRow {
  std::vector<Datum> cells;
  std::optional<Status> status{};
};

struct DataTable {
  std::vector<std::string> headings;
  std::vector<DataRow> rows{};

  /// Whether a cell of the column has an `order`.
  [[nodiscard]] bool is_numeric(std::size_t column) const;

  void drop_empty_columns();
};

/// A row for each case, in the run's order. Unless `whole`, only its times and speed-ups.
DataTable times_table(const RunRecord& run, bool whole);

/// A row for each case, the worst verdicts first.
DataTable checks_table(const RunRecord& run);

/// A row for each kernel of each case.
DataTable kernels_table(const RunRecord& run);

/// A row for each timed case of an optimiser that had a target.
DataTable targets_table(const RunRecord& run);

DataTable limits_table(const RunHeader& header);

}  // namespace twinbench::harness
