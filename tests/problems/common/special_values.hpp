// The public math functions, on the arguments at which a quick formula goes wrong.
#pragma once

#include <twinbench/common/special.hpp>
#include <twinbench/common/trigonometry.hpp>
#include <twinbench/common/uniform.hpp>

namespace twinbench::tests {

enum class MathFunction : std::uint8_t {
  exp,
  expm1,
  log,
  log1p_minus_x,
  sin,
  cos,
  quantile,
  exponential,
  magnitude,
  lgamma,
  normal_cdf,
  root,
  cube,
  power_of_two
};

template <class Real>
TWINBENCH_INLINE Real apply(MathFunction function, Real x) {
  switch (function) {
    case MathFunction::exp:
      return math::exp(x);
    case MathFunction::expm1:
      return math::expm1(x);
    case MathFunction::log:
      return math::log(x);
    case MathFunction::log1p_minus_x:
      return math::log1p_minus_x(x);
    case MathFunction::sin:
      return math::sin(x);
    case MathFunction::cos:
      return math::cos(x);
    case MathFunction::quantile:
      return math::normal_quantile(x);
    case MathFunction::exponential:
      return exponential_of(x);
    case MathFunction::lgamma:
      return math::lgamma(x);
    case MathFunction::normal_cdf:
      return math::normal_cdf(x);
    case MathFunction::root:
      return math::pow(x, 0.5F);
    case MathFunction::cube:
      return math::pow(x, 3);
    case MathFunction::power_of_two:
      return math::pow(splat<Real>(2), x);
    default:
      return magnitude(x);
  }
}

}  // namespace twinbench::tests
