// A banana-shaped density on the plane, and its first moment, integrated together.
#pragma once

#include <twinbench/common/math.hpp>

#include <array>

struct Banana {
  double bend = 0.5;

  // `Real` is double on the GPU, and a vector of doubles on the CPU.
  template <class Point>
  TWINBENCH_INLINE auto operator()(const Point& x) const {
    using Real = typename Point::Real;
    const Real across = x[1] - bend * x[0] * x[0];
    const Real density = twinbench::math::exp(-0.5 * (x[0] * x[0] + across * across));
    return std::array<Real, 2>{density, x[1] * density};
  }
};
