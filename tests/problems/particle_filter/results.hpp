// Running a batch and keeping all that it gives.
#pragma once

#include <twinbench/particle_filter/filter.hpp>
#include <twinbench/particle_filter/models.hpp>

#include <cstring>
#include <vector>

#include "drawing_model.hpp"
#include "scalar_model.hpp"

namespace twinbench::tests {

namespace pf = particle_filter;

template <class Element>
bool same_bits(const std::vector<Element>& left, const std::vector<Element>& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](Element one, Element other) {
                      return (one == other && std::signbit(one) == std::signbit(other)) ||
                             (std::isnan(one) && std::isnan(other));
                    });
}

template <class Real>
struct Results {
  std::vector<double> log_likelihood;
  std::vector<double> means;
  std::vector<double> sizes;
  std::vector<Real> states;
  std::vector<Real> log_weights;
  std::vector<Real> trajectories;

  Results(std::size_t filters, std::size_t particles, std::size_t variables, std::size_t steps,
          const pf::Recording& recording)
      : log_likelihood(filters), means(filters * steps * variables), sizes(filters * steps) {
    const std::size_t kept = recording.variables.empty() ? variables : recording.variables.size();
    log_weights.resize(recording.times.size() * filters * particles);
    states.resize(log_weights.size() * kept);
    trajectories.resize(filters * recording.trajectories * steps * kept);
  }

  pf::Outputs<Real> outputs() {
    return {log_likelihood, means, sizes, states, log_weights, trajectories};
  }

  bool operator==(const Results& other) const {
    return same_bits(log_likelihood, other.log_likelihood) && same_bits(means, other.means) &&
           same_bits(sizes, other.sizes) && same_bits(states, other.states) &&
           same_bits(log_weights, other.log_weights) && same_bits(trajectories, other.trajectories);
  }
};

template <class Model, class Real = typename Model::Real>
Results<Real> on_cpu(const std::vector<Model>& models, const pf::Settings& settings,
                     const std::vector<Real>& data, const pf::Recording& recording = {},
                     const CpuOptions& options = {},
                     pf::detail::Loops loops = pf::detail::Loops::vector) {
  Results<Real> results(models.size(), settings.particles, Model::variables.size(), data.size(),
                        recording);
  pf::detail::host_engine<Real>(
      pf::detail::cpu_kernels<pf::detail::Kernels<Real>, Model>(options.instruction_set),
      pf::detail::bytes_of(std::span(models)), settings, options, loops)
      ->advance(data, results.outputs(), recording, {});
  return results;
}

/// Each law on both sides of every change of method.
template <class Real>
std::vector<Drawing<Real>> every_drawing() {
  return {{Law::binomial, 90, 0.3F},
          {Law::binomial, 61, 0.5F},
          {Law::binomial, 1e7F, 0.01F},
          {Law::poisson, 1e-3F},
          {Law::poisson, 3},
          {Law::poisson, 19.9F},
          {Law::poisson, 20},
          {Law::poisson, 150},
          {Law::poisson, 4e6F},
          {Law::gamma, 0.1F, 3},
          {Law::gamma, 0.355F, 1},
          {Law::gamma, 1, 0.5F},
          {Law::gamma, 40, 2},
          {Law::gamma, 1e5F, 1},
          {Law::beta, 0.3F, 0.6F},
          {Law::beta, 2, 500},
          {Law::negative_binomial, 0.4F, 30},
          {Law::negative_binomial, 50, 2},
          {Law::euler_multinomial, 40, 3},
          {Law::euler_multinomial, 1e5F, 0.2F}};
}

/// Calls `visit(models, data)` for batches that between them take every path through the kernels:
/// missing observations, very uneven weights, an impossible filter, and both binomial methods.
template <class Real>
void each_batch(const auto& visit) {
  using Linear = pf::LinearGaussian<Real>;
  using Volatility = pf::StochasticVolatility<Real>;
  using Sir = pf::Sir<Real>;
  const std::vector<Real> levels{NAN, 0.5, -1, NAN, 3, 2};
  visit(std::vector{Linear({}), Linear({.observation_variance = 1e-9}),
                    Linear({.observation_variance = 0})},
        levels);
  visit(std::vector{Volatility({})}, levels);
  visit(std::vector{Sir({}), Sir({.susceptible = 4000,
                                  .infected = 300,
                                  .beta = 0.5,
                                  .gamma = 2,
                                  .waning = 0.7,
                                  .substeps = 1})},
        std::vector<Real>{3, 2, NAN, 0, 40, 4});
  visit(every_drawing<Real>(), levels);
  if constexpr (is_single<Real>) {
    visit(std::vector{Queue{1}}, std::vector<Real>{0, 2, 1, NAN, 0, 5});
  }
}

}  // namespace twinbench::tests
