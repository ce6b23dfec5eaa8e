// Makes an integrand a problem of the harness, with every implementation and check that `cubature`
// has. Give the integrand to twinbench_add_model, for the plugin's target.
#pragma once

#include <twinbench/cubature/detail/source.hpp>
#include <twinbench/plugin_common/detail/defaults.hpp>

namespace twinbench::cubature {

struct ProblemDescription {
  std::string name{};
  std::string summary{};
  std::int32_t revision = 1;
  /// The default bounds. Their number is the integrand's dimensions.
  Box box{};
  /// Lets a spec choose `dimensions`. The first bounds of `box` are then the default of each axis.
  bool any_dimensions = false;
  /// Those of the integrand, to go with the bounds, `method`, the tolerances and the budgets. A
  /// batch may vary any that is a number, or an element of a vector.
  std::vector<sdk::Parameter> parameters{};
  /// The exact integral of each component, or nothing where it is not known. Without it, or `exact`
  /// in the spec, answers are checked against independent runs.
  std::function<std::vector<double>(const sdk::Arguments&, const Box&)> exact{};
};

namespace detail {

template <class Integrand>
Integrand default_integrand(const sdk::Arguments& /*point*/) {
  return {};
}

using plugins::detail::Defaults;

/// Whether a problem with these parameters of its own also takes `vary` and `parameter_sets`.
bool takes_batches(const std::vector<sdk::Parameter>& parameters);

/// Without its implementations. `resolve`, if given, sets the default bounds in place of the box.
sdk::Problem problem_of(ProblemDescription description, const SourceFunction& source,
                        void (*resolve)(Defaults&) = nullptr);

}  // namespace detail

/// `make` builds the integrand from a point's parameters; by default it is `Integrand{}`.
template <class Integrand, auto make = detail::default_integrand<Integrand>>
void add_problem(sdk::Plugin& plugin, const ProblemDescription& description) {
  const detail::SourceFunction source = [batches = detail::takes_batches(description.parameters)](
                                            const sdk::Arguments& point, bool /*for_device*/) {
    return detail::source_of<Integrand>(
        point, batches, make, twinbench::detail::compiled_model<detail::Kernels, Integrand>());
  };
  plugin.add_problem(detail::problem_of(description, source));
  detail::add_implementations(plugin, description.name, source, plugins::detail::built_with_cuda,
                              description.parameters);
}

}  // namespace twinbench::cubature
