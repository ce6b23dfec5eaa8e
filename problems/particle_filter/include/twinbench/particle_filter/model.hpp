// What a model is, and what it may use. A model is a trivially copyable struct of its parameters:
//
//     struct Drift {
//       using Real = float;                                   // or double
//       static constexpr std::array variables{"position"};    // at most 32
//       Real speed;
//
//       template <class Lanes>
//       TWINBENCH_INLINE void initialise(State<Lanes, 1>& state, Random<Lanes>& random) const;
//       template <class Lanes>
//       TWINBENCH_INLINE void move(State<Lanes, 1>& state, int step, Random<Lanes>& random) const;
//       template <class Lanes>
//       TWINBENCH_INLINE Lanes log_weight(const State<Lanes, 1>& state, Real observation,
//                                         Random<Lanes>& random) const;
//     };
//
// `Lanes` is `Real` or a vector of it. Members that take `Real` in its place are not vectorised,
// but may branch freely, and still run on threads and on the GPU.
//
// `move` leads to the observation numbered `step`, from 0. The first observation sees the initial
// state, unless the model has `static constexpr bool moves_first = true`. A log-weight of minus
// infinity or NaN rules a particle out.
//
// A model may also have any of these:
//
//     static constexpr std::array observations{"cases", "deaths"};
//
// names what is observed. With several, `log_weight` takes `const Observed<Real, 2>&`, in which NaN
// is missing. It is not called where all are missing.
//
//     static constexpr std::array counters{"infections"};
//
// names variables that return to 0 after each observation, missing or not.
//
//     TWINBENCH_INLINE Observed<Real, 2> observe(const State<Real, 1>& state, Random<Real>& random)
//     const;
//
// draws observations, or one `Real`, for simulations. It needs TWINBENCH_INLINE only if the
// observations are named or the model is timed, and only then can the GPU draw them.
//
// A *timed* model lives in continuous time. It is initialised at the start, and moves to each
// observation in substeps. Its `move` takes `const Instant&` in place of `step`, and so may its
// other members, before `random`. It may also have these:
//
//     static constexpr std::array covariates{"population"};
//
// names the values that an `Instant` gives.
//
//     TWINBENCH_INLINE Rates share(const Instant& now) const;
//
// works out what all particles have in common in a substep, as any small struct. `move` then takes
// `const Rates&` in place of the instant. Use `twinbench::math` in it, so that both devices agree.
#pragma once

#include <twinbench/common/binomial.hpp>
#include <twinbench/common/densities.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/particle_filter/random.hpp>

#include <array>
#include <cstddef>
#include <limits>

namespace twinbench::particle_filter {

template <class Lanes, std::size_t variables>
using State = std::array<Lanes, variables>;

template <class Real, std::size_t count>
using Observed = std::array<Real, count>;

/// The start of a substep, or the moment of an observation.
struct Instant {
  double time;
  double length;             ///< of the substep, and 0 at an observation
  int step;                  ///< the number of the observation that it leads to, from 0
  const double* covariates;  ///< at `time`, in the order of their names
};

/// False for NaN, which is a missing observation.
template <class Real>
TWINBENCH_INLINE bool is_observed(Real observation) {
  return observation == observation;  // NOLINT(misc-redundant-expression)
}

using math::log_root_two_pi;
using twinbench::log_beta_density;
using twinbench::log_binomial_mass;
using twinbench::log_euler_multinomial_mass;
using twinbench::log_gamma_density;
using twinbench::log_negative_binomial_mass;
using twinbench::log_normal_density;

/// The logarithm of the Poisson mass at `count`, a whole number. It keeps its precision at large
/// counts, where the usual three terms cancel. A negative mean or count gives minus infinity, and
/// NaN gives NaN; either rules a particle out.
template <class Lanes>
TWINBENCH_INLINE Lanes log_poisson_mass(ScalarOf<Lanes> count, Lanes mean) {
  using Real = ScalarOf<Lanes>;
  const auto impossible = splat<Lanes>(-math::detail::infinity<Real>);
  if (count == 0) {
    return select(mean < 0, impossible, -mean);
  }
  if (!(count > 0 && count < math::detail::infinity<Real>)) {
    return count < 0 || count > 0 ? impossible : splat<Lanes>(count);
  }
  // Stirling's series is short only from 10, so a smaller factorial is taken from a larger one.
  constexpr Real series_start = 10;
  Real raised = count;
  Real factors = 1;
  for (int term = 0; term < series_start && raised < series_start; ++term) {
    raised += 1;
    factors *= raised;
  }
  const Real log_raised = math::detail::unchecked_log(raised);
  Real peak = -(log_raised / 2 + Real{log_root_two_pi} + twinbench::detail::stirling_error(raised));
  if (count < series_start) {
    peak += count * (math::detail::unchecked_log(count) - 1) - raised * (log_raised - 1) +
            math::detail::unchecked_log(factors);
  }
  const Lanes excess = (mean - count) / count;
  const Lanes ratio = mean / count;
  const auto near = ratio > Real{0.75F} && ratio < Real{1.25F};
  Lanes deviance =
      select(near, math::detail::unchecked_log1p_minus_x(select(near, excess, Lanes{})),
             math::detail::unchecked_log(ratio) - excess);
  if (const auto tiny = ratio < math::detail::least_normal<Real>; any(tiny)) {
    const Lanes log_mean = math::log(maximum(mean, Lanes{}));
    deviance = select(tiny, log_mean - (math::detail::unchecked_log(count) - 1), deviance);
  }
  return count * deviance + peak;
}

}  // namespace twinbench::particle_filter
