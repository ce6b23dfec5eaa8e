#include "point.hpp"

#include <twinbench/plugin_common/batch.hpp>

#include <algorithm>
#include <cmath>

namespace twinbench::particle_filter::detail {

const Family& family_of(const Definition& definition, const sdk::Arguments& point) {
  return *std::find_if(definition.families.begin(), definition.families.end() - 1,
                       [&](const Family& family) { return family.name == point.text("model"); });
}

bool has_ours(const Family& family, const sdk::Arguments& point, std::string_view name) {
  return point.has(name) && std::ranges::count(family.parameters, name, &sdk::Parameter::name) == 0;
}

bool is_simulation(const Family& family, const sdk::Arguments& point) {
  return has_ours(family, point, "simulate") && point.boolean("simulate");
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
  while (is_simulation(family, point) && !point.has("times") && recording.times.size() < steps) {
    recording.times.push_back(recording.times.size());
  }
  return recording;
}

}  // namespace twinbench::particle_filter::detail
