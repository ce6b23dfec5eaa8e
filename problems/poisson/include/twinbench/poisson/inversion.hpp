// Poisson draws by inverting the distribution function. Every draw takes the same number of random
// words and nearly the same time, so no lane of a warp or a vector waits for an unlucky one.
//
// At small rates the terms are summed. At larger ones the quantile is a smooth function of the
// normal quantile, in the form of Temme's uniform expansion (Math. Comp. 58, 1992), as Giles uses
// it in ACM TOMS Algorithm 955. Here its terms are fitted closely enough to need no correction.
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/common/uniform.hpp>
#include <twinbench/poisson/detail/inversion_coefficients.hpp>
#include <twinbench/poisson/rate.hpp>

#include <cstdint>
#include <limits>

namespace twinbench::poisson {
namespace detail {

// A draw has three stages, each of which hands on what it cannot settle with one of these marks.
inline constexpr std::int32_t needs_sums = -3;
inline constexpr std::int32_t in_upper_tail = -2;

template <class Scalar, int count>
inline constexpr Scalar inverse_factorial = [] {
  long double value = 1;
  for (int factor = 2; factor <= count; ++factor) {
    value /= factor;
  }
  return static_cast<Scalar>(value);
}();

/// Adds to `count` how many of the partial sums from term `next` - 1 onwards are below `target`.
/// Unrolling through the template makes each factorial a constant in the instruction.
template <int next, class Real>
TWINBENCH_INLINE Real count_partial_sums(Real rate, Real target, Real power, Real sum, Real count) {
  if constexpr (next > summed_terms<Real>) {
    return count;
  } else {
    constexpr int terms_between_exits = 3;
    const auto below = sum < target;
    if (next % terms_between_exits == 0 && !any(below)) {
      return count;
    }
    power *= rate;
    sum = multiply_add(power, splat<Real>(inverse_factorial<ScalarOf<Real>, next>), sum);
    return count_partial_sums<next + 1>(rate, target, power, sum, select(below, count + 1, count));
  }
}

template <class Real>
TWINBENCH_INLINE bool any_expanded(Real rate) {
  return any(rate >= ScalarOf<Real>{least_expanded_rate<Real>});
}

/// The square root of the rate, raised to where the expansion holds, and its reciprocal.
template <class Real>
struct RateRoot {
  RateRoot() = default;
  TWINBENCH_INLINE explicit RateRoot(Real rate) {
    const Real raised = maximum(rate, splat<Real>(least_expanded_rate<Real>));
#ifdef __CUDA_ARCH__
    if constexpr (is_single<Real>) {
      // One Newton step rounds each correctly. sqrtf and division would first branch on arguments
      // that no valid rate gives.
      asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(raised));
      root = raised * inverse;
      root = multiply_add(multiply_add(-root, root, raised), inverse / 2, root);
      asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(root));
      inverse = multiply_add(inverse, multiply_add(-inverse, root, 1.0F), inverse);
      return;
    }
#endif
    root = square_root(raised);
    inverse = 1 / root;
  }

  Real root;
  Real inverse;
};

/// The count less the whole part of the rate, which keeps the precision of the rate's fraction.
template <class Real>
TWINBENCH_INLINE Real quantile_offset(Real rate, RateRoot<Real> roots, Real normal) {
  const Real score = normal * roots.inverse;
  const Real rest = quantile_rest(score, roots.inverse * roots.inverse) + (rate - round_down(rate));
  return round_down(
      multiply_add(multiply_add(normal, quantile_curve(score), roots.root), normal, rest));
}

/// The count as a real, `needs_sums` or `invalid_count`, given the uniform's normal quantile.
template <class Real>
TWINBENCH_INLINE Real expand_quantile(Real rate, RateRoot<Real> roots, Real normal) {
  using Scalar = ScalarOf<Real>;
  constexpr Scalar least = least_expanded_rate<Real>;
  constexpr Scalar lowest = lowest_score;
  constexpr Scalar largest = largest_direct_rate<Scalar>;
  Real count =
      select(normal * roots.inverse >= lowest,
             round_down(rate) + quantile_offset(rate, roots, normal), splat<Real>(needs_sums));
  count = select(rate <= largest, count, splat<Real>(invalid_count));
  return select(rate < least, splat<Real>(needs_sums), count);
}

