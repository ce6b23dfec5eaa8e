// An awkward objective, written for plain scalars.
#pragma once

#include <twinbench/genetic/objective.hpp>

#include <limits>

namespace twinbench::tests {

/// Full of ties, of both signs, and NaN where the first gene is above `cliff`.
struct Terraces {
  using Real = double;
  Real cliff = 2;
  int* calls = nullptr;  ///< for one thread of the CPU

  TWINBENCH_INLINE Real operator()(std::span<const Real> genes) const {
    if (calls != nullptr) {
      ++*calls;
    }
    if (genes[0] > cliff) {
      return std::numeric_limits<Real>::quiet_NaN();
    }
    return genes[0] < -4 ? -0.0 : round_down(genes[0]) + round_down(genes[genes.size() - 1]);
  }
};

}  // namespace twinbench::tests
