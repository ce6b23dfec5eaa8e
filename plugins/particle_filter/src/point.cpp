#include "point.hpp"

#include <twinbench/plugin_common/batch.hpp>
#include <twinbench/sdk/csv.hpp>

#include <algorithm>
#include <cmath>

namespace twinbench::particle_filter::detail {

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

std::vector<double> read_observations(const Family& family, const sdk::Arguments& point) try {
  const std::string column(point.has("column") ? point.text("column") : "");
  const sdk::CsvTable table(std::string(point.text("data")),
                            column.empty() ? std::vector<std::string>{} : std::vector{column});
  const std::vector<double> values = table.numbers(column);
  std::vector<double> observations;
  const bool single = point.text("precision") == "float";
  for (const std::size_t row : table.rows_in_time_order(column)) {
    const double value = observations.emplace_back(values[row]);
    if (family.counts && (value < 0 || value > std::floor(value))) {
      throw table.error(row, family.name + " observes counts, and " +
                                 std::string(table.text(column, row)) + " is not one");
    }
    if (single && std::abs(value) > std::numeric_limits<float>::max()) {
      throw table.error(row, "the value is too large for float; set precision to double");
    }
  }
  if (std::ranges::all_of(observations, [](double value) { return std::isnan(value); })) {
    throw table.error(0, "every observation from here on is missing");
  }
  return observations;
} catch (const sdk::CsvError& error) {
  throw sdk::InvalidParameter("data", error.what());
}

}  // namespace twinbench::particle_filter::detail
