// The rates that the samplers take.
#pragma once

namespace twinbench::poisson {

/// Counts at this rate stay far below 2^31.
inline constexpr double max_rate = 1e9;

}  // namespace twinbench::poisson
