// Powers, the gamma function and the normal distribution function, on the terms of math.hpp: the
// same bits on every device, over a float, a double or lanes, and the C library's special values.
#pragma once

#include <twinbench/common/detail/special_coefficients.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/common/trigonometry.hpp>

namespace twinbench::math {

/// ln(2 pi) / 2.
inline constexpr double log_root_two_pi = 0.91893853320467274;

namespace detail {

/// For a positive normal x and a finite y. The product of y and ln x is kept in two parts, so that
/// its rounding does not grow with its size.
template <class Real>
TWINBENCH_INLINE Real unchecked_pow(Real x, Real y) {
  const SplitLog<Real> split(x);
  const Real coarse = split.twos * ln2_high<Real>;
  const Real fine = multiply_add(split.twos, splat<Real>(ln2_low<Real>), split.near_zero);
  const Real logarithm = coarse + fine;
  const Real product = y * logarithm;
  const Real rest =
      multiply_add(y, (coarse - logarithm) + fine, multiply_add(y, logarithm, -product));
  const Real power = exp(product);
  return select(power > 0 && power < infinity<Real>, multiply_add(power, rest, power), power);
}

template <class Real>
TWINBENCH_OUT_OF_LINE Real pow_at_extremes(Real x, Real y) {
  using Scalar = ScalarOf<Real>;
  const Real size = magnitude(x);
  const auto is_finite = magnitude(y) < infinity<Real>;
  const auto is_subnormal = size > 0 && size < least_normal<Real>;
  // A subnormal number is the square of a normal one.
  const Real root = unchecked_pow(select(is_subnormal, square_root(size), size), y);
  Real result = select(is_subnormal, root * root, root);
  result = select(size > 0 && size < infinity<Real> && is_finite, result, exp(y * log(size)));
  const auto is_whole = round_down(y) == y;
  const auto is_odd = is_whole && is_finite && round_down(y * Scalar{0.5F}) * 2 != y;
  result = select(cast_bits<BitsOf<Real>>(x) < 0 && is_odd, -result, result);
  result =
      select(x < 0 && size < infinity<Real> && !is_whole, splat<Real>(not_a_number<Real>), result);
  return select(y == 0 || x == 1 || (x == -1 && magnitude(y) == infinity<Real>), splat<Real>(1),
                result);
}

/// Stirling's series is short from here on.
inline constexpr int stirling_start = 10;

/// ln Gamma(x) less Stirling's formula for it, to full precision from `stirling_start`.
template <class Real>
TWINBENCH_INLINE Real stirling_series(Real x) {
  const Real inverse = 1 / x;
  if constexpr (is_single<Real>) {
    return inverse * polynomial(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260);
  } else {
    return inverse * polynomial(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                                1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  }
}

/// For x from 0 up. A small one is brought to within a half of 2 by Gamma(x + 1) = x Gamma(x).
template <class Real>
TWINBENCH_INLINE Real positive_lgamma(Real x) {
  using Scalar = ScalarOf<Real>;
  const auto large = !(x < stirling_start);
  Real result{};
  if (any(large)) {
    const Real stirling =
        multiply_add(x - Scalar{0.5F}, log(x) - 1,
                     static_cast<Scalar>(log_root_two_pi - 0.5) + stirling_series(x));
    result = select(x < infinity<Real>, stirling, x);
  }
  if (any(!large)) {
    Real lowered = select(large, splat<Real>(2), x);
    Real factors = splat<Real>(1);
    for (int turn = 0; turn < stirling_start && any(lowered > Scalar{2.5F}); ++turn) {
      const auto high = lowered > Scalar{2.5F};
      lowered = select(high, lowered - 1, lowered);
      factors = select(high, factors * lowered, factors);
    }
    const auto low = x < Scalar{1.5F};
    const Real offset =
        select(x < Scalar{0.5F}, x, lowered - select(low, splat<Real>(1), splat<Real>(2)));
    const Real logarithm =
        log(select(low, select(x < Scalar{0.5F}, multiply_add(x, x, x), x), factors));
    const Real small = multiply_add(offset, twinbench::detail::log_gamma_series(offset),
                                    select(low, -logarithm, logarithm));
    result = select(large, result, small);
  }
  return result;
}

}  // namespace detail

/// x to the power `exponent`, which is lanes or one number. It is good to 4 + |exponent| units.
template <class Real, class Exponent>
TWINBENCH_INLINE Real pow(Real x, Exponent exponent) {
  const Real y = splat<Real>(exponent);
  if (!any(y != 1)) {
    return x;
  }
  const auto usual = x >= detail::least_normal<Real> && x < detail::infinity<Real> &&
                     magnitude(y) < detail::infinity<Real>;
  Real result = detail::unchecked_pow(x, y);
  if (any(!usual)) {
    result = select(usual, result, detail::pow_at_extremes(x, y));
  }
  return select(y == 1, x, result);
}

/// ln |Gamma(x)|. It is good to 8 units for a positive x. For a negative one, they are units of the
/// result or of 10, whichever is larger.
template <class Real>
TWINBENCH_INLINE Real lgamma(Real x) {
  using Scalar = ScalarOf<Real>;
  constexpr auto pi = static_cast<Scalar>(3.14159265358979324);
  const Real size = magnitude(x);
  Real result = detail::positive_lgamma(size);
  if (const auto negative = x < 0 && size < detail::infinity<Real>; any(negative)) {
    const Real fraction = size - round_down(size);
    const Real angle = pi * minimum(fraction, 1 - fraction);
    const Real reflected = -log(sin(angle) / pi) - (log(size) + result);
    result = select(negative, select(fraction == 0, splat<Real>(detail::infinity<Real>), reflected),
                    result);
  }
  return result;
}

/// The probability that a standard normal is below x. It is good to 8 units, in the lower tail too.
template <class Real>
TWINBENCH_INLINE Real normal_cdf(Real x) {
  using Scalar = ScalarOf<Real>;
  constexpr Scalar pivot = twinbench::detail::tail_pivot;
  constexpr Scalar vanishing = 40;
  const Real z = minimum(splat<Real>(vanishing), magnitude(x));
  const Real square = z * z;
  const Real scaled = twinbench::detail::normal_cdf_series((z - pivot) / (z + pivot)) / (z + pivot);
  const Real rest = multiply_add(z, z, -square) * Scalar{-0.5F};
  const Real tail = exp(square * Scalar{-0.5F}) * multiply_add(scaled, rest, scaled);
  return select(x > 0, 1 - tail, tail);
}

}  // namespace twinbench::math
