// The search for an integrand's mass: a scan at every scale, and climbs from its points.
#pragma once

#include <vector>

#include "peaks.hpp"

namespace twinbench::cubature::detail {

struct Survey {
  std::vector<Peak> peaks;
  double top_mass = -HUGE_VAL;
  double least_mass = -HUGE_VAL;  ///< that could matter at the tolerance
  Points points;                  ///< of the scan
  std::vector<double> heights;
};

/// The box's bounds are in rising order.
Survey survey_of(Probe& probe, const Box& box, const Plan& plan);

}  // namespace twinbench::cubature::detail
