// Takes the standard objective's choice of function out of a loop. Jumping over the other
// functions' code would cost a small run a fourteenth of each generation.
#pragma once

#include <twinbench/genetic/standard_objective.hpp>

namespace twinbench::genetic::detail {

template <class Objective, class Loop>
__device__ __forceinline__ void with_fixed_function(const Objective& objective, const Loop& loop) {
  loop(objective);
}

/// Each function gets its own copy of `loop`.
template <class Real, class Loop>
__device__ __forceinline__ void with_fixed_function(const StandardObjective<Real>& objective,
                                                    const Loop& loop) {
  switch (objective.function) {
    case Function::rastrigin:
      return loop({Function::rastrigin});
    case Function::rosenbrock:
      return loop({Function::rosenbrock});
    case Function::ackley:
      return loop({Function::ackley});
    case Function::griewank:
      return loop({Function::griewank});
    default:
      return loop({Function::offset_sphere});
  }
}

}  // namespace twinbench::genetic::detail
