// The Poisson and gamma samplers behind `BasicRandom`. Like the binomial's, they are exact, their
// loops are bounded, and a lane's draw does not depend on its neighbours.
#pragma once

#include <twinbench/common/detail/inversion.hpp>
#include <twinbench/common/special.hpp>

namespace twinbench::detail {

/// Inversion serves means below this, and rejection the rest.
inline constexpr float poisson_inversion_limit = 20;

template <class Real>
struct PoissonRatio {
  Real damped_mean;

  TWINBENCH_INLINE Real operator()(ScalarOf<Real> /*count*/) const { return damped_mean; }
};

template <class Real>
struct PoissonLaw {
  Real mean;

  /// With `log_scale`, it is the whole logarithm.
  template <class Terms>
  [[nodiscard]] TWINBENCH_INLINE Real log_mass(Real count) const {
    const Real above = count + 1;
    return Terms::deviance(above, (mean - count) - 1) + Terms::log(above) / 2 -
           Terms::stirling(above);
  }

  template <class Terms>
  [[nodiscard]] TWINBENCH_INLINE Real log_scale() const {
    return Terms::log(mean) + static_cast<ScalarOf<Real>>(math::log_root_two_pi);
  }
};

/// Hörmann's PTRS, with its constants.
template <class Real, class Condition, class Retries>
TWINBENCH_DETAIL_INLINE_ON_GPU Real poisson_by_rejection(Real mean, Condition wanted,
                                                         Retries retries) {
  using Scalar = ScalarOf<Real>;
  const Real slope = polynomial(root_in_range(mean), 0.931, 2.53);
  const Real whole = round_down(mean);
  // A count this far up has no mass, and the terms of a larger one would leave their range.
  const Real most = 64 * mean;
  const Hat<Real> hat{whole,
                      (mean - whole) + Scalar(0.43),
                      slope,
                      polynomial(slope, -0.059, 0.02483),
                      Scalar(1.1239) + divide_in_range(splat<Real>(1.1328), slope - Scalar(3.4)),
                      Scalar(0.9277) - divide_in_range(splat<Real>(3.6224), slope - 2),
                      most};
  return by_transformed_rejection(hat, PoissonLaw<Real>{mean}, wanted, retries);
}

template <class Real, class Retries>
TWINBENCH_DETAIL_INLINE_ON_GPU Real poisson(Real mean, Real uniform, Retries retries) {
  constexpr ScalarOf<Real> largest_mean = 1e30F;
  const auto large = mean >= poisson_inversion_limit && mean <= largest_mean;
  Real count{};
  if (any(large)) {
    count = poisson_by_rejection(select(large, mean, splat<Real>(100)), large, retries);
  }
  if (const auto open = mean < poisson_inversion_limit && uniform < mean * ScalarOf<Real>{1.001F};
      any(open)) {
    const Real small = select(open, mean, Real{});
    count = select(
        open, by_inversion(-small, small, PoissonRatio<Real>{small * damping}, uniform, retries),
        count);
  }
  return select(mean <= largest_mean, count, mean);
}

/// A gamma variate as `factor` * exp(`log_rest`), which cannot underflow however small its shape
/// is.
template <class Real>
struct GammaDraw {
  Real factor;
  Real log_rest;
};

/// Marsaglia and Tsang, "A simple method for generating gamma variables" (2000). A shape below 1 is
/// raised by 1, and the draw is then scaled by a power of a uniform, here given as its
/// `exponential`.
template <class Real, class Retries>
TWINBENCH_DETAIL_INLINE_ON_GPU GammaDraw<Real> gamma(Real shape, Real exponential,
                                                     Retries retries) {
  using Scalar = ScalarOf<Real>;
  const auto usual = shape > 0 && shape < math::detail::infinity<Real>;
  const Real safe = select(usual, shape, splat<Real>(1));
  const Real centre = select(safe < 1, safe + 1, safe) - static_cast<Scalar>(1.0 / 3);
  const Real spread = static_cast<Scalar>(1.0 / 3) / square_root(centre);
  Real root{};  // of the draw over `centre`; 0 until a lane has its answer
  for (unsigned attempt = 0; attempt < rejection_attempts && any(root == 0); ++attempt) {
    const UniformPair<Real> uniforms = retries(attempt);
    const Real normal = math::detail::unchecked_normal_quantile(uniforms.first);
    const Real level = unit_uniform(uniforms.second);
    const auto inside = spread * normal > -1;
    const Real change = select(inside, spread * normal, Real{});
    const Real square = normal * normal;
    auto accepted = level < polynomial(square * square, 1, -0.0331);
    if (any(root == 0 && !accepted)) {
      const Real cubic = change * change * (Scalar{1.5F} - change);
      accepted = accepted ||
                 math::detail::unchecked_log(level) <
                     centre * polynomial(math::detail::unchecked_log1p_minus_x(change), cubic, 3);
    }
    root = select(root == 0 && inside && accepted, 1 + change, root);
  }
  root = select(root == 0, splat<Real>(1), root);
  return {select(usual, centre * root * (root * root), select(shape <= 0, Real{}, shape)),
          select(safe < 1, -exponential / safe, Real{})};
}

}  // namespace twinbench::detail
