// Transformed rejection, by which the binomial and Poisson samplers draw at large means: Hörmann,
// "The generation of binomial random variates" and "The transformed rejection method for generating
// Poisson random variables" (both 1993).
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/common/uniform.hpp>

namespace twinbench::detail {

/// Each attempt at rejection fails less than one time in three, and at inversion, one in 30,000.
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

/// A law's masses are written in deviances, as in Loader, "Fast and accurate computation of
/// binomial probabilities" (2000), so that nothing large cancels. These are their parts.
struct ExactTerms {
  /// size * (ln(1 + x) - x), for x = excess / size.
  template <class Real>
  TWINBENCH_INLINE static Real deviance(Real size, Real excess) {
    return size * math::detail::unchecked_log1p_minus_x(excess / size);
  }
  template <class Real>
  TWINBENCH_INLINE static Real log(Real x) {
    return math::detail::unchecked_log(x);
  }
  template <class Real>
  TWINBENCH_INLINE static Real stirling(Real x) {
    return stirling_error(x);
  }
};

#ifdef __CUDA_ARCH__
/// The same from the GPU's approximate instructions, in a third of the time. Where a difference of
/// log-masses is D, its error is below `error` * (1 + |D|). They only settle comparisons that they
/// cannot get wrong, so no draw depends on them.
struct RoughTerms {
  static constexpr float error = 2e-4F;

  __device__ __forceinline__ static float reciprocal(float x) {
    float result;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result;
  }
  __device__ __forceinline__ static float log(float x) {
    float result;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x));
    return result * 0.693147181F;
  }
  __device__ __forceinline__ static float deviance(float size, float excess) {
    constexpr float series_reach = 0.125F;
    const float x = excess * reciprocal(size);
    const float near = x * polynomial(x, -0.5, 1.0 / 3, -0.25, 0.2, -1.0 / 6);
    return magnitude(x) < series_reach ? excess * near : multiply_add(size, log(1 + x), -excess);
  }
  __device__ __forceinline__ static float stirling(float x) { return reciprocal(x) * (1.0F / 12); }
};
#endif

/// Proposals are `whole` + floor((2 pole / margin + slope) u + offset), for a u on (-1/2, 1/2) that
/// is `margin` from the nearer end. Relative to a whole number near the mean, they keep their
/// fractions.
template <class Real>
struct Hat {
  Real whole;
  Real offset;
  Real slope;
  Real pole;
  Real height;
  Real squeeze;
  Real most;  ///< count
};

/// Whether a proposal lies under a law, which has `log_mass<Terms>(count)` and
/// `log_scale<Terms>()`.
template <class Real, class Law>
TWINBENCH_INLINE auto is_under(const Law& law, Real log_scale, Real count, Real height, Real pole,
                               Real slope, Real margin) {
  return ExactTerms::log(height / (pole / (margin * margin) + slope)) <=
         law.template log_mass<ExactTerms>(count) - log_scale;
}

/// That test, with what it can work out once for all proposals.
template <class Real, class Law>
struct Acceptance {
  TWINBENCH_INLINE explicit Acceptance(const Law& given)
      : law(given), log_scale(given.template log_scale<ExactTerms>()) {}

  TWINBENCH_INLINE auto operator()(const Hat<Real>& hat, Real count, Real level,
                                   Real margin) const {
    return is_under(law, log_scale, count, level * hat.height, hat.pole, hat.slope, margin);
  }

  Law law;
  Real log_scale;
};

#ifdef __CUDA_ARCH__
/// It is seldom needed. Inlined, its first half would be hoisted out of the loop and always run.
template <class Law>
__device__ __noinline__ bool is_exactly_under(Law law, float count, float height, float pole,
                                              float slope, float margin) {
  return is_under(law, law.template log_scale<ExactTerms>(), count, height, pole, slope, margin);
}

template <class Law>
struct Acceptance<float, Law> {
  __device__ __forceinline__ explicit Acceptance(const Law& given)
      : law(given), log_scale(given.template log_scale<RoughTerms>()) {}

  __device__ __forceinline__ bool operator()(const Hat<float>& hat, float count, float level,
                                             float margin) const {
    const float square = margin * margin;
    const float height = level * hat.height;
    const float wanted = RoughTerms::log(
        height * square * RoughTerms::reciprocal(multiply_add(hat.slope, square, hat.pole)));
    const float found = law.template log_mass<RoughTerms>(count) - log_scale;
    if (magnitude(found - wanted) > RoughTerms::error * (1 + magnitude(found))) {
      return wanted < found;
    }
    return is_exactly_under(law, count, height, hat.pole, hat.slope, margin);
  }

  Law law;
  float log_scale;
};
#endif

/// `retries(number)` gives a `UniformPair`. Only the lanes that are `wanted` are waited for.
template <class Real, class Law, class Condition, class Retries>
TWINBENCH_INLINE Real by_transformed_rejection(const Hat<Real>& hat, const Law& law,
                                               Condition wanted, Retries& retries) {
  using Scalar = ScalarOf<Real>;
  const Acceptance<Real, Law> is_under_law(law);
  Real count = select(wanted, splat<Real>(-1), Real{});
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (unsigned attempt = 0; attempt < rejection_attempts && any(count < 0); ++attempt) {
    const UniformPair<Real> uniforms = retries(attempt);
    const Real centred = uniforms.first;
    const Real level = unit_uniform(uniforms.second);
    const Real margin = maximum(Scalar(0.5) - magnitude(centred), splat<Real>(1e-9));
    const Real proposal =
        hat.whole + round_down(multiply_add(divide_in_range(2 * hat.pole, margin) + hat.slope,
                                            centred, hat.offset));
    const Real bounded = minimum(maximum(proposal, Real{}), hat.most);
    auto accepted = margin >= Scalar(0.07) && level <= hat.squeeze;
    if (any(count < 0 && !accepted && proposal == bounded)) {
      accepted = accepted || is_under_law(hat, bounded, level, margin);
    }
    count = select(count < 0 && accepted && proposal == bounded, proposal, count);
  }
  return select(count < 0, hat.whole, count);
}

}  // namespace twinbench::detail
