// The arithmetic behind math.hpp, for kernels that know their arguments to be in range. Outside
// that range these functions give numbers that look plausible and are wrong.
#pragma once

#include <twinbench/common/detail/math_coefficients.hpp>
#include <twinbench/common/real_lanes.hpp>

#include <limits>

namespace twinbench::detail {

// These two are rounded exactly, as the plain operations are, for moderate numbers. On the GPU they
// leave out the test and the branch that serve the ends of a float's range, which halves their
// cost.

template <class Real>
TWINBENCH_INLINE Real divide_in_range(Real numerator, Real denominator) {
#ifdef __CUDA_ARCH__
  if constexpr (is_single<Real>) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(denominator));
    inverse = fmaf(inverse, fmaf(-denominator, inverse, 1), inverse);
    const float quotient = numerator * inverse;
    return fmaf(inverse, fmaf(-denominator, quotient, numerator), quotient);
  } else
#endif
  {
    return numerator / denominator;
  }
}

template <class Real>
TWINBENCH_INLINE Real root_in_range(Real x) {
#ifdef __CUDA_ARCH__
  if constexpr (is_single<Real>) {
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(x));
    const float root = x * inverse;
    return fmaf(fmaf(-root, root, x), inverse * 0.5F, root);
  } else
#endif
  {
    return square_root(x);
  }
}

}  // namespace twinbench::detail

namespace twinbench::math::detail {

template <class Real>
inline constexpr int mantissa_bits = std::numeric_limits<ScalarOf<Real>>::digits - 1;

/// ln 2 in two parts. The first has so few bits that its product with an exponent is exact.
template <class Real>
inline constexpr auto ln2_high =
    static_cast<ScalarOf<Real>>(is_single<Real> ? 0x1.62e4p-1 : 0x1.62e42feep-1);
template <class Real>
inline constexpr auto ln2_low =
    static_cast<ScalarOf<Real>>(is_single<Real> ? 0x1.7f7d1cp-20 : 0x1.a39ef35793c76p-33);

/// Adding this rounds to a whole number, and leaves that number in the low bits.
template <class Real>
inline constexpr auto rounding_shifter =
    static_cast<ScalarOf<Real>>(3LL << (mantissa_bits<Real> - 1));

/// Up to this size of x, both e^x and e^-x are normal numbers.
template <class Real>
inline constexpr ScalarOf<Real> exp_limit = is_single<Real> ? 86 : 707;

/// e^x as `near_one` times a power of two, whose exponent is in the low bits of `shifted`.
template <class Real>
struct SplitExp {
  TWINBENCH_INLINE explicit SplitExp(Real x) {
    constexpr auto log2_e = static_cast<ScalarOf<Real>>(1.4426950408889634);
    shifted = multiply_add(x, splat<Real>(log2_e), splat<Real>(rounding_shifter<Real>));
    const Real twos = shifted - rounding_shifter<Real>;
    Real rest = multiply_add(twos, splat<Real>(-ln2_high<Real>), x);
    rest = multiply_add(twos, splat<Real>(-ln2_low<Real>), rest);
    near_one = polynomial(rest, 1, twinbench::detail::exp_series(rest));
  }

  /// The product, which must be a normal number.
  [[nodiscard]] TWINBENCH_INLINE Real joined() const {
    const auto scale = cast_bits<BitsOf<Real>>(shifted) << mantissa_bits<Real>;
    return cast_bits<Real>(cast_bits<BitsOf<Real>>(near_one) + scale);
  }

  Real shifted;
  Real near_one;
};

/// For x that is not NaN. It is 0 below `-exp_limit`, and stops growing at `exp_limit`.
template <class Real>
TWINBENCH_INLINE Real unchecked_exp(Real x) {
  constexpr auto limit = exp_limit<Real>;
  const Real bounded = minimum(maximum(x, splat<Real>(-limit)), splat<Real>(limit));
  return select(x < -limit, Real{}, SplitExp<Real>(bounded).joined());
}

/// The series of `expm1` serves up to this size of x.
template <class Real>
inline constexpr auto expm1_reach = static_cast<ScalarOf<Real>>(0.34);

/// For x up to `exp_limit`.
template <class Real>
TWINBENCH_INLINE Real unchecked_expm1(Real x) {
  Real result = x * twinbench::detail::exp_series(x);
  if (const auto far = x < -expm1_reach<Real> || x > expm1_reach<Real>; any(far)) {
    result = select(far, unchecked_exp(x) - 1, result);
  }
  return result;
}

/// ln x as `twos` times ln 2, plus `near_zero`, for a positive number that is finite and not
/// subnormal.
template <class Real>
struct SplitLog {
  TWINBENCH_INLINE explicit SplitLog(Real x) {
    using Bits = BitsOf<Real>;
    constexpr auto root_half = static_cast<ScalarOf<Real>>(0.70710678118654752);
    const Bits bits = cast_bits<Bits>(x);
    const Bits exponent = (bits - cast_bits<Bits>(splat<Real>(root_half))) >> mantissa_bits<Real>;
    const Real rest = cast_bits<Real>(bits - (exponent << mantissa_bits<Real>)) - 1;
    twos = convert<Real>(exponent);
    near_zero = multiply_add(rest * rest, twinbench::detail::log_series(rest), rest);
  }

  Real twos;
  Real near_zero;
};

/// For such a number.
template <class Real>
TWINBENCH_INLINE Real unchecked_log(Real x) {
  const SplitLog<Real> split(x);
  return multiply_add(split.twos, splat<Real>(ln2_high<Real>),
                      multiply_add(split.twos, splat<Real>(ln2_low<Real>), split.near_zero));
}

/// Where the series of `log1p_minus_x` does not serve.
template <class Real>
TWINBENCH_INLINE auto is_beyond_log_series(Real x) {
  return x < static_cast<ScalarOf<Real>>(-0.29) || x > static_cast<ScalarOf<Real>>(0.41);
}

/// For a finite x above -1.
template <class Real>
TWINBENCH_INLINE Real unchecked_log1p_minus_x(Real x) {
  Real result = x * x * twinbench::detail::log_series(x);
  if (const auto far = is_beyond_log_series(x); any(far)) {
    result = select(far, unchecked_log(1 + x) - x, result);
  }
  return result;
}

/// -ln(4u(1 - u)): the change of variable of Giles, "Approximating the erfinv function" (2011).
template <class Real>
TWINBENCH_INLINE Real normal_width(Real uniform) {
  const Real tail = magnitude(uniform);
  return -unchecked_log(multiply_add(-tail, tail, tail) * 4);
}

template <class Real>
TWINBENCH_INLINE Real quantile_at_width(Real uniform, Real width) {
  Real ratio = twinbench::detail::normal_centre_series(width);
  constexpr ScalarOf<Real> limit = twinbench::detail::central_limit;
  if (any(width > limit)) {
    const Real far = twinbench::detail::normal_tail_series(square_root(maximum(width, Real{})));
    ratio = select(width > limit, far, ratio);
  }
  return ratio * multiply_add(uniform, splat<Real>(2),
                              select(uniform > 0, splat<Real>(-1), splat<Real>(1)));
}

/// The least size of a `signed_uniform`.
template <class Real>
inline constexpr ScalarOf<Real> least_uniform = is_single<Real> ? 0x1p-33F : 0x1p-54F;

/// For a `signed_uniform`.
template <class Real>
TWINBENCH_INLINE Real unchecked_normal_quantile(Real uniform) {
  return quantile_at_width(uniform, normal_width(uniform));
}

}  // namespace twinbench::math::detail
