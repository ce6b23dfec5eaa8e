#include "scores.hpp"

#include <boost/math/special_functions/log1p.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

namespace twinbench::poisson_checks {

double mean_score(std::span<const double> values, std::span<const double> probabilities,
                  double observed, double draws) {
  const double mean = std::inner_product(values.begin(), values.end(), probabilities.begin(), 0.0);
  double variance = 0;
  for (std::size_t cell = 0; cell < values.size(); ++cell) {
    variance += probabilities[cell] * (values[cell] - mean) * (values[cell] - mean);
  }
  const double excess = observed - mean;
  if (excess == 0 || variance == 0) {
    return 0;
  }
  // Every tilt gives a valid bound, so a coarse search for the best errs only towards passing.
  const auto exponent = [&](double tilt) {
    double growth = 0;
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
      const double shift = tilt * (values[cell] - mean);
      growth += probabilities[cell] * (std::expm1(shift) - shift);
    }
    return tilt * excess - std::log1p(growth);
  };
  constexpr int most_steps = 400;
  double tilt = excess / variance;
  double best = exponent(tilt);
  for (const double factor : {1 / std::numbers::sqrt2, std::numbers::sqrt2}) {
    for (int step = 0; step < most_steps; ++step) {
      const double next = exponent(tilt * factor);
      if (std::isfinite(best) && !(next > best)) {
        break;
      }
      tilt *= factor;
      best = next;
    }
  }
  return std::sqrt(2 * draws * std::max(0.0, best));
}

double poisson_score(double observed, double expected) {
  if (observed <= 0 || expected == 0) {
    const bool possible = observed == 0;
    return possible ? std::sqrt(2 * expected) : std::numeric_limits<double>::infinity();
  }
  // observed * ln(observed / expected) - (observed - expected), without its cancellation.
  const double ratio = expected / observed;
  const double gap = ratio < 0.5 ? std::log(ratio) + 1 - ratio
                                 : boost::math::log1pmx((expected - observed) / observed);
  return std::sqrt(std::max(0.0, -2 * observed * gap));
}

double chi_square_score(double statistic, double degrees_of_freedom) {
  const double excess = std::max(0.0, statistic / degrees_of_freedom - 1);
  return std::sqrt(std::max(0.0, -degrees_of_freedom * boost::math::log1pmx(excess)));
}

double probability_score(double probability) {
  return std::sqrt(std::max(0.0, -2 * std::log(probability)));
}

}  // namespace twinbench::poisson_checks
