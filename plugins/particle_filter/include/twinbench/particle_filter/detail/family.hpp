// All that the plugin needs of a model, with its type erased.
#pragma once

#include <twinbench/particle_filter/detail/kernels.hpp>
#include <twinbench/plugin_common/detail/erased_model.hpp>
#include <twinbench/sdk.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace twinbench::particle_filter {
using plugins::Values;
}

namespace twinbench::particle_filter::detail {

/// Takes the particles of a plain filter to an observation, and gives what that adds to their
/// log-weights. `states` is [particles][variables]. Threads call it at once.
using PlainModel = std::function<void(const Step<double>& step, std::span<double> states,
                                      std::span<double> log_weights)>;

struct Exact {
  double log_likelihood = 0;
  std::vector<double> means;  ///< [steps][variables]
};

/// Any function may be empty.
struct Family {
  std::string name{};
  std::vector<sdk::Parameter> parameters{};
  std::vector<std::string> variables{};
  plugins::detail::Precisions<Kernels> model{};
  std::function<std::vector<double>(const Values&, std::size_t steps, RandomStream)> simulate{};
  /// Gives nothing where that would take too long, as it is one of `count` to be found.
  std::function<std::optional<Exact>(const Values&, std::span<const double>, std::size_t count)>
      exact{};
  /// The model written a second time, for the checks. Otherwise they use its kernels.
  std::function<PlainModel(const Values&)> independent{};
  /// Of a plain filter's step, relative to one with a single normal draw. Else 1 for each variable.
  std::function<double(const Values&)> cost{};
  bool counts = false;  ///< whether observations are whole numbers from 0
};

/// With several families, the problem has the parameter `model`.
struct Definition {
  std::string name;
  std::string summary;
  std::int32_t revision;
  std::vector<Family> families;
};

void declare(sdk::Plugin& plugin, Definition definition);

/// `make(values)` returns a `Model`.
template <class Model, class Make>
void add_model(Family& family, Make make) {
  family.variables.resize(bytes_of<Model>({}).variables);
  std::ranges::copy(Model::variables, family.variables.begin());
  family.model.add<Model>(std::move(make));
}

template <class Model>
concept Observable =
    requires(const Model model, StateOf<Model> state, Random<typename Model::Real> random) {
      model.observe(state, random);
    };

template <class Model, class Make>
auto simulator(Make make) {
  return [make = std::move(make)](const Values& values, std::size_t steps, RandomStream stream) {
    using Real = typename Model::Real;
    const Model model = make(values);
    StateOf<Model> state{};
    std::vector<double> observations;
    for (std::uint32_t step = 0; step < steps; ++step) {
      Random<Real> random(stream, step, 0);
      propagate(model, state, step, std::numeric_limits<Real>::quiet_NaN(), random);
      observations.push_back(model.observe(state, random));
    }
    return observations;
  };
}

}  // namespace twinbench::particle_filter::detail
