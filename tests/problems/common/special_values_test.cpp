#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/log1p.hpp>

#include "kernels.hpp"
#include "special_arguments.hpp"

namespace twinbench::tests {
namespace {

long double true_quantile(long double uniform) {
  const long double size = std::abs(uniform);
  if (!(size <= 1)) {
    return NAN;
  }
  const long double tail = std::min(size, 1 - size);
  const long double z = tail == 0 ? INFINITY : std::sqrt(2.0L) * boost::math::erfc_inv(2 * tail);
  return std::signbit(uniform) == (size < 0.5L) ? z : -z;
}

long double true_value(MathFunction function, long double x) {
  switch (function) {
    case MathFunction::exp:
      return std::exp(x);
    case MathFunction::expm1:
      return std::expm1(x);
    case MathFunction::log:
      return std::log(x);
    case MathFunction::log1p_minus_x:
      return std::abs(x) < 0.5L && x != 0 ? boost::math::log1pmx(x) : std::log1p(x) - x;
    case MathFunction::sin:
      return std::sin(x);
    case MathFunction::cos:
      return std::cos(x);
    case MathFunction::quantile:
      return true_quantile(x);
    case MathFunction::exponential:
      return x < 0 ? -std::log1p(x) : -std::log(x);
    default:
      return std::abs(x);
  }
}

template <class Real>
void check_special_values() {
  using Limits = std::numeric_limits<Real>;
  for (int number = 0; number <= static_cast<int>(MathFunction::magnitude); ++number) {
    const auto function = static_cast<MathFunction>(number);
    // The C library has the first six, or their parts, and so says which sign a zero has.
    const bool signs_zeros =
        function < MathFunction::quantile && function != MathFunction::log1p_minus_x;
    const Real usual_units = signs_zeros ? 8 : 12;
    const Real units = function == MathFunction::exponential ? 2048 : usual_units;
    for (const Real x : special_arguments<Real>()) {
      const Real ours = apply(function, x);
      const auto expected = static_cast<Real>(true_value(function, x));
      INFO("function " << number << " of " << std::hexfloat << x << " is " << ours << ", not "
                       << expected);
      if (std::isnan(expected)) {
        REQUIRE(std::isnan(ours));
      } else if (std::isinf(expected) || (expected == 0 && signs_zeros) || x == 0) {
        REQUIRE((ours == expected && std::signbit(ours) == std::signbit(expected)));
      } else {
        REQUIRE(std::abs(ours - expected) <=
                units * Limits::epsilon() * std::abs(expected) + Limits::denorm_min());
      }
    }
  }
}

template <class Real>
void check_lanes() {
  for (const InstructionSet set : instruction_sets) {
    if (is_supported(set)) {
      check_against_scalar<Real>([&](MathFunction function, std::vector<Real> values) {
        dispatch(set,
                 [&](auto chosen) { simd_math<chosen()>(function, values.data(), values.size()); });
        return values;
      });
    }
  }
}

}  // namespace

TEST_CASE("math treats special values, overflow and underflow as the C library does") {
  check_special_values<float>();
  check_special_values<double>();
}

TEST_CASE("math gives the same on special values in every instruction set") {
  check_lanes<float>();
  check_lanes<double>();
}

}  // namespace twinbench::tests
