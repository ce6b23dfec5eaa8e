// The values of the parameter `objective`.
#pragma once

#include <twinbench/genetic/standard_objective.hpp>
#include <twinbench/sdk.hpp>

#include <algorithm>
#include <array>

namespace twinbench::genetic::detail {

/// In the order of `Function`.
inline constexpr std::array function_names{"offset_sphere", "rastrigin", "rosenbrock", "ackley",
                                           "griewank"};

inline Function function_of(const sdk::Arguments& point) {
  return static_cast<Function>(
      std::find(function_names.begin(), function_names.end(), point.text("objective")) -
      function_names.begin());
}

}  // namespace twinbench::genetic::detail
