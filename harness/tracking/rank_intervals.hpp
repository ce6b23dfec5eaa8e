// Ratios of two sets of rounds, with intervals from rank tests (Hodges and Lehmann, 1963).
#pragma once

#include <cstddef>
#include <span>

#include "record/record.hpp"

namespace twinbench::harness {

struct RoundSets {
  std::span<const double> before;  ///< positive, and at least one
  std::span<const double> after;
  bool paired = false;  ///< rounds with the same index were taken together
};

/// After over before. Paired rounds get the interval of Wilcoxon's signed-rank test, and others
/// that of Mann and Whitney's. It misses with probability at most `miss`, and is absent where the
/// rounds are too few for that.
Estimate rank_ratio(const RoundSets& rounds, double miss);

/// How many rounds of each, with this noise, would give an interval that four times in five stays
/// within `margin` of the truth on a given side. The margin is the logarithm of a ratio.
std::size_t rounds_for_margin(const RoundSets& rounds, double miss, double margin);

}  // namespace twinbench::harness
