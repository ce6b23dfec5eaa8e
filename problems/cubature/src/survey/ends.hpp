// Finding the power law of a singular end or a heavy tail.
#pragma once

#include <span>

#include "probe.hpp"

namespace twinbench::cubature::detail {

/// Bends the changes of the axes that have such an end. Gives a bound, as a share of the integral,
/// on the error of what is then extrapolated, or is out of reach and follows no law.
double bend_ends(Probe& probe, const Box& box, std::span<Change> changes);

}  // namespace twinbench::cubature::detail
