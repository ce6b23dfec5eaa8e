// The public math functions, on the arguments at which a quick formula goes wrong.
#pragma once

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
  magnitude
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
    default:
      return magnitude(x);
  }
}

}  // namespace twinbench::tests
