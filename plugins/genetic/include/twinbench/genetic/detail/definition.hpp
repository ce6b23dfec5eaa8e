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
  double least_fitness = -std::numeric_limits<double>::infinity();
  CostForm cost_form = CostForm::none;
  std::vector<std::string> columns{};
  std::vector<std::vector<double>> usual_data{};
  /// A copy of an objective, whose `data` are these values.
  std::shared_ptr<const void> (*with_data)(const void* objective, const void* values,
                                           int rows) = nullptr;
  plugins::detail::Precisions<Kernels> objective{};
  /// The objective written a second time. Without it the checks use the kernels.
  std::function<Oracle(const sdk::Arguments&)> oracle{};
};

void declare(sdk::Plugin& plugin, Definition definition);

/// One of the objective's `own` parameters hides a newer one of ours that has its name.
Settings settings_of(const sdk::Arguments& point, std::span<const sdk::Parameter> own = {});

/// `make(point)` returns an `Objective`.
template <class Objective, class Make>
void add_objective(Definition& definition, const Make& make) {
  require_objective<Objective>();
  definition.cost_form = cost_form<Objective>;
  using Real = typename Objective::Real;
  if constexpr (requires(Objective own) {
                  { own.data } -> std::same_as<Data<Real>&>;
                }) {
    definition.with_data = [](const void* objective, const void* values,
                              int rows) -> std::shared_ptr<const void> {
      auto copy = std::make_shared<Objective>(*static_cast<const Objective*>(objective));
      copy->data = {static_cast<const Real*>(values), rows};
      return copy;
    };
  }
  definition.objective.add<Objective>(
      [make](const plugins::Values& values) { return make(values.point()); });
}

}  // namespace twinbench::genetic::detail
