// Integrands as a user writes them.
#pragma once

#include <twinbench/common/math.hpp>

#include <array>
#include <cmath>
#include <span>

namespace twinbench::tests {

/// For plain scalars, with components of very different sizes and shapes.
struct ScalarMoments {
  double last_scale = 1e-200;

  TWINBENCH_INLINE std::array<double, 3> operator()(std::span<const double> x) const {
    return {1e200 * x[0] * x[1] * x[2], std::exp(-400 * (x[0] - 0.3) * (x[0] - 0.3)),
            last_scale * std::sqrt(x[2])};
  }
};

/// Has no value below `start`.
struct ShiftedLog {
  double start;

  template <class Point>
  TWINBENCH_INLINE auto operator()(const Point& x) const {
    return math::log(x[0] - start);
  }
};

struct TwoModes {
  double apart;

  template <class Point>
  TWINBENCH_INLINE auto operator()(const Point& x) const {
    return math::exp(-x[0] * x[0]) + math::exp(-(x[0] - apart) * (x[0] - apart));
  }
};

}  // namespace twinbench::tests
