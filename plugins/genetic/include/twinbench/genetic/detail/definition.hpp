// All that the plugin needs of an objective, with its type erased.
#pragma once

#include <twinbench/genetic/detail/engine.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>

#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace twinbench::genetic::detail {

struct Expected {
  double fitness;
  double tolerance;
};

using Oracle = std::function<Expected(std::span<const double> genome)>;

struct Definition {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  std::vector<sdk::Parameter> parameters{};
  Settings defaults{};
  bool fixed_dimensions = false;
  double largest_gene = std::numeric_limits<double>::infinity();
  double least_fitness = -std::numeric_limits<double>::infinity();
  plugins::detail::Precisions<Kernels> objective{};
  /// The objective written a second time. Without it the checks use the kernels.
  std::function<Oracle(const sdk::Arguments&)> oracle{};
};

void declare(sdk::Plugin& plugin, Definition definition);

Settings settings_of(const sdk::Arguments& point);

/// `make(point)` returns an `Objective`.
template <class Objective, class Make>
void add_objective(Definition& definition, const Make& make) {
  require_objective<Objective>();
  definition.objective.add<Objective>(
      [make](const plugins::Values& values) { return make(values.point()); });
}

}  // namespace twinbench::genetic::detail
