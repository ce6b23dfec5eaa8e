#include "report/data_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "analysis/shown_keys.hpp"
#include "base/declarations.hpp"
#include "base/text.hpp"
#include "report/distinct_names.hpp"
#include "report/labels.hpp"
#include "report/quantities.hpp"

namespace twinbench::harness {
namespace {

/// `text` with a line break before `second_line`, which keeps a column narrow.
std::string in_two_lines(std::string text, std::string_view second_line) {
  if (const std::size_t space = text.find(second_line); space != std::string::npos) {
    text[space] = '\n';
  }
  return text;
}

Datum time_datum(const Estimate& seconds) {
  return {in_two_lines(format_time(seconds), " ["), seconds.median};
}

Datum ratio_datum(const Estimate& ratio) {
  return {in_two_lines(format_ratio(ratio), " ["), ratio.median};
}

Datum bytes_datum(std::optional<std::int64_t> bytes) {
  return bytes ? Datum{format_bytes(*bytes), static_cast<double>(*bytes)} : Datum{};
}

/// What says which case a row is about.
DataRow start_row(const CaseRecord& record, const ShownKeys& shown, bool with_seed) {
  return {
      {{subject_label(record, shown.parameters(record))},
       {case_label(record, shown.settings(record)) + (record.other_work ? " (other work)" : "")},
       with_seed ? Datum{std::to_string(record.seed), static_cast<double>(record.seed)} : Datum{},
       {verdict_label(record)}},
      record.status};
}

void add_times(const CaseRecord& record, bool is_baseline, std::vector<Datum>& cells) {
  const std::size_t first = cells.size();
  cells.resize(first + 8);
  if (record.seconds) {
    const Estimate& compute = record.seconds->compute.estimate;
    const Estimate& total = record.seconds->total.estimate;
    cells[first] = time_datum(compute);
    if (record.work) {
      const double rate = record.work->count / compute.median;
      cells[first + 1] = {fmt::format("{}\n{}/s", format_count(rate), record.work->unit), rate};
    }
    cells[first + 3] = total.median != compute.median ? time_datum(total) : Datum{};
    cells[first + 5] =
        record.seconds->device ? time_datum(record.seconds->device->estimate) : Datum{};
  }
  if (is_baseline) {
    cells[first + 2] = {"baseline", 1};
  } else if (record.speedup) {
    cells[first + 2] = ratio_datum(record.speedup->compute);
    cells[first + 4] = has_total_ratio(record) ? ratio_datum(record.speedup->total) : Datum{};
    cells[first + 6] = record.speedup->device ? ratio_datum(*record.speedup->device) : Datum{};
  }
}

std::string list_checks(const CaseRecord& record) {
  std::vector<std::string> parts;
  parts.reserve(record.checks.size());
  for (const Check& check : record.checks) {
    parts.push_back(fmt::format("{} {:.3g} {} {:.3g}", check.name, check.value,
                                check.passed() ? "≤" : "is not ≤", check.limit));
  }
  return join(parts, "; ");
}

}  // namespace

bool DataTable::is_numeric(std::size_t column) const {
  return std::ranges::any_of(
      rows, [&](const DataRow& row) { return row.cells[column].order.has_value(); });
}

void DataTable::drop_empty_columns() {
  for (std::ptrdiff_t column = std::ssize(headings) - 1; column > 0; --column) {
    if (std::ranges::all_of(rows,
                            [&](const DataRow& row) { return row.cells[column].text.empty(); })) {
      headings.erase(headings.begin() + column);
      for (DataRow& row : rows) {
        row.cells.erase(row.cells.begin() + column);
      }
    }
  }
}

DataTable times_table(const RunRecord& run, bool whole) {
  DataTable table{{"Point", "Implementation", "Seed", "Verdict", "Compute", "Throughput",
                   "Speed-up", "Total", "With transfers", "Device", "On the device", "Baseline"}};
  if (whole) {
    table.headings.insert(table.headings.end(),
                          {"Setup", "Limit", "Host memory", "GPU memory", "Energy"});
  }
  table.headings.emplace_back("Flags");
  std::map<std::string, const CaseRecord*> by_name;
  std::set<std::pair<std::size_t, std::string>> baselines;
  for (const CaseRecord& record : run.cases) {
    by_name.emplace(record.name, &record);
    if (record.speedup) {
      baselines.emplace(record.point, record.speedup->baseline);
    }
  }
  const ShownKeys shown(run);
  const bool with_seed = has_several_seeds(run);
  for (const CaseRecord& record : run.cases) {
    std::vector<Datum>& cells = table.rows.emplace_back(start_row(record, shown, with_seed)).cells;
    add_times(record, baselines.contains({record.point, record.name}), cells);
    if (record.speedup) {
      const auto baseline = by_name.find(record.speedup->baseline);
      cells.back() = {baseline != by_name.end()
                          ? case_label(*baseline->second, shown.settings(*baseline->second))
                          : record.speedup->baseline};
    }
    if (whole) {
      cells.insert(cells.end(),
                   {record.seconds ? time_datum({record.seconds->setup}) : Datum{},
                    record.share ? Datum{in_two_lines(format_share(*record.share), " of"),
                                         record.share->fraction()}
                                 : Datum{},
                    bytes_datum(record.memory.host_bytes), bytes_datum(record.memory.device_bytes),
                    record.joules ? Datum{format_energy(*record.joules), record.joules} : Datum{}});
    }
    cells.push_back({join(flag_kinds(record), ", ")});
  }
  table.drop_empty_columns();
  return table;
}

DataTable checks_table(const RunRecord& run) {
  DataTable table{{"Point", "Implementation", "Seed", "Verdict", "Reason", "Checks", "Metrics"}};
  const ShownKeys shown(run);
  const bool with_seed = has_several_seeds(run);
  for (const Status status : {Status::wrong, Status::failed, Status::unconverged, Status::unchecked,
                              Status::passed, Status::skipped}) {
    for (const CaseRecord& record : run.cases) {
      if (record.status == status) {
        std::vector<Datum>& cells =
            table.rows.emplace_back(start_row(record, shown, with_seed)).cells;
        cells.insert(cells.end(), {{record.reason},
                                   {list_checks(record)},
                                   {format_metrics(record.metrics, record.metrics.size())}});
      }
    }
  }
  table.drop_empty_columns();
  return table;
}

DataTable kernels_table(const RunRecord& run) {
  DataTable table{{"Point", "Implementation", "Seed", "Verdict", "Kernel", "Time", "Launches",
                   "Grid", "Block", "Registers", "Shared memory"}};
  const ShownKeys shown(run);
  const bool with_seed = has_several_seeds(run);
  const auto count_datum = [](std::int64_t count) {
    return Datum{std::to_string(count), static_cast<double>(count)};
  };
  for (const CaseRecord& record : run.cases) {
    for (const KernelRecord& kernel : record.kernels) {
      std::vector<Datum>& cells =
          table.rows.emplace_back(start_row(record, shown, with_seed)).cells;
      cells.insert(cells.end(), {{short_kernel_name(kernel.name)},
                                 time_datum({kernel.seconds}),
                                 count_datum(kernel.launches),
                                 {format_extents(kernel.grid)},
                                 {format_extents(kernel.block)},
                                 count_datum(kernel.registers),
                                 bytes_datum(kernel.shared_bytes)});
    }
  }
  table.drop_empty_columns();
  return table;
}

DataTable targets_table(const RunRecord& run) {
  DataTable table{{"Case", "Runs that reach the target", "Time to the target"}};
  for (const CaseRecord& record : run.cases) {
    const double share = scalar_metric(record.metrics, "share_at_target");
    const double runs = scalar_metric(record.metrics, "runs_at_target");
    if (!std::isnan(share + runs) && record.seconds) {
      const double each = record.seconds->compute.estimate.median / runs;
      table.rows.push_back({{{record.name},
                             {fmt::format("{:.3g}%", 100 * share), share},
                             runs > 0 ? time_datum({each}) : Datum{"never"}}});
    }
  }
  return table;
}

DataTable limits_table(const RunHeader& header) {
  DataTable table{{"Limit", "Device", "Rate", "One call", "Measured", "Machine"}};
  for (const Machine& machine : header.machines) {
    for (const Limit& limit : machine.limits) {
      table.rows.push_back(
          {{{limit.name},
            {limit.device},
            {format_rate(limit)},
            time_datum({limit.seconds}),
            {limit.measured + (limit.disturbed ? ", while something else was running" : "")},
            {header.machines.size() > 1 ? machine.host : ""}}});
    }
  }
  table.drop_empty_columns();
  return table;
}

}  // namespace twinbench::harness
