#include "point.hpp"

#include <twinbench/plugin_common/batch.hpp>
#include <twinbench/plugin_common/detail/last_file.hpp>
#include <twinbench/sdk/csv.hpp>
#include <twinbench/sdk/npy.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace twinbench::particle_filter::detail {

namespace {

struct ObservationRule {
  std::string counter;  ///< the model's name, if it observes counts
  bool single = false;

  /// Empty if the value can be observed, or is missing.
  [[nodiscard]] std::string objection(double value) const {
    if (!counter.empty() && (value < 0 || value > std::floor(value))) {
      return fmt::format("{} observes counts, and {} is not one", counter, value);
    }
    if (std::isinf(value)) {
      return "the value is infinite";
    }
    return single && std::abs(value) > std::numeric_limits<float>::max()
               ? "the value is too large for float; set precision to double"
               : "";
  }
};

template <class Real>
void require_fit(std::span<const Real> values, const ObservationRule& rule,
                 const std::string& source) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (const std::string objection = rule.objection(values[index]); !objection.empty()) {
      throw std::runtime_error(fmt::format("{}, at index {}: {}", source, index, objection));
    }
  }
}

bool all_missing(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return std::isnan(value); });
}

std::vector<double> read_array(const std::string& path, const ObservationRule& rule) {
  const sdk::NpyArray array = sdk::read_npy(path);
  std::vector<double> observations = array.as<double>();
  if (array.shape.empty() || array.shape[0] != std::ssize(observations) ||
      all_missing(observations)) {
    throw std::runtime_error(path + " must be one series, with at least one observation");
  }
  require_fit<double>(observations, rule, path);
  return observations;
}

std::vector<double> read_column(const std::string& path, const std::string& column,
                                const ObservationRule& rule) {
  const sdk::CsvTable table(path,
                            column.empty() ? std::vector<std::string>{} : std::vector{column});
  const std::vector<double> values = table.numbers(column);
  std::vector<double> observations;
  for (const std::size_t row : table.rows_in_time_order(column)) {
    if (const std::string objection = rule.objection(observations.emplace_back(values[row]));
        !objection.empty()) {
      throw table.error(row, objection);
    }
  }
  if (all_missing(observations)) {
    throw table.error(0, "every observation from here on is missing");
  }
  return observations;
}

}  // namespace

const Family& family_of(const Definition& definition, const sdk::Arguments& point) {
  return *std::find_if(definition.families.begin(), definition.families.end() - 1,
                       [&](const Family& family) { return family.name == point.text("model"); });
}

std::size_t filter_count(const sdk::Arguments& point) {
  return plugins::value_count(point) * static_cast<std::size_t>(point.integer("filters"));
}

Settings settings_of(const sdk::Arguments& point) {
  return {static_cast<std::size_t>(point.integer("particles")), point.real("ess_threshold")};
}

Recording recording_of(const Family& family, const sdk::Arguments& point, std::size_t steps) {
  Recording recording{.trajectories = static_cast<std::size_t>(point.integer("trajectories"))};
  std::string_view rest = point.has("variables") ? point.text("variables") : "";
  while (!rest.empty()) {
    const std::string_view name = rest.substr(0, rest.find_first_of(", "));
    rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    if (name.empty()) {
      continue;
    }
    const std::size_t number = std::ranges::find(family.variables, name) - family.variables.begin();
    if (number == family.variables.size()) {
      std::string known;
      for (const std::string& variable : family.variables) {
        known += (known.empty() ? "" : ", ") + variable;
      }
      throw sdk::InvalidParameter("variables", family.name + " has no variable '" +
                                                   std::string(name) + "'; it has " + known);
    }
    if (std::ranges::count(recording.variables, number) > 0) {
      throw sdk::InvalidParameter("variables", "'" + std::string(name) + "' is named twice");
    }
    recording.variables.push_back(number);
  }
  for (std::size_t number = 0, named = recording.variables.size();
       named == 0 && number < family.variables.size(); ++number) {
    recording.variables.push_back(number);
  }
  for (const double time : point.has("times") ? point.vector("times") : std::span<const double>{}) {
    const double earliest =
        recording.times.empty() ? 0 : static_cast<double>(recording.times.back() + 1);
    if (!(time >= earliest && time < static_cast<double>(steps) && time == std::floor(time))) {
      throw sdk::InvalidParameter("times", "times are rising numbers of observations, from 0 to " +
                                               std::to_string(steps - 1));
    }
    recording.times.push_back(static_cast<std::size_t>(time));
  }
  return recording;
}

const std::vector<double>& read_observations(const Family& family, const sdk::Arguments& point) {
  thread_local plugins::detail::LastFile<std::vector<double>> last;
  const std::string path(point.text("data"));
  const std::string column(point.has("column") ? point.text("column") : "");
  const ObservationRule rule{family.counts ? family.name : "", point.text("precision") == "float"};
  try {
    return last.get(path, column + ' ' + rule.counter + (rule.single ? "+" : "-"), [&] {
      return path.ends_with(".npy") ? read_array(path, rule) : read_column(path, column, rule);
    });
  } catch (const std::runtime_error& error) {
    throw sdk::InvalidParameter("data", error.what());
  }
}

void admit_observations(const Family& family, const sdk::Admission& point) {
  with_precision(point, [&]<class Real>(Real /*zero*/) {
    require_fit(point.input<Real>("observations"), {family.counts ? family.name : ""},
                "observations");
  });
}

}  // namespace twinbench::particle_filter::detail