/// Replaces each `needs_sums` in `count` with the count, `in_upper_tail` or `invalid_count`.
/// `first` is exp(-rate).
template <class Real>
TWINBENCH_INLINE Real sum_terms(Real rate, Real uniform, Real first, Real count) {
  using Scalar = ScalarOf<Real>;
  const auto summed = count == Scalar{needs_sums};
  const Real target = select(summed, select(uniform < 0, 1 + uniform, uniform), Real{});
  // A lane that is done gets rate 0, so that its powers cannot become subnormal and slow.
  const Real live_rate = select(first < target, rate, Real{});
  Real sums = count_partial_sums<1>(live_rate, target, first, first, Real{});
  // Sums close to 1 have too few bits left to tell the rare counts apart.
  constexpr Scalar upper_tail = 1 - 0x1p-12F;
  sums = select(target > upper_tail, splat<Real>(in_upper_tail), sums);
  return select(summed, select(rate >= 0, sums, splat<Real>(invalid_count)), count);
}

/// The smallest count that is exceeded with probability at most `tail`, summed from the top down.
template <class Real>
TWINBENCH_INLINE std::int32_t invert_upper_tail(Real rate, Real tail) {
  constexpr Real negligible = std::numeric_limits<Real>::epsilon();
  Real term = math::detail::unchecked_exp(-rate);
  Real count = 0;
  while (count < rate || term > tail * negligible) {
    count += 1;
    term *= rate / count;
  }
  // NOLINTNEXTLINE(bugprone-float-loop-counter): a running sum; `count` bounds the loop
  for (Real sum = term; sum <= tail && count > 0; sum += term) {
    term *= count / rate;
    count -= 1;
  }
  return static_cast<std::int32_t>(count);
}

/// For what the expansion does not settle.
template <class Real>
TWINBENCH_INLINE std::int32_t invert_by_sums(Real rate, Real uniform) {
  const Real count = sum_terms(rate, uniform, math::detail::unchecked_exp(-rate), Real{needs_sums});
  return count == in_upper_tail ? invert_upper_tail(rate, -uniform)
                                : static_cast<std::int32_t>(count);
}

/// `uniform` is a `signed_uniform`.
template <class Real>
TWINBENCH_INLINE std::int32_t invert(Real rate, Real uniform) {
  Real count = needs_sums;
  if (any_expanded(rate)) {
    count = expand_quantile(rate, RateRoot<Real>(rate),
                            math::detail::unchecked_normal_quantile(uniform));
  }
  return count == needs_sums ? invert_by_sums(rate, uniform) : static_cast<std::int32_t>(count);
}

/// Whether a draw at this rate is the sum of two.
template <class Real>
TWINBENCH_INLINE bool is_split(Real rate) {
  return rate > largest_direct_rate<Real> && rate <= largest_rate<Real, Method::inversion>;
}

/// A sum of Poisson draws is one too. Rounding misplaces the larger part's steps by up to a
/// hundredth of a count, and adding a part that is hundreds of counts wide evens that out.
template <class Source>
TWINBENCH_INLINE std::int32_t draw_in_two_parts(float rate, Source& source) {
  constexpr float small_part = 0x1p19F;  // subtracting it is exact
  std::int32_t count = 0;
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (int index = 0; index < 2; ++index) {
    const float part = index == 0 ? rate - small_part : small_part;
    const float normal = draw_normal<float>(source);
    count += static_cast<std::int32_t>(part) +
             static_cast<std::int32_t>(quantile_offset(part, RateRoot<float>(part), normal));
  }
  return count;
}

}  // namespace detail

/// Takes two words in double. In float it takes one, and two above `largest_direct_rate`.
template <class Real, class Source>
TWINBENCH_INLINE std::int32_t draw_by_inversion(Real rate, Source&& source) {
  static_assert(std::is_floating_point_v<Real>, "a rate is a float or a double");
  if constexpr (is_single<Real>) {
    if (detail::is_split(rate)) {
      return detail::draw_in_two_parts(rate, source);
    }
  }
  return detail::invert(rate, draw_signed_uniform<Real>(source));
}

}  // namespace twinbench::poisson
