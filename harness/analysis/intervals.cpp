#include "analysis/intervals.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace twinbench::harness {
namespace {

/// The largest rank k, from 1, for which fewer than k of `count` values fall below the median
/// with probability at most 2.5%; 0 if there is none.
std::size_t outer_rank(std::size_t count) {
  constexpr double one_side = 0.025;
  const auto size = static_cast<double>(count);
  double log_term = -size * std::numbers::ln2;  // a binomial probability, which could underflow
  double tail = std::exp(log_term);
  std::size_t rank = 0;
  while (tail <= one_side) {
    const auto below = static_cast<double>(++rank);
    log_term += std::log((size - below + 1) / below);
    tail += std::exp(log_term);
  }
  return rank;
}

}  // namespace

Estimate estimate_median(std::vector<double> values) {
  std::ranges::sort(values);
  const std::size_t count = values.size();
  Estimate estimate{(values.at((count - 1) / 2) + values.at(count / 2)) / 2};
  if (const std::size_t rank = outer_rank(count); rank > 0) {
    estimate.low = values[rank - 1];
    estimate.high = values[count - rank];
  }
  return estimate;
}

Estimate estimate_ratio(std::span<const double> numerators, std::span<const double> denominators) {
  std::vector<double> ratios(std::min(numerators.size(), denominators.size()));
  for (std::size_t round = 0; round < ratios.size(); ++round) {
    ratios[round] = numerators[round] / denominators[round];
  }
  return estimate_median(std::move(ratios));
}

}  // namespace twinbench::harness
