// Functions that give the same bits on every device, which the system's own do not. They take a
// float, a double or lanes of either, are good to 4 units in the last place, and in float use no
// double. They treat NaN, infinities, zeros, negative numbers, overflow and underflow as the C
// library does, but set neither `errno` nor the exception flags.
#pragma once

#include <twinbench/common/detail/unchecked_math.hpp>

#include <limits>

namespace twinbench::math {
namespace detail {

template <class Real>
inline constexpr ScalarOf<Real> infinity = std::numeric_limits<ScalarOf<Real>>::infinity();
template <class Real>
inline constexpr ScalarOf<Real> not_a_number = std::numeric_limits<ScalarOf<Real>>::quiet_NaN();
template <class Real>
inline constexpr ScalarOf<Real> least_normal = std::numeric_limits<ScalarOf<Real>>::min();

/// For x beyond `exp_limit`, or NaN. The last factor of the power of two is a multiplication,
/// which overflows or rounds to a subnormal number as it should.
template <class Real>
TWINBENCH_INLINE Real exp_at_extremes(Real x) {
  using Scalar = ScalarOf<Real>;
  constexpr Scalar vanishing = is_single<Real> ? 104 : 746;  // e^-x rounds to 0 from here on
  constexpr Scalar last_twos = 64;
  // Lanes with a known answer get a harmless question, since underflow is slow on some CPUs.
  const auto in_reach = magnitude(x) < vanishing;
  SplitExp<Real> split(select(in_reach, x, Real{}));
  const auto falls = in_reach && x < 0;
  split.shifted += select(falls, splat<Real>(last_twos), splat<Real>(-last_twos));
  const Real scaled = split.joined() * select(falls, splat<Real>(0x1p-64F), splat<Real>(0x1p64F));
  return select(in_reach, scaled, select(x < 0, Real{}, x + infinity<Real>));
}

/// For x that is not a positive normal number.
template <class Real>
TWINBENCH_INLINE Real log_at_extremes(Real x) {
  constexpr auto log_of_scale = static_cast<ScalarOf<Real>>(64 * 0.69314718055994531);
  const Real subnormal = unchecked_log(x * ScalarOf<Real>{0x1p64F}) - log_of_scale;
  const Real invalid =
      select(x == 0, splat<Real>(-infinity<Real>), splat<Real>(not_a_number<Real>));
  return select(x > 0, select(x > 1, x, subnormal), invalid);
}

}  // namespace detail

template <class Real>
TWINBENCH_INLINE Real exp(Real x) {
  const auto usual = magnitude(x) <= detail::exp_limit<Real>;
  Real result = detail::SplitExp<Real>(x).joined();
  if (any(!usual)) {
    result = select(usual, result, detail::exp_at_extremes(x));
  }
  return result;
}

/// e^x - 1, without the cancellation near 0. It is good to 8 units.
template <class Real>
TWINBENCH_INLINE Real expm1(Real x) {
  Real result = x * twinbench::detail::exp_series(x);
  if (const auto far = magnitude(x) > detail::expm1_reach<Real>; any(far)) {
    result = select(far, exp(x) - 1, result);
  }
  return result;
}

template <class Real>
TWINBENCH_INLINE Real log(Real x) {
  const auto usual = x >= detail::least_normal<Real> && x < detail::infinity<Real>;
  Real result = detail::unchecked_log(x);
  if (any(!usual)) {
    result = select(usual, result, detail::log_at_extremes(x));
  }
  return result;
}

/// ln(1 + x) - x, without the cancellation near 0. It is good to 12 units.
template <class Real>
TWINBENCH_INLINE Real log1p_minus_x(Real x) {
  Real result = x * x * twinbench::detail::log_series(x) + Real{};  // a zero comes out positive
  if (const auto far = detail::is_beyond_log_series(x); any(far)) {
    result = select(far, log(1 + x) - x, result);
  }
  return result;
}

namespace detail {

/// The z that a standard normal exceeds with a probability `tail` below `least_uniform`. It solves
/// z^2 = -2 ln(tail sqrt(2 pi) / M(z)), where Mills' ratio M comes from its continued fraction.
template <class Real>
TWINBENCH_OUT_OF_LINE Real far_normal_quantile(Real tail) {
  using Scalar = ScalarOf<Real>;
  constexpr int passes = 10;  // each divides the error by z^2, which is at least 39
  constexpr int terms = 24;
  const Real target = -2 * (log(tail) + static_cast<Scalar>(0.91893853320467274));
  Real z = square_root(target);
  for (int pass = 0; pass < passes; ++pass) {
    Real inverse_ratio = z;
    for (int term = terms; term > 0; --term) {
      inverse_ratio = z + static_cast<Scalar>(term) / inverse_ratio;
    }
    z = square_root(target - 2 * log(inverse_ratio));
  }
  return select(tail == 0, splat<Real>(infinity<Real>), z);
}

}  // namespace detail

/// The standard normal quantile of a probability u. It may also be given as u - 1, as a
/// `signed_uniform` is, so -0 stands for 1. Beyond -1 and 1 the result is NaN.
template <class Real>
TWINBENCH_INLINE Real normal_quantile(Real uniform) {
  const Real size = magnitude(uniform);
  const auto usual = size >= detail::least_uniform<Real> && size < 1;
  Real result = detail::unchecked_normal_quantile(uniform);
  if (any(!usual)) {
    const auto near_one = size >= 1;
    const Real z = detail::far_normal_quantile(select(near_one, 1 - size, size));
    const auto is_upper = (cast_bits<BitsOf<Real>>(uniform) < 0) != near_one;
    result = select(usual, result, select(is_upper, z, -z));
  }
  return result;
}

}  // namespace twinbench::math
