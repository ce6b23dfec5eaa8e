// The cost of an algorithm that makes each step's state from the one before.
#pragma once

#include <twinbench/sdk.hpp>

namespace twinbench::plugins::detail {

/// Declares that each of `steps` reads a state of that size and writes another. A state that can
/// stay in a block's shared memory or a core's cache has no such cost, so none is declared for it.
template <class Point>
void set_cost_of_steps(const Point& point, double state_bytes, double steps) {
  constexpr double most_on_chip = 1 << 20;
  if (state_bytes > most_on_chip) {
    point.set_cost({.bytes = 2 * state_bytes * steps});
  }
}

}  // namespace twinbench::plugins::detail
