// When an integrator stops, for host and device.
#pragma once

#include <twinbench/common/portable.hpp>
#include <twinbench/cubature/detail/geometry.hpp>
#include <twinbench/cubature/options.hpp>

#include <cmath>

namespace twinbench::cubature::detail {

TWINBENCH_INLINE double larger(double left, double right) {
  return left > right ? left : right;
}

/// One component over a region, or over all.
struct Estimate {
  double value;
  double error;
  double magnitude;  ///< roughly the integral of the absolute value
  double noise;      ///< the part of `error` that more work would not remove

  TWINBENCH_INLINE Estimate& operator+=(const Estimate& other) {
    value += other.value;
    error += other.error;
    magnitude += other.magnitude;
    noise += other.noise;
    return *this;
  }
};

/// The rounding error that is allowed for, as a share of the terms summed.
inline constexpr double rounding_share = 0x1p-50;

/// The evaluations after which an integrand that has been 0 throughout is given up.
inline constexpr Count search_for_mass = Count{1} << 23;

/// Counts are of one integrator's evaluations since it started.
struct Goal {
  double rtol;
  double atol;
  Count limit;  ///< never to be passed
  Count pause;  ///< stop once it is passed, to be resumed
  Count least;  ///< until it is reached, no estimate is believed and every region is refined
  Count zeros = search_for_mass;

  /// An error as large as all that was seen says that a peak has been glimpsed and not resolved, so
  /// it does not pass, however far under `atol` it is.
  [[nodiscard]] TWINBENCH_INLINE double tolerance(const Estimate& total) const {
    const double asked = larger(atol, rtol * ::fabs(total.value));
    const double resolved = larger(rtol, 0.05) * total.magnitude;
    return asked < resolved ? asked : resolved;
  }
};

struct Progress {
  Estimate totals[max_components];
  Count evaluations;
  Status status;  ///< `budget_spent` while there is more to do
  bool paused;
  Word fault;
};

/// `budget_spent` if more work is needed and may help.
TWINBENCH_INLINE Status judge(const Goal& goal, const Estimate* totals, int components,
                              Count evaluations) {
  bool unfinished = evaluations < goal.least;
  bool zeros = false;
  bool noisy = false;
  for (int component = 0; component < components; ++component) {
    const Estimate& total = totals[component];
    if (!is_finite(total.value) || !is_finite(total.error)) {
      return Status::non_finite;
    }
    if (total.magnitude == 0) {
      zeros = true;
      unfinished = unfinished || evaluations < goal.zeros;
    } else if (total.error > goal.tolerance(total)) {
      const bool hopeless = total.noise > goal.tolerance(total) && total.error <= 8 * total.noise;
      noisy = noisy || hopeless;
      unfinished = unfinished || !hopeless;
    }
  }
  if (unfinished) {
    return Status::budget_spent;
  }
  if (zeros) {
    return Status::only_zeros;
  }
  return noisy ? Status::rounding : Status::converged;
}

}  // namespace twinbench::cubature::detail
