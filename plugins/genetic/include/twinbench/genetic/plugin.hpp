// Turns an objective into a problem of its own, with the parameters, outputs, checks and
// implementations of `genetic`.
#pragma once

#include <twinbench/genetic/detail/definition.hpp>
#include <twinbench/sdk.hpp>

#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace twinbench::genetic {

template <class Objective>
struct Description {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  Settings defaults{};            ///< of the parameters that have the same names
  bool fixed_dimensions = false;  ///< refuses any but the default
  /// If there is one, it gives the checks a floor for each generation's mean.
  double least_fitness = -std::numeric_limits<double>::infinity();
  std::vector<sdk::Parameter> parameters{};  ///< the objective's own
  /// It may throw `sdk::InvalidParameter`. The checks call what it makes, on the CPU. Without
  /// parameters it may be left out, and the objective is then `Objective{}`.
  std::function<Objective(const sdk::Arguments&)> make{};
  /// For an objective with a member `Data<Real> data`. The problem then takes a CSV file `data`,
  /// and puts these columns of it there, on the device that runs the objective.
  std::vector<std::string> columns{};
  /// The same columns, for a point that names no file.
  std::vector<std::vector<double>> usual_data{};
};

template <class Objective>
void add_problem(sdk::Plugin& plugin, const Description<Objective>& description) {
  detail::Definition definition{.name = description.name,
                                .summary = description.summary,
                                .revision = description.revision,
                                .parameters = description.parameters,
                                .defaults = description.defaults,
                                .fixed_dimensions = description.fixed_dimensions,
                                .least_fitness = description.least_fitness,
                                .columns = description.columns,
                                .usual_data = description.usual_data};
  auto make = description.make;
  if constexpr (std::is_default_constructible_v<Objective>) {
    if (!make && description.parameters.empty()) {
      make = [](const sdk::Arguments& /*point*/) { return Objective{}; };
    }
  }
  if (!make) {
    throw std::invalid_argument("the description of " + description.name + " needs `make`");
  }
  detail::add_objective<Objective>(definition, make);
  detail::declare(plugin, std::move(definition));
}

}  // namespace twinbench::genetic
