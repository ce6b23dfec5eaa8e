// The mass that lies around a peak, beyond what the width of its top says.
#pragma once

#include <vector>

#include "peaks.hpp"

namespace twinbench::cubature::detail {

/// The distinct peaks, each as wide as its mass. A singular point has a top of no width, and a
/// narrow peak may stand on a wide one, which a change of variable that suits the top would hide.
std::vector<Peak> hills_of(Probe& probe, const Box& box, Ascent ascent, double least_mass);

}  // namespace twinbench::cubature::detail
