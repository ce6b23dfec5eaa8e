// The exact distribution that draws are judged against. It shares no code with the samplers.
#pragma once

#include <cstdint>
#include <vector>

namespace twinbench::poisson_checks {

/// A distribution over consecutive cells. A draw outside them is all but impossible.
struct Law {
  std::int64_t first = 0;  ///< the count that cell 0 stands for
  std::vector<double> probabilities;
  std::vector<double> positions{};  ///< where the cells lie, if they are not evenly spaced
};

/// Every count whose probability at this rate is above 1e-30.
Law poisson_law(double rate);

/// The chances that a draw is below, at and above a count.
struct CountChances {
  double below;
  double at;
  double above;
};

/// For one count, without the whole law. `at` is 0 where it is far below 1e-30.
CountChances poisson_chances(double rate, std::int64_t count);

/// Merges neighbouring cells into groups whose probability is at least `least`, and returns each
/// cell's group, counted from 0.
std::vector<int> group_cells(const Law& law, double least);

}  // namespace twinbench::poisson_checks
