// The scatter of a series, and its outliers. Values here are logarithms.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace twinbench::harness {

/// Fewer points in a row than this are outliers, however far out they lie.
inline constexpr std::size_t shortest_level = 3;

/// `values` is not empty.
double median_of(std::vector<double> values);

/// The standard deviation that the median absolute deviation implies for normal noise.
double robust_deviation(std::span<const double> values);

// These give the standard deviation at each point, at least `least`. They look only at the points
// nearby, and so follow a machine that grows noisier.

/// From the differences between neighbours, so that it needs no fit.
std::vector<double> noise_from_gaps(std::span<const double> values, double least);

/// From the distances to a fit, which is more precise.
std::vector<double> noise_from_residuals(std::span<const double> residuals, double least);

/// `values` with each outlier moved to the level of its neighbours. Steps stay where they are.
std::vector<double> without_outliers(std::span<const double> values, std::span<const double> noise);

}  // namespace twinbench::harness
