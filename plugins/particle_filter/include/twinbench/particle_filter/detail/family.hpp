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

/// The unit of a timed model's time, into which dates are converted. They count from the start of
/// 1970, but years of 365.25 days are numbered as the calendar's are.
enum class TimeUnit : std::uint8_t { days, weeks, years };

/// The defaults of a timed model's problem.
struct Timing {
  TimeUnit unit = TimeUnit::days;
  double dt = 0;        ///< the longest substep; 0 is one for each observation
  double start = 0;     ///< where no file gives times
  double interval = 1;  ///< between observations, likewise
  /// Optional: the covariates at a time, for data that are simulated without a file of them.
  std::function<std::vector<double>(double time)> covariates{};
};

}  // namespace twinbench::particle_filter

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
  Form form{};
  std::vector<std::string> observations{};  ///< empty if the model does not name its one
  std::vector<std::string> covariates{};
  Timing timing{};
  bool observes_anywhere = false;
  /// The observations of one path through a series' first steps.
  std::function<std::vector<double>(const Values&, const Series<double>&, std::size_t steps,
                                    RandomStream)>
      simulate{};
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
  std::int64_t particles = 16384;  ///< by default
};

void declare(sdk::Plugin& plugin, Definition definition);

/// `make(values)` returns a `Model`.
template <class Model, class Make>
void add_model(Family& family, Make make) {
  family.variables.resize(bytes_of<Model>({}).variables);
  std::ranges::copy(Model::variables, family.variables.begin());
  family.form = form_of<Model>();
  family.observes_anywhere = ObservesAnywhere<Model>;
  if constexpr (NamesObservations<Model>) {
    family.observations.assign(Model::observations.begin(), Model::observations.end());
  }
  if constexpr (HasCovariates<Model>) {
    family.covariates.assign(Model::covariates.begin(), Model::covariates.end());
  }
  family.model.add<Model>(std::move(make));
}

template <class Model, class Make>
auto simulator(Make make) {
  return [make = std::move(make)](const Values& values, const Series<double>& series,
                                  std::size_t steps, RandomStream stream) {
    using Real = typename Model::Real;
    const Model model = make(values);
    StateOf<Model> state{};
    std::array<Real, observations_of<Model>> missing{};
    missing.fill(std::numeric_limits<Real>::quiet_NaN());
    std::vector<double> observations(steps * missing.size());
    for (std::uint32_t number = 0; number < steps; ++number) {
      const Step<double> timed = series.step(stream, number, number);
      const Step<Real> step{stream,         number,         missing[0],
                            missing.data(), timed.instants, timed.substeps};
      Random<Real> random(stream, number, 0);
      propagate(model, state, step, random);
      observe_state(model, state, step, random, &observations[number * missing.size()]);
    }
    return observations;
  };
}

}  // namespace twinbench::particle_filter::detail
