#include "simulation_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expectation.hpp"
#include "point.hpp"

namespace twinbench::particle_filter::detail {
namespace {

constexpr std::size_t plain_paths = 1024;

/// The two-sample statistic of Kolmogorov and Smirnov, times the root of the samples' effective
/// size.
double distance_between(std::vector<double> left, std::vector<double> right) {
  // What is not a number counts as larger than any, and a float as equal to the double that it
  // rounds.
  for (std::vector<double>* sample : {&left, &right}) {
    std::ranges::transform(*sample, sample->begin(), [](double value) {
      return std::isnan(value) ? HUGE_VAL : static_cast<float>(value);
    });
    std::ranges::sort(*sample);
  }
  const auto share_up_to = [](const std::vector<double>& sample, double value) {
    return static_cast<double>(std::ranges::upper_bound(sample, value) - sample.begin()) /
           static_cast<double>(sample.size());
  };
  // Values that differ only by rounding must not tell the samples apart.
  const auto lead = [&](const std::vector<double>& one, const std::vector<double>& other) {
    double most = 0;
    for (const double value : one) {
      const double slack = std::isfinite(value) ? 1e-4 * std::abs(value) : 0;
      most = std::max(most, share_up_to(one, value) - share_up_to(other, value + slack));
    }
    return most;
  };
  const auto size = static_cast<double>(left.size() * right.size()) /
                    static_cast<double>(left.size() + right.size());
  return std::max(lead(left, right), lead(right, left)) * std::sqrt(size);
}

}  // namespace

void add_simulation_oracle(const Family& family, const OwnSeries& series,
                           const sdk::Preparation& point) {
  if (!is_simulation(family, point) || !family.observes_anywhere) {
    return;
  }
  constexpr double most_moves = 4096;
  constexpr std::uint32_t own_streams = 3U << 30;  // beyond those of any filter
  const std::vector<std::size_t> times = recording_of(family, point, series.steps).times;
  std::size_t steps = times.front() + 1;
  while (steps <= times.back() && series.moves(steps + 1) <= most_moves) {
    ++steps;
  }
  const std::size_t size = steps * family.form.observations;
  const auto oracle =
      point.add_oracle<double>("paths", {plain_paths, static_cast<std::int64_t>(size)});
  const Values values(point, 0);
  for (std::uint32_t path = 0; path < plain_paths; ++path) {
    std::ranges::copy(
        family.simulate(values, series.view(), steps, {point.seed(), own_streams + path}),
        &oracle[path * size]);
  }
}

void check_simulation(const Family& family, const sdk::Checking& point) {
  if (!point.has_output("simulated")) {
    return;
  }
  constexpr double limit = 3.5;  // which chance passes once in 2e10 tries
  constexpr std::size_t most_times = 16;
  constexpr std::size_t most_particles = 16384;
  const std::span<const double> paths = point.oracle<double>("paths");
  const std::size_t width = family.form.observations;
  const std::size_t steps = paths.size() / plain_paths / width;
  const auto particles = static_cast<std::size_t>(point.integer("particles"));
  const std::vector<std::size_t> times = recording_of(family, point, point.integer("steps")).times;
  const std::size_t known = std::ranges::lower_bound(times, steps) - times.begin();
  double worst = 0;
  std::string place;
  for (std::size_t row = 0; row < known; row += known / most_times + 1) {
    for (std::size_t column = 0; column < width; ++column) {
      std::vector<double> drawn(std::min(particles, most_particles));
      std::vector<double> plain(plain_paths);
      with_precision(point, [&]<class Real>(Real /*zero*/) {
        const auto values =
            point.output<Real>("simulated").subspan(row * filter_count(point) * particles * width);
        for (std::size_t index = 0; index < drawn.size(); ++index) {
          drawn[index] = values[index * particles / drawn.size() * width + column];
        }
      });
      for (std::size_t path = 0; path < plain_paths; ++path) {
        plain[path] = paths[(path * steps + times[row]) * width + column];
      }
      if (const double distance = distance_between(drawn, plain); distance > worst) {
        worst = distance;
        place = fmt::format("observation {} at step {}", column, times[row]);
      }
    }
  }
  // So few could pass whatever they were.
  if (particles >= fewest_checked_particles || worst > limit) {
    point.add_check("simulated", worst, limit, place);
  }
}

}  // namespace twinbench::particle_filter::detail
