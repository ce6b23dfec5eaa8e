#include <cmath>
#include <numbers>
#include <numeric>

#include "oracles.hpp"

namespace twinbench::particle_filter::detail {
namespace {

double log_normal(double error, double variance) {
  return -(error * error / variance + std::log(2 * std::numbers::pi * variance)) / 2;
}

}  // namespace

Exact kalman_filter(const LinearGaussianParameters& model, std::span<const double> data) {
  Exact exact;
  double mean = model.initial_mean;
  double variance = model.initial_variance;
  for (const double seen : data) {
    if (!std::isnan(seen)) {
      if (model.observation_variance == 0) {
        return {-HUGE_VAL, {}};  // for a bootstrap filter, which never hits the observation
      }
      const double total = variance + model.observation_variance;
      exact.log_likelihood += log_normal(seen - mean, total);
      mean += variance / total * (seen - mean);
      variance *= model.observation_variance / total;
    }
    exact.means.push_back(mean);
    mean *= model.persistence;
    variance = model.persistence * model.persistence * variance + model.state_variance;
  }
  return exact;
}

std::optional<Exact> grid_filter(const StochasticVolatilityParameters& model,
                                 std::span<const double> data) {
  constexpr std::size_t points = 401;
  constexpr double reach = 8;  // standard deviations each side
  const double stationary = model.sigma * model.sigma / (1 - model.rho * model.rho);
  const double spacing = 2 * reach * std::sqrt(stationary) / (points - 1);
  // The trapezoid rule's error on a normal density falls as exp(-2 (pi sigma / spacing)^2).
  if (!(model.sigma > spacing) || spacing > 0.25) {
    return std::nullopt;
  }
  std::vector<double> grid(points);
  std::vector<double> masses(points);
  for (std::size_t point = 0; point < points; ++point) {
    grid[point] = model.mu + (static_cast<double>(point) - (points - 1) / 2.0) * spacing;
    masses[point] = spacing * std::exp(log_normal(grid[point] - model.mu, stationary));
  }
  std::vector<double> moves;  // [from][to]
  for (const double from : grid) {
    for (const double to : grid) {
      const double surprise = to - model.mu - model.rho * (from - model.mu);
      const double mass = spacing * std::exp(log_normal(surprise, model.sigma * model.sigma));
      moves.push_back(mass > 1e-100 ? mass : 0);  // subnormal products are slow
    }
  }
  Exact exact;
  for (const double seen : data) {
    for (std::size_t point = 0; point < points && !std::isnan(seen); ++point) {
      masses[point] *= std::exp(log_normal(seen, std::exp(grid[point])));
    }
    const double total = std::accumulate(masses.begin(), masses.end(), 0.0);
    if (!(masses.front() + masses.back() < 1e-8 * total)) {
      return std::nullopt;
    }
    exact.log_likelihood += std::log(total);
    exact.means.push_back(std::inner_product(grid.begin(), grid.end(), masses.begin(), 0.0) /
                          total);
    std::vector<double> moved(points);
    for (std::size_t from = 0; from < points; ++from) {
      const double mass = masses[from] / total;
      for (std::size_t to = 0; to < points; ++to) {
        moved[to] += mass * moves[from * points + to];
      }
    }
    masses.swap(moved);
  }
  return exact;
}

}  // namespace twinbench::particle_filter::detail
