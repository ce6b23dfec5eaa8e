#include "scores.hpp"

#include <algorithm>
#include <cmath>

namespace twinbench::pomdp::detail {

// Of all laws on the range with that mean, the one on its two ends has the heaviest tail.
double upper_bound_score(double mean, double count, const ReturnBounds& bounds, double rounding) {
  const double above = std::max(bounds.highest - bounds.best_mean, 0.0);
  return bounded_mean_score(mean - bounds.best_mean - rounding, count,
                            above * (bounds.best_mean - bounds.lowest), above);
}

double rounding_of_return(double largest, double discount, int horizon) {
  // A weight gathers two roundings a step, its reward and their product one each, and every
  // addition one of the whole sum.
  double error = 0;
  double weight = 1;
  for (int step = 0; step < horizon && weight > 0x1p-200; ++step) {
    error += weight * (2 * step + 2 + horizon);
    weight *= discount;
  }
  return 0x1p-24 * error * largest;
}

void Surprises::add(double value, const std::vector<Chances>& law) {
  double mean = 0;
  for (const Chances& one : law) {
    mean += one.probability * (one.value - value);
  }
  for (const Chances& one : law) {
    const double distance = std::abs(one.value - value - mean);
    variance_ += one.probability * distance * distance;
    reach_ = std::max(reach_, distance);
  }
  sum_ -= mean;
}

double Surprises::score(double rivals) const {
  // For any fixed rate, exp(rate * sum - its cost) has a mean of at most 1. The best of a grid of
  // rates, on either side, pays for the size of the grid.
  constexpr int powers = 32;
  double evidence = 0;
  for (int power = -powers; power < powers; ++power) {
    const double rate = std::ldexp(1, power);
    if (rate * reach_ < 3) {
      const double cost = rate * rate * variance_ / (2 * (1 - rate * reach_ / 3));
      evidence = std::max(evidence, rate * std::abs(sum_) - cost);
    }
  }
  return score_of(evidence - std::log(4 * powers * rivals));
}

}  // namespace twinbench::pomdp::detail
