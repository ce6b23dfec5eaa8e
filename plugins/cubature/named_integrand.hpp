// The integrands that the problem has by name. The first six are from Genz, "Testing
// multidimensional integration routines" (1984).
#pragma once

#include <twinbench/common/trigonometry.hpp>
#include <twinbench/cubature/integrand.hpp>

#include <cstdint>

namespace twinbench::cubature_plugin {

enum class Family : std::uint8_t {
  oscillatory,
  product_peak,
  corner_peak,
  gaussian,
  c0,
  discontinuous,
  product,
  beta,
  rotated_gaussian,
};

/// The rotated Gaussian is 1 / sqrt(1 - this) times as wide along the diagonal as across it.
inline constexpr double ridge = 0.9;

/// One type for all, so that the kernels are compiled once. Every point takes the same branch.
struct NamedIntegrand {
  /// For `product_peak`, `scale` is 1 / a^2, and otherwise a.
  struct alignas(16) Axis {
    double scale;
    double shift;
  };

  Axis axes[cubature::max_dimensions];
  /// `oscillatory`: the phase. `beta`: the logarithm of the normalising factor, or with whole
  /// powers that factor. `rotated_gaussian`: `ridge` over the dimensions.
  double constant;
  double powers[2];     ///< `beta`: of x and of 1 - x
  int whole_powers[2];  ///< the same if both are small whole numbers, and otherwise -1
  Family family;

  template <class Point>
  TWINBENCH_INLINE auto operator()(const Point& x) const {
    using Real = typename Point::Real;
    const Real zero{};
    const Real one = zero + 1;
    Real exponent = zero;
    Real total = one;
    switch (family) {
      case Family::oscillatory: {
        // Where the phase is beyond the limit, no integrator could follow it.
        const Real phase = linear(x, splat<Real>(constant));
        return select(magnitude(phase) <= math::trigonometry_limit<Real>,
                      math::detail::unchecked_sine<1>(phase),
                      splat<Real>(math::detail::not_a_number<Real>));
      }
      case Family::product_peak:
        for (int axis = 0; axis < x.size(); ++axis) {
          const Real offset = x[axis] - axes[axis].shift;
          total *= multiply_add(offset, offset, splat<Real>(axes[axis].scale));
        }
        return 1 / total;
      case Family::corner_peak:
        return whole_power(1 / linear(x, one), x.size() + 1);
      case Family::gaussian:
        for (int axis = 0; axis < x.size(); ++axis) {
          const Real offset = (x[axis] - axes[axis].shift) * axes[axis].scale;
          exponent = multiply_add(-offset, offset, exponent);
        }
        break;
      case Family::c0:
        for (int axis = 0; axis < x.size(); ++axis) {
          const Real offset = x[axis] - axes[axis].shift;
          exponent =
              multiply_add(maximum(offset, -offset), splat<Real>(-axes[axis].scale), exponent);
        }
        break;
      case Family::discontinuous:
        exponent = linear(x, zero);
        for (int axis = 0; axis < minimum(x.size(), 2); ++axis) {
          exponent = select(x[axis] > axes[axis].shift, splat<Real>(-1000), exponent);
        }
        break;
      case Family::product:
        for (int axis = 0; axis < x.size(); ++axis) {
          total *= x[axis];
        }
        return total;
      case Family::beta: {
        Real rest = one;
        for (int axis = 0; axis < x.size(); ++axis) {
          const Real coordinate = x[axis];
          total *= coordinate;
          rest = multiply_add(-rest, coordinate, rest);
        }
        if (whole_powers[0] >= 0) {
          return whole_power(total, whole_powers[0]) * whole_power(rest, whole_powers[1]) *
                 constant;
        }
        const auto least = splat<Real>(1e-300);
        exponent = math::detail::unchecked_log(maximum(total, least)) * powers[0] +
                   math::detail::unchecked_log(maximum(rest, least)) * powers[1] + constant;
        break;
      }
      case Family::rotated_gaussian:
        total = zero;
        for (int axis = 0; axis < x.size(); ++axis) {
          const Real offset = (x[axis] - axes[axis].shift) * axes[axis].scale;
          exponent = multiply_add(-offset, offset, exponent);
          total += offset;
        }
        exponent = multiply_add(total * constant, total, exponent);
        break;
    }
    // Far tails are common and need not be subnormal, which is slow, but an overflow must show.
    const auto usual = exponent <= math::detail::exp_limit<Real>;
    const Real result = math::detail::unchecked_exp(exponent);
    return any(!usual) ? select(usual, result, math::detail::exp_at_extremes(exponent)) : result;
  }

 private:
  template <class Point, class Real>
  [[nodiscard]] TWINBENCH_INLINE Real linear(const Point& x, Real start) const {
    for (int axis = 0; axis < x.size(); ++axis) {
      start = multiply_add(splat<Real>(axes[axis].scale), x[axis], start);
    }
    return start;
  }

  template <class Real>
  TWINBENCH_INLINE static Real whole_power(Real base, int power) {
    Real result = power % 2 == 1 ? base : Real{} + 1;
    for (power /= 2; power > 0; power /= 2) {
      base *= base;
      result = power % 2 == 1 ? result * base : result;
    }
    return result;
  }
};

}  // namespace twinbench::cubature_plugin
