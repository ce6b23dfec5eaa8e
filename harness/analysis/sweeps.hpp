// The points that differ in one numeric parameter alone.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/pooling.hpp"

namespace twinbench::harness {

struct Stop {
  double value = 0;  ///< of the axis
  const PooledPoint* point = nullptr;
};

struct Sweep {
  std::string axis;         ///< empty for a point that is in no sweep, which is its only stop
  Values fixed;             ///< the other parameters that are not at their defaults
  std::vector<Stop> stops;  ///< in rising order

  [[nodiscard]] const CaseRecord& example() const { return *stops.front().point->example; }
};

/// Every point is in at least one, and they are in the order of their first points. A default that
/// depends on the axis may vary along it. The results point into `points`.
std::vector<Sweep> find_sweeps(std::span<const PooledPoint> points);

}  // namespace twinbench::harness
