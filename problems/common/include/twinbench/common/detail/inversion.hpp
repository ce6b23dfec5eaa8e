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

/// Takes the masses of 1, 2, 3... from a uniform until it is used up. `ratio(k)` is `damping` * (k
/// + 1) times the mass of k + 1 over that of k.
template <class Real, class Ratio>
struct MassSearch {
  using Scalar = ScalarOf<Real>;
  /// Lanes and a warp's threads wait for the longest search, so they test for its end only now and
  /// then.
  static constexpr int at_once = 4;

  Real surplus;  ///< of the masses so far over the uniform, and so negative until the end
  Real mass;
  Ratio ratio;
  BitsOf<Real> minus_count{};

  TWINBENCH_INLINE void take_some(Scalar done) {
    if constexpr (!std::is_arithmetic_v<Real>) {
      // Clearing the lanes that are done keeps them from becoming subnormal, which is slow.
      mass = select(surplus < 0, mass, Real{});
    }
    TWINBENCH_UNROLL
    for (int more = 1; more <= at_once; ++more) {
      const Scalar term = done + static_cast<Scalar>(more);
      minus_count += cast_bits<BitsOf<Real>>(surplus) >> (8 * sizeof(Scalar) - 1);
      surplus = (surplus + mass) * multiply_add(term, Scalar{damping}, Scalar{damping});
      mass *= ratio(term);
    }
  }

  /// Gives the last number whose mass was needed.
  TWINBENCH_INLINE Real run() {
    constexpr int unrolled = 16;
    constexpr int most = 128;  // more have a probability below 1e-39
    TWINBENCH_UNROLL
    for (int done = 0; done < unrolled; done += at_once) {
      if (!any(surplus < 0)) {
        return convert<Real>(-minus_count);
      }
      take_some(static_cast<Scalar>(done));
    }
    // NOLINTNEXTLINE(bugprone-float-loop-counter): it is a small whole number
    for (Scalar done = unrolled; done < most && any(surplus < 0); done += at_once) {
      take_some(done);
    }
    return convert<Real>(-minus_count);
  }
};

/// For the lanes whose uniform fell in the gap.
template <class Real, class Ratio, class Retries>
TWINBENCH_OUT_OF_LINE Real search_again(Real count, Real surplus, Real some, Real first_mass,
                                        Ratio ratio, Retries retries) {
  TWINBENCH_DETAIL_GPU_UNROLL(1)
  for (unsigned attempt = 1; attempt < inversion_attempts && any(surplus < 0); ++attempt) {
    const Real uniform = unit_uniform(retries(rejection_attempts + attempt).first) * some;
    MassSearch<Real, Ratio> search{select(surplus < 0, -uniform, Real{}), first_mass, ratio};
    count = select(surplus < 0, search.run(), count);
    surplus = search.surplus;
  }
  return select(surplus < 0, splat<Real>(1), count);
}

/// Lays the masses of 1, 2, 3... end to end from 0, where a uniform is finest, and that of 0 at the
/// far end. So a tiny mean keeps its effect. `first_ratio` is the mass of 1 over that of 0.
template <class Real, class Ratio, class Retries>
TWINBENCH_INLINE Real by_inversion(Real log_none, Real first_ratio, const Ratio& ratio,
                                   Real uniform, Retries& retries) {
  // With a mean below 30, the exponential cannot leave its range.
  const Real none = math::detail::SplitExp<Real>(log_none).joined();
  const Real some = select(log_none < -math::detail::expm1_reach<Real>, 1 - none,
                           -(log_none * exp_series(log_none)));
  const Real first_mass = none * first_ratio * mass_shrinkage<Real>;
  MassSearch<Real, Ratio> search{select(uniform < some, -uniform, Real{}), first_mass, ratio};
  const Real count = search.run();
  return any(search.surplus < 0)
             ? search_again(count, search.surplus, some, first_mass, ratio, retries)
             : count;
}

}  // namespace twinbench::detail
