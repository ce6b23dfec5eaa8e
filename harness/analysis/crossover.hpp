// Where along a sweep the lead passes between the CPU and the GPU.
#pragma once

#include <vector>

#include "analysis/duel.hpp"
#include "analysis/sweeps.hpp"

namespace twinbench::harness {

struct Bout {
  double value = 0;  ///< of the axis
  Duel duel;
};

/// One device surely wins at `below` and the other at `above`, and neither does between.
struct Crossing {
  Bout below;
  Bout above;
  /// Where the times are equal if each is linear between the values tried. Its bounds come from
  /// those of the ratios, and leave out the error of that assumption.
  Estimate value;
};

struct Contest {
  std::vector<Bout> bouts;  ///< the stops at which both devices passed
  std::vector<Crossing> crossings;
};

Contest hold_contest(const Sweep& sweep, Transfers transfers);

}  // namespace twinbench::harness
