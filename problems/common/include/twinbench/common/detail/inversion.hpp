// Inversion by a search from 0, by which the binomial and Poisson samplers draw at small means.
#pragma once

#include <twinbench/common/detail/rejection.hpp>

namespace twinbench::detail {

/// To spare a division, both sides of the search's comparison are multiplied by k! * damping^k.
inline constexpr float damping = 0x1p-5F;

/// The masses are shrunk by more than their rounding error, so the tail is never cut short. A
/// uniform that lands in the gap left over is drawn again.
template <class Real>
inline constexpr auto mass_shrinkage =
    static_cast<ScalarOf<Real>>(is_single<Real> ? 1 - 0x1p-15 : 1 - 0x1p-44);

/// Takes the masses of 1, 2, 3... from `left` until it is used up, and gives the last of those
/// numbers. With k = a + b, `ratio(a, b)` is `damping` * (k + 1) times the mass of k + 1 over that
/// of k.
template <class Real, class Ratio>
TWINBENCH_INLINE Real search_masses(Real& left, Real mass, Real count, const Ratio& ratio) {
  using Scalar = ScalarOf<Real>;
  constexpr int most = 128;  // more have a probability below 1e-39
  if constexpr (std::is_arithmetic_v<Real>) {
    // The GPU's threads wait for the longest search anyway, so they test for its end only now and
    // then.
    constexpr int at_once = 4;
    count = 0;
    for (Scalar done = 0; done < most && left > 0; done += at_once) {
      TWINBENCH_UNROLL
      for (int term = 1; term <= at_once; ++term) {
        count += left > 0 ? 1 : 0;
        left = (left - mass) * multiply_add(done, Scalar{damping}, Scalar{(term + 1) * damping});
        mass *= ratio(done, term);
      }
    }
  } else {
    for (int term = 1; term <= most && any(left > 0); ++term) {
      count = select(left > 0, splat<Real>(term), count);
      left = maximum(left - mass, Real{}) * (static_cast<Scalar>(term + 1) * damping);
      // Clearing the lanes that are done keeps them from becoming subnormal, which is slow.
      mass = select(left > 0, mass, Real{}) * ratio(Scalar{0}, term);
    }
  }
  return count;
}

/// Lays the masses of 1, 2, 3... end to end from 0, where a uniform is finest, and that of 0 at the
/// far end. So a tiny mean keeps its effect. `first_ratio` is the mass of 1 over that of 0.
template <class Real, class Ratio, class Retries>
TWINBENCH_INLINE Real by_inversion(Real log_none, Real first_ratio, const Ratio& ratio,
                                   Real uniform, const Retries& retries) {
  // With a mean below 30, the exponential cannot leave its range.
  const Real none = math::detail::SplitExp<Real>(log_none).joined();
  const Real some = select(log_none < -math::detail::expm1_reach<Real>, 1 - none,
                           -(log_none * exp_series(log_none)));
  const Real first_mass = none * first_ratio * mass_shrinkage<Real>;
  Real left = select(uniform < some, uniform, Real{});  // at most 0 once a lane has its answer
  Real count = search_masses(left, first_mass, Real{}, ratio);
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (unsigned attempt = 1; attempt < inversion_attempts && any(left > 0); ++attempt) {
    left =
        select(left > 0, unit_uniform(retries(rejection_attempts + attempt).first) * some, Real{});
    count = search_masses(left, first_mass, count, ratio);
  }
  return select(left > 0, splat<Real>(1), count);
}

}  // namespace twinbench::detail
