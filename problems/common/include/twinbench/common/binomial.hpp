// Binomial variates. The methods are exact: only rounding, and the 32 or 53 bits of a uniform, part
// the draws from the law. Every loop has a fixed bound, whatever the random bits are.
#pragma once

#include <twinbench/common/detail/inversion.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/common/uniform.hpp>

namespace twinbench {
namespace detail {

/// Inversion serves means below this, and rejection the rest.
inline constexpr float binomial_inversion_limit = 30;

template <class Real>
struct BinomialRatio {
  Real trials;
  Real damped_odds;

  TWINBENCH_INLINE Real operator()(ScalarOf<Real> count) const {
    return (trials - count) * damped_odds;
  }
};

/// Lanes with no trials give 0.
template <class Real, class Retries>
TWINBENCH_INLINE Real binomial_by_inversion(Real trials, Real chance, Real uniform,
                                            Retries& retries) {
  const Real log_none = trials * (math::detail::unchecked_log1p_minus_x(-chance) - chance);
  const Real odds = divide_in_range(chance, 1 - chance);
  return by_inversion(log_none, trials * odds, BinomialRatio<Real>{trials, odds * damping}, uniform,
                      retries);
}

template <class Real>
struct BinomialLaw {
  Real trials;
  Real chance;
  Real mode;

  /// Less a constant.
  template <class Terms>
  [[nodiscard]] TWINBENCH_INLINE Real log_mass(Real count) const {
    const Real above = count + 1;
    const Real below = (trials - count) + 1;
    const Real excess = multiply_add(trials, chance, -above) + 2 * chance;
    return Terms::deviance(above, excess) + Terms::deviance(below, -excess) +
           Terms::log(above * below) / 2 - Terms::stirling(above) - Terms::stirling(below);
  }

  template <class Terms>
  [[nodiscard]] TWINBENCH_INLINE Real log_scale() const {
    return log_mass<Terms>(mode);
  }
};

/// Hörmann's BTRS, with its constants.
template <class Real, class Condition, class Retries>
TWINBENCH_DETAIL_INLINE_ON_GPU Real binomial_by_rejection(Real trials, Real chance,
                                                          Condition wanted, Retries retries) {
  using Scalar = ScalarOf<Real>;
  const Real deviation = root_in_range(trials * chance * (1 - chance));
  const Real slope = polynomial(deviation, 1.15, 2.53);
  const Real whole = round_down(trials * chance);
  const Real fraction = multiply_add(trials, chance, -whole);
  const Hat<Real> hat{whole,
                      fraction + Scalar(0.5),
                      slope,
                      polynomial(slope, -0.0873, 0.0248) + chance * Scalar(0.01),
                      (Scalar(2.83) + divide_in_range(splat<Real>(5.1), slope)) * deviation,
                      Scalar(0.92) - divide_in_range(splat<Real>(4.2), slope),
                      trials};
  return by_transformed_rejection(
      hat, BinomialLaw<Real>{trials, chance, whole + round_down(fraction + chance)}, wanted,
      retries);
}

/// Over a scalar or lanes. `retries(number)` gives a `UniformPair`. If that depends on the number
/// alone, a lane's draw does not depend on its neighbours.
template <class Real, class Retries>
TWINBENCH_DETAIL_INLINE_ON_GPU Real binomial(Real trials, Real probability, Real uniform,
                                             Retries retries) {
  // NOLINTNEXTLINE(misc-redundant-expression): NaN is unequal to itself
  const auto valid = magnitude(trials) < math::detail::infinity<Real> && probability == probability;
  const auto flipped = probability > ScalarOf<Real>{0.5F};
  const Real chance = maximum(select(flipped, 1 - probability, probability), Real{});
  trials = select(valid && trials > 0, trials, Real{});
  const Real mean = trials * chance;
  const auto large = mean >= binomial_inversion_limit;
  Real count{};
  if (any(large)) {
    // The other lanes get a harmless question.
    count = binomial_by_rejection(select(large, trials, splat<Real>(100)),
                                  select(large, chance, splat<Real>(0.5F)), large, retries);
  }
  // The chance of any success is at most the mean, and for its rounding a little more.
  if (const auto open = !large && uniform < mean * ScalarOf<Real>{1.001F}; any(open)) {
    count = select(
        open, binomial_by_inversion(select(open, trials, Real{}), chance, uniform, retries), count);
  }
  return select(valid, select(flipped, trials - count, count),
                splat<Real>(math::detail::not_a_number<Real>));
}

template <class Real, class Source>
struct UniformsFrom {
  Source* source;

  TWINBENCH_INLINE UniformPair<Real> operator()(unsigned /*number*/) const {
    return {draw_signed_uniform<Real>(*source), draw_signed_uniform<Real>(*source)};
  }
};

}  // namespace detail

/// The successes in `trials`, a whole number up to 2^24 in float and 2^53 in double. A probability
/// above 1 counts as 1. A negative argument counts as 0. NaN, or infinitely many trials, give NaN.
template <class Real, class Source>
TWINBENCH_INLINE Real draw_binomial(Real trials, Real probability, Source& source) {
  const Real uniform = unit_uniform(draw_signed_uniform<Real>(source));
  return detail::binomial(trials, probability, uniform,
                          detail::UniformsFrom<Real, Source>{&source});
}

}  // namespace twinbench
