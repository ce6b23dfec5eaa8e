#include "data_files.hpp"

#include <twinbench/plugin_common/detail/last_file.hpp>
#include <twinbench/sdk/csv.hpp>
#include <twinbench/sdk/npy.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "point.hpp"

namespace twinbench::particle_filter::detail {
namespace {

/// Empty if the value can be observed, or is missing.
std::string objection_to(double value, const Family& family, bool is_float) {
  if (family.counts && (value < 0 || value > std::floor(value))) {
    return fmt::format("{} observes counts, and {} is not one", family.name, value);
  }
  if (std::isinf(value)) {
    return "the value is infinite";
  }
  return is_float && std::abs(value) > std::numeric_limits<float>::max()
             ? "the value is too large for float; set precision to double"
             : "";
}

template <class Real>
void require_observable(std::span<const Real> values, const Family& family, bool is_float,
                        const std::string& source) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (const std::string objection = objection_to(values[index], family, is_float);
        !objection.empty()) {
      throw std::runtime_error(
          fmt::format("{}, at index {}: {}", source, index / family.form.observations, objection));
    }
  }
}

bool all_missing(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
}

double from_days(double days, TimeUnit unit) {
  constexpr double days_in_a_year = 365.25;
  constexpr double first_year = 1970;
  return unit == TimeUnit::years ? first_year + days / days_in_a_year
                                 : days / (unit == TimeUnit::weeks ? 7 : 1);
}

/// Gives the rows from the oldest, and their `times`. There are none of those if the table has
/// none.
std::vector<std::size_t> rows_by_time(const sdk::CsvTable& table, TimeUnit unit,
                                      std::vector<double>& times) {
  std::vector<std::size_t> rows(table.rows());
  std::iota(rows.begin(), rows.end(), 0);
  const std::optional<sdk::CsvTable::Times> given = table.times();
  if (!given) {
    return rows;
  }
  std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return given->values[row]; });
  for (const std::size_t row : rows) {
    const double time = given->are_dates ? from_days(given->values[row], unit) : given->values[row];
    if (!times.empty() && time == times.back()) {
      throw table.error(row,
                        fmt::format("this row has the time of line {}; keep one row for each time",
                                    table.line(rows[times.size() - 1])));
    }
    times.push_back(time);
  }
  return rows;
}

/// One observation is also read from a file of a single column, whatever that is called.
sdk::CsvTable open_data(const std::string& path, std::vector<std::string>& names, bool is_chosen,
                        bool is_timed) {
  try {
    return sdk::CsvTable(path, names);
  } catch (const sdk::CsvError&) {
    if (is_chosen || names.size() != 1 || (is_timed && sdk::CsvTable::headings(path).size() > 1)) {
      throw;
    }
  }
  names.clear();
  return sdk::CsvTable(path);
}

Data read_table(const std::string& path, const std::string& column, const Family& family,
                bool is_float) {
  std::vector<std::string> names = column.empty() ? family.observations : std::vector{column};
  const sdk::CsvTable table = open_data(path, names, !column.empty(), family.form.is_timed);
  names.resize(family.form.observations);
  std::vector<std::vector<double>> columns(names.size());
  std::ranges::transform(names, columns.begin(),
                         [&](const std::string& name) { return table.numbers(name); });
  Data data;
  std::vector<std::size_t> rows;
  if (family.form.is_timed) {
    rows = rows_by_time(table, family.timing.unit, data.times);
  }
  for (const std::size_t row : data.times.empty() ? table.rows_in_time_order(names[0]) : rows) {
    for (const std::vector<double>& values : columns) {
      if (const std::string objection =
              objection_to(data.observations.emplace_back(values[row]), family, is_float);
          !objection.empty()) {
        throw table.error(row, objection);
      }
    }
  }
  if (all_missing(data.observations)) {
    throw table.error(0, "every observation from here on is missing");
  }
  return data;
}

Data read_array(const std::string& path, const Family& family, bool is_float) {
  const sdk::NpyArray array = sdk::read_npy(path);
  Data data{array.as<double>(), {}};
  if (array.shape.empty() ||
      array.shape[0] * family.form.observations != std::ssize(data.observations) ||
      all_missing(data.observations)) {
    throw std::runtime_error(fmt::format(
        "{} must have {} in each row, and at least one that is not missing", path,
        family.form.observations == 1
            ? "one observation"
            : fmt::format("the observations {}", fmt::join(family.observations, ", "))));
  }
  require_observable<double>(data.observations, family, is_float, path);
  return data;
}

Covariates read_covariate_table(const std::string& path, const Family& family) {
  if (path.ends_with(".npy")) {
    throw sdk::CsvError(path, 0, "it must be a table with a header, and not an array");
  }
  const sdk::CsvTable table(path, family.covariates);
  Covariates covariates;
  const std::vector<std::size_t> rows = rows_by_time(table, family.timing.unit, covariates.times);
  if (covariates.times.size() < 2) {
    throw sdk::CsvError(
        path, 0, "it needs at least two rows, and a column of dates or of numbers headed 'time'");
  }
  for (const std::string& name : family.covariates) {
    const std::vector<double> values = table.numbers(name);
    std::vector<double>& column = covariates.columns.emplace_back();
    for (const std::size_t row : rows) {
      if (std::isnan(column.emplace_back(values[row]))) {
        throw table.error(row, name + " is missing, and a covariate needs a value in every row");
      }
    }
  }
  return covariates;
}

}  // namespace

const Data& read_data(const Family& family, const sdk::Arguments& point) {
  thread_local plugins::detail::LastFile<Data> last;
  const std::string path(point.text("data"));
  const std::string column(point.has("column") ? point.text("column") : "");
  if (!column.empty() && family.form.observations > 1) {
    throw sdk::InvalidParameter(
        "column", fmt::format("{} reads the columns {}, so it takes no `column`", family.name,
                              fmt::join(family.observations, ", ")));
  }
  const bool is_float = point.text("precision") == "float";
  try {
    return last.get(path, fmt::format("{} {} {}", family.name, is_float, column), [&] {
      return path.ends_with(".npy") ? read_array(path, family, is_float)
                                    : read_table(path, column, family, is_float);
    });
  } catch (const std::runtime_error& error) {
    throw sdk::InvalidParameter("data", error.what());
  }
}

const Covariates& read_covariates(const Family& family, const sdk::Arguments& point) try {
  thread_local plugins::detail::LastFile<Covariates> last;
  const std::string path(point.text("covariates"));
  return last.get(path, family.name, [&] { return read_covariate_table(path, family); });
} catch (const sdk::CsvError& error) {
  throw sdk::InvalidParameter("covariates", error.what());
}

double read_start(const Family& family, std::string_view text) {
  if (const std::optional<double> number = sdk::detail::read_number(text, '.')) {
    return *number;
  }
  const std::optional<double> days = sdk::detail::days_of(text, true);
  if (!days || days != sdk::detail::days_of(text, false)) {
    throw sdk::InvalidParameter("start",
                                "start must be a number, or a date such as 2026-01-31, not " +
                                    sdk::detail::quoted_cell(text));
  }
  return from_days(*days, family.timing.unit);
}

void admit_inputs(const Family& family, const sdk::Admission& point) {
  if (point.has_input("instants") || point.has_input("firsts")) {
    throw std::invalid_argument(
        "instants and firsts follow from the parameters, and cannot be given as arrays");
  }
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    require_observable(point.input<Real>("observations"), family, false, "observations");
  });
}

}  // namespace twinbench::particle_filter::detail
