// Poisson draws by algorithm PD of Ahrens and Dieter, "Computer generation of Poisson deviates from
// modified normal distributions" (ACM TOMS 8, 1982). Its constants and the letters of its steps are
// the paper's.
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/common/uniform.hpp>
#include <twinbench/poisson/inversion.hpp>
#include <twinbench/poisson/rate.hpp>

#include <cstdint>

namespace twinbench::poisson {
namespace detail {

/// Below this rate the paper's bounds do not hold, and the draws would be biased.
inline constexpr int least_ahrens_dieter_rate = 10;

/// A probability as `factor * exp(exponent)`.
template <class Real>
struct SplitProbability {
  Real factor;
  Real exponent;

  [[nodiscard]] TWINBENCH_INLINE Real times_exp(Real more) const {
    return factor * math::detail::unchecked_exp(exponent + more);
  }
};

template <class Real>
inline constexpr auto inverse_root_two_pi = static_cast<Real>(0.39894228040143268);

/// The first half of procedure F. `shortfall` is rate - count.
template <class Real>
TWINBENCH_INLINE SplitProbability<Real> poisson_probability(Real rate, Real count, Real shortfall) {
  constexpr Real least_for_stirling = 10;
  if (count < least_for_stirling) {
    Real factor = 1;
    for (int k = 1; k <= static_cast<int>(count); ++k) {
      factor *= rate / static_cast<Real>(k);
    }
    return {factor, -rate};
  }
  const Real inverse = 1 / count;
  constexpr Real one = 1;
  const Real stirling =
      inverse * polynomial(inverse * inverse, one / 12, -one / 360, one / 1260, -one / 1680);
  return {inverse_root_two_pi<Real> * square_root(inverse),
          count * math::detail::unchecked_log1p_minus_x(shortfall * inverse) - stirling};
}

/// The second half: the chance that a normal with the same mean and variance rounds down to the
/// count, from its expansion in Hermite polynomials.
template <class Real>
TWINBENCH_INLINE SplitProbability<Real> normal_probability(Real rate, Real root, Real shortfall) {
  constexpr Real half = 0.5F;
  const Real middle = (half - shortfall) / root;
  const Real square = middle * middle;
  const Real b1 = 1 / (24 * rate);
  const Real b2 = 3 * b1 * b1 / 10;
  const Real b3 = b1 * b2 / 7;
  const Real series =
      polynomial(square, 1 - b1 + 3 * b2 - 15 * b3, b1 - 6 * b2 + 45 * b3, b2 - 15 * b3, b3);
  return {inverse_root_two_pi<Real> / root * series, -half * square};
}

template <class Real, class Source>
TWINBENCH_INLINE std::int32_t ahrens_dieter_at_any_rate(Real rate, Source& source) {
  // Counts are offsets from a whole number, which keeps the fraction's precision in float.
  const Real root = square_root(rate);
  const Real whole = round_down(rate);
  const Real fraction = rate - whole;
  const auto offset_at = [&](Real score) {
    return round_down(multiply_add(root, score, fraction));
  };

  // N: a normal. I: accept it at once where the Poisson probability is sure to be the larger.
  Real offset =
      offset_at(math::detail::unchecked_normal_quantile(draw_signed_uniform<Real>(source)));
  constexpr auto crossing = static_cast<Real>(1.1484);
  if (offset >= round_down(fraction - crossing)) {
    return static_cast<std::int32_t>(whole + offset);
  }
  if (whole + offset >= 0) {
    // S: a squeeze. Q: the quotient of the two probabilities.
    const Real drawn = draw_signed_uniform<Real>(source);
    const Real uniform = drawn < 0 ? 1 + drawn : drawn;
    const Real shortfall = fraction - offset;
    if (6 * rate * rate * uniform >= shortfall * shortfall * shortfall) {
      return static_cast<std::int32_t>(whole + offset);
    }
    const SplitProbability<Real> normal = normal_probability(rate, root, shortfall);
    if (normal.factor * (1 - uniform) <=
        poisson_probability(rate, whole + offset, shortfall).times_exp(-normal.exponent)) {
      return static_cast<std::int32_t>(whole + offset);
    }
  }
  // E and H: draw from the excess of the Poisson probabilities, under a double-exponential hat.
  constexpr auto hat_centre = static_cast<Real>(1.8);
  constexpr auto hat_start = static_cast<Real>(-0.6744);
  constexpr auto hat_height = static_cast<Real>(0.1069);
  constexpr int absurd_attempts = 1000;  // about half of all attempts succeed
  for (int attempt = 0; attempt < absurd_attempts; ++attempt) {
    const Real distance = draw_exponential<Real>(source);
    const Real side = 2 * draw_signed_uniform<Real>(source);
    const Real score = hat_centre + (side < 0 ? -distance : distance);
    if (score <= hat_start) {
      continue;
    }
    offset = offset_at(score);
    const Real shortfall = fraction - offset;
    const Real excess = poisson_probability(rate, whole + offset, shortfall).times_exp(distance) -
                        normal_probability(rate, root, shortfall).times_exp(distance);
    if (hat_height * maximum(side, -side) <= excess * rate) {
      return static_cast<std::int32_t>(whole + offset);
    }
  }
  return invalid_count;
}

}  // namespace detail

/// Below rate 10, where the algorithm is not valid, it draws by inversion, as the paper does. So
/// it does above `largest_direct_rate`.
template <class Real, class Source>
TWINBENCH_INLINE std::int32_t draw_by_ahrens_dieter(Real rate, Source&& source) {
  static_assert(std::is_floating_point_v<Real>, "a rate is a float or a double");
  if (rate >= detail::least_ahrens_dieter_rate && rate <= largest_direct_rate<Real>) {
    return detail::ahrens_dieter_at_any_rate(rate, source);
  }
  return draw_by_inversion(rate, source);
}

}  // namespace twinbench::poisson
