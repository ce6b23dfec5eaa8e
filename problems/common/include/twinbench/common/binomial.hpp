// Binomial variates. The methods are exact: only rounding, and the 32 or 53 bits of a uniform, part
// the draws from the law. Every loop has a fixed bound, whatever the random bits are.
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/common/uniform.hpp>

namespace twinbench {
namespace detail {

/// Inversion serves means below this, and rejection the rest.
inline constexpr float binomial_inversion_limit = 30;

/// Each attempt at rejection fails less than one time in four, and at inversion, one in 30,000.
inline constexpr unsigned rejection_attempts = 64;
inline constexpr unsigned inversion_attempts = 8;

/// Two `signed_uniform`s.
template <class Real>
struct UniformPair {
  Real first;
  Real second;
};

/// ln Gamma(x) less Stirling's formula for it. The error is below 1e-12 from x = 10.
template <class Real>
TWINBENCH_INLINE Real stirling_error(Real x) {
  const Real inverse = 1 / x;
  return inverse * polynomial(inverse * inverse, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680);
}

/// Lays the masses of 1, 2, 3... successes end to end from 0, where a uniform is finest, and that
/// of none at the far end. So a tiny `chance` keeps its effect. Lanes with no trials give 0.
template <class Real, class Retries>
TWINBENCH_INLINE Real binomial_by_inversion(Real trials, Real chance, Real uniform,
                                            const Retries& retries) {
  using Scalar = ScalarOf<Real>;
  constexpr int most_successes = 128;  // more have a probability below 1e-39
  // The masses are shrunk by more than their rounding error, so the tail is never cut short. A
  // uniform that lands in the gap left over is drawn again.
  constexpr auto shrink = static_cast<Scalar>(is_single<Real> ? 1 - 0x1p-15 : 1 - 0x1p-44);
  // To spare a division, both sides of the comparison are multiplied by k! * damping^k.
  constexpr Scalar damping = 0x1p-5F;

  const Real log_none = trials * (math::detail::unchecked_log1p_minus_x(-chance) - chance);
  const Real some = -math::detail::unchecked_expm1(log_none);
  const Real odds = chance / (1 - chance);
  const Real first_mass = math::detail::unchecked_exp(log_none) * (trials * odds) * shrink;
  const Real damped_odds = odds * damping;
  Real left = select(uniform < some, uniform, Real{});  // 0 once a lane has its answer
  Real count{};
  for (unsigned attempt = 0; attempt < inversion_attempts && any(left > 0); ++attempt) {
    if (attempt > 0) {
      const Real again = unit_uniform(retries(rejection_attempts + attempt).first);
      left = select(left > 0, again * some, Real{});
    }
    Real mass = first_mass;
    Real untried = trials;
    Scalar successes = 1;
    for (int term = 0; term < most_successes && any(left > 0); ++term) {
      count = select(left > 0, splat<Real>(successes), count);
      successes += 1;
      untried -= 1;
      left = maximum(left - mass, Real{}) * (successes * damping);
      // Clearing the lanes that are done keeps them from becoming subnormal, which is slow.
      mass = select(left > 0, mass, Real{}) * (untried * damped_odds);
    }
  }
  return select(left > 0, splat<Real>(1), count);
}

/// The logarithm of the mass at `count`, less a constant. It is written in deviances, as in Loader,
/// "Fast and accurate computation of binomial probabilities" (2000), so that nothing large cancels.
template <class Real>
TWINBENCH_INLINE Real binomial_log_mass(Real count, Real trials, Real chance) {
  const Real above = count + 1;
  const Real below = (trials - count) + 1;
  const Real excess = multiply_add(trials, chance, -above) + 2 * chance;
  return above * math::detail::unchecked_log1p_minus_x(excess / above) +
         below * math::detail::unchecked_log1p_minus_x(-excess / below) +
         math::detail::unchecked_log(above * below) / 2 - stirling_error(above) -
         stirling_error(below);
}

/// BTRS, from Hörmann, "The generation of binomial random variates" (1993), with its constants.
template <class Real, class Retries>
TWINBENCH_INLINE Real binomial_by_rejection(Real trials, Real chance, const Retries& retries) {
  using Scalar = ScalarOf<Real>;
  const Real deviation = square_root(trials * chance * (1 - chance));
  const Real slope = polynomial(deviation, 1.15, 2.53);
  const Real pole = polynomial(slope, -0.0873, 0.0248) + chance * Scalar(0.01);
  const Real height = (Scalar(2.83) + Scalar(5.1) / slope) * deviation;
  const Real squeeze = Scalar(0.92) - Scalar(4.2) / slope;
  // Proposals are made relative to a whole number near the mean, where they keep their fractions.
  const Real whole = round_down(trials * chance);
  const Real fraction = multiply_add(trials, chance, -whole);
  const Real mode = whole + round_down(fraction + chance);
  const Real log_peak = binomial_log_mass(mode, trials, chance);

  Real count = splat<Real>(-1);
  for (unsigned attempt = 0; attempt < rejection_attempts && any(count < 0); ++attempt) {
    const UniformPair<Real> uniforms = retries(attempt);
    const Real centred = uniforms.first;
    const Real level = unit_uniform(uniforms.second);
    const Real margin = maximum(Scalar(0.5) - maximum(centred, -centred), splat<Real>(1e-9));
    const Real proposal = whole + round_down(multiply_add(2 * pole / margin + slope, centred,
                                                          fraction + Scalar(0.5)));
    const Real bounded = minimum(maximum(proposal, Real{}), trials);
    auto accepted = margin >= Scalar(0.07) && level <= squeeze;
    if (any(count < 0 && !accepted)) {
      accepted = accepted ||
                 math::detail::unchecked_log(level * height / (pole / (margin * margin) + slope)) <=
                     binomial_log_mass(bounded, trials, chance) - log_peak;
    }
    count = select(count < 0 && accepted && proposal == bounded, proposal, count);
  }
  return select(count < 0, mode, count);
}

/// Over a scalar or lanes. `retries(number)` gives a `UniformPair`. If that depends on the number
/// alone, a lane's draw does not depend on its neighbours.
template <class Real, class Retries>
TWINBENCH_OUT_OF_LINE Real binomial(Real trials, Real probability, Real uniform, Retries retries) {
  // NOLINTNEXTLINE(misc-redundant-expression): NaN is unequal to itself
  const auto valid = magnitude(trials) < math::detail::infinity<Real> && probability == probability;
  const auto flipped = probability > ScalarOf<Real>{0.5F};
  const Real chance = maximum(select(flipped, 1 - probability, probability), Real{});
  trials = select(valid && trials > 0, trials, Real{});
  const auto large = trials * chance >= binomial_inversion_limit;
  Real count{};
  if (any(large)) {
    // The other lanes get a harmless question, and their answers are dropped.
    count = binomial_by_rejection(select(large, trials, splat<Real>(100)),
                                  select(large, chance, splat<Real>(0.5F)), retries);
  }
  if (any(!large)) {
    const Real few = select(large, Real{}, trials);
    count = select(large, count, binomial_by_inversion(few, chance, uniform, retries));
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
