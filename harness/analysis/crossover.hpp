// Where along a sweep the lead passes between the CPU and the GPU.
#pragma once

#include <vector>

#include "analysis/device_comparison.hpp"
#include "analysis/sweeps.hpp"

namespace twinbench::harness {

struct SweepStep {
  double value = 0;  ///< of the axis
  DeviceComparison versus;
};

/// One device surely wins at `below` and the other at `above`, and neither does between.
struct Crossing {
  SweepStep below;
  SweepStep above;
  /// Where the times are equal if each is linear between the values tried. Its bounds come from
  /// those of the ratios, and leave out the error of that assumption.
  Estimate value;
};

struct SweepComparison {
  std::vector<SweepStep> steps;  ///< the stops at which both devices passed
  std::vector<Crossing> crossings;
};

SweepComparison compare_along(const Sweep& sweep, Transfers transfers);

}  // namespace twinbench::harness
