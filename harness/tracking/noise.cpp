#include "tracking/noise.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace twinbench::harness {
namespace {

/// The median of the absolute value of a standard normal variable.
constexpr double normal_quartile = 0.6745;

/// In standard deviations.
constexpr double outlying = 4;

/// The root mean square of the gaps, leaving out the few that steps and outliers make.
double deviation_of_gaps(std::span<const double> gaps) {
  const double limit = outlying * median_of({gaps.begin(), gaps.end()}) / normal_quartile;
  double usual_squares = 0;
  double all_squares = 0;
  std::size_t large = 0;
  for (const double gap : gaps) {
    all_squares += gap * gap;
    usual_squares += gap <= limit ? gap * gap : 0;
    large += gap <= limit ? 0 : 1;
  }
  constexpr std::size_t many = 12;
  const bool large_are_usual = large >= many && 4 * large > gaps.size();
  return std::sqrt(large_are_usual ? all_squares / static_cast<double>(gaps.size())
                                   : usual_squares / static_cast<double>(gaps.size() - large));
}

/// For each of `count` points, `estimate` of the samples about it, and at least `least`.
std::vector<double> estimate_nearby(std::span<const double> samples, std::size_t count,
                                    double least, double (*estimate)(std::span<const double>)) {
  constexpr std::size_t block = 16;
  const std::size_t window = std::min(samples.size(), 5 * block);
  std::vector<double> noise(count, least);
  for (std::size_t begin = 0; begin < count && window > 0; begin += block) {
    const std::size_t first = std::min(begin - std::min(begin, 2 * block), samples.size() - window);
    std::ranges::fill(std::span(noise).subspan(begin, std::min(block, count - begin)),
                      std::max(least, estimate(samples.subspan(first, window))));
  }
  return noise;
}

/// Lowers each peak that is narrower than a level, if it is high enough to be no ordinary noise.
/// The floor under the peaks is a morphological opening. The median nearby keeps the ordinary
/// points between two dips, or between a dip and an end, from passing for a peak.
void flatten_peaks(std::vector<double>& values, std::span<const double> noise) {
  std::vector<double> floor(values.size(), -std::numeric_limits<double>::infinity());
  for (std::size_t begin = 0; begin + shortest_level <= values.size(); ++begin) {
    const double least = std::ranges::min(std::span(values).subspan(begin, shortest_level));
    for (double& under : std::span(floor).subspan(begin, shortest_level)) {
      under = std::max(under, least);
    }
  }
  const std::size_t window = std::min(values.size(), 3 * shortest_level);
  for (std::size_t at = 0; at < values.size(); ++at) {
    const auto stands_over = [&](double base) { return values[at] - base > outlying * noise[at]; };
    if (stands_over(floor[at])) {
      const auto nearby = std::span(values).subspan(
          std::min(at - std::min(at, window / 2), values.size() - window), window);
      const double base = std::max(floor[at], median_of({nearby.begin(), nearby.end()}));
      values[at] = stands_over(base) ? base : values[at];
    }
  }
}

}  // namespace

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle
                                : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

double robust_deviation(std::span<const double> values) {
  std::vector<double> distances(values.begin(), values.end());
  const double centre = median_of(distances);
  for (double& distance : distances) {
    distance = std::abs(distance - centre);
  }
  return median_of(std::move(distances)) / normal_quartile;
}

std::vector<double> noise_from_gaps(std::span<const double> values, double least) {
  std::vector<double> gaps;
  for (std::size_t at = 1; at < values.size(); ++at) {
    gaps.push_back(std::abs(values[at] - values[at - 1]) / std::numbers::sqrt2);
  }
  return estimate_nearby(gaps, values.size(), least, deviation_of_gaps);
}

std::vector<double> noise_from_residuals(std::span<const double> residuals, double least) {
  return estimate_nearby(residuals, residuals.size(), least, [](std::span<const double> nearby) {
    return std::sqrt(std::inner_product(nearby.begin(), nearby.end(), nearby.begin(), 0.0) /
                     static_cast<double>(nearby.size()));
  });
}

std::vector<double> without_outliers(std::span<const double> values,
                                     std::span<const double> noise) {
  std::vector<double> cleaned(values.begin(), values.end());
  // Peaks go first and then dips, as a disturbance is likelier to slow a benchmark than to help it.
  for (int side = 0; side < 2 && values.size() >= shortest_level; ++side) {
    flatten_peaks(cleaned, noise);
    for (double& value : cleaned) {
      value = -value;
    }
  }
  return cleaned;
}

}  // namespace twinbench::harness
