// Scores that say how surprising a statistic is.
//
// Each is sqrt(-2 ln p), where p is Chernoff's bound on the chance of a result as extreme. With
// many draws that is the usual number of standard deviations. Unlike that number it stays valid
// with few: a right sampler exceeds s on one side with probability at most exp(-s^2 / 2).
#pragma once

#include <span>

namespace twinbench::poisson_checks {

/// For the mean, `observed`, of `draws` independent draws that take `values` with `probabilities`.
double mean_score(std::span<const double> values, std::span<const double> probabilities,
                  double observed, double draws);

/// For one Poisson draw, such as the total of many.
double poisson_score(double observed, double expected);

/// For a statistic that follows the chi-square law; only large ones are surprising.
double chi_square_score(double statistic, double degrees_of_freedom);

double probability_score(double probability);

}  // namespace twinbench::poisson_checks
