// Medians with intervals that assume nothing about the shape of the noise.
#pragma once

#include <span>
#include <vector>

#include "record/record.hpp"

namespace twinbench::harness {

/// The median of `values`, which is not empty. The interval is the narrowest pair of order
/// statistics that covers the true median with probability at least 95%; it takes six values.
Estimate estimate_median(std::vector<double> values);

/// The median of the ratios of rounds with the same index, in which shared drift cancels.
Estimate estimate_ratio(std::span<const double> numerators, std::span<const double> denominators);

}  // namespace twinbench::harness
