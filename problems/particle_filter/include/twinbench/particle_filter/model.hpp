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
#pragma once

#include <twinbench/common/binomial.hpp>
#include <twinbench/common/math.hpp>
#include <twinbench/particle_filter/random.hpp>

#include <array>
#include <cstddef>
#include <limits>

namespace twinbench::particle_filter {

template <class Lanes, std::size_t variables>
using State = std::array<Lanes, variables>;

/// ln(2 pi) / 2.
inline constexpr double log_root_two_pi = 0.91893853320467274;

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

namespace detail {

template <class Model>
inline constexpr std::size_t variables_of = Model::variables.size();

template <class Model, class Lanes = typename Model::Real>
using StateOf = State<Lanes, variables_of<Model>>;

template <class Model>
concept MovesFirst = Model::moves_first;

template <class Model, class Lanes>
concept WrittenOver = requires(const Model model, StateOf<Model, Lanes> state,
                               typename Model::Real observation, Random<Lanes> random) {
  model.initialise(state, random);
  model.move(state, 0, random);
  model.log_weight(state, observation, random);
};

/// Takes `state` from the last observation to this one.
template <class Model, class Lanes>
TWINBENCH_INLINE void move_state(const Model& model, StateOf<Model, Lanes>& state,
                                 std::uint32_t step, Random<Lanes>& random) {
  if (step == 0) {
    model.initialise(state, random);
  }
  if (step > 0 || MovesFirst<Model>) {
    model.move(state, static_cast<int>(step), random);
  }
}

template <class Real>
TWINBENCH_INLINE bool is_observed(Real observation) {
  // NOLINTNEXTLINE(misc-redundant-expression): false for NaN, a missing observation
  return observation == observation;
}

/// Moves `state`, and returns its log-weight.
template <class Model, class Lanes>
TWINBENCH_INLINE Lanes propagate(const Model& model, StateOf<Model, Lanes>& state,
                                 std::uint32_t step, typename Model::Real observation,
                                 Random<Lanes>& random) {
  move_state(model, state, step, random);
  return is_observed(observation) ? model.log_weight(state, observation, random) : Lanes{};
}

}  // namespace detail
}  // namespace twinbench::particle_filter
