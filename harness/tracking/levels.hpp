// Fits a series with levels. Values here are logarithms.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace twinbench::harness {

struct Level {
  std::size_t begin = 0;
  std::size_t end = 0;
  double median = 0;
  double mean = 0;          ///< with outliers moved to their neighbours' level
  double variance = 0;      ///< of the mean
  bool after_ramp = false;  ///< a slope fits the points about its start better than a step does

  [[nodiscard]] std::size_t size() const { return end - begin; }

  /// The difference of the means, in standard errors.
  [[nodiscard]] double errors_above(const Level& other) const;
};

/// The levels of three points or more that minimise the sum of the points' distances from them, in
/// units of the local noise, plus a penalty for each step; less the steps that noise explains.
/// Noise counts as at least `least_noise`, which is positive.
std::vector<Level> fit_levels(std::span<const double> values, double least_noise);

}  // namespace twinbench::harness
