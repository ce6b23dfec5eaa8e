// Which of the forms in model.hpp a model has, and how a step calls it, on every device.
#pragma once

#include <twinbench/particle_filter/detail/cloud.hpp>
#include <twinbench/particle_filter/model.hpp>

#include <string_view>
#include <type_traits>
#include <utility>

namespace twinbench::particle_filter::detail {

template <class Member>
inline constexpr bool is_name_list = false;
template <std::size_t count>
inline constexpr bool is_name_list<const std::array<const char*, count>> = true;

template <class Model>
concept NamesObservations = is_name_list<decltype(Model::observations)>;
template <class Model>
concept HasCovariates = is_name_list<decltype(Model::covariates)>;
template <class Model>
concept HasCounters = is_name_list<decltype(Model::counters)>;
template <class Model>
concept MovesFirst = Model::moves_first;

template <class Model>
inline constexpr std::size_t variables_of = Model::variables.size();

template <class Model>
inline constexpr std::size_t observations_of = 1;
template <NamesObservations Model>
inline constexpr std::size_t observations_of<Model> = Model::observations.size();

template <class Model>
inline constexpr std::size_t covariates_of = 0;
template <HasCovariates Model>
inline constexpr std::size_t covariates_of<Model> = Model::covariates.size();

template <class Model>
consteval std::uint32_t find_counters() {
  std::uint32_t bits = 0;
  if constexpr (HasCounters<Model>) {
    for (const std::string_view counter : Model::counters) {
      std::size_t variable = 0;
      while (Model::variables.at(variable) != counter) {  // each counter must be a variable
        ++variable;
      }
      bits |= 1U << variable;
    }
  }
  return bits;
}

/// A bit for each variable that is a counter.
template <class Model>
inline constexpr std::uint32_t counters_of = find_counters<Model>();

template <class Model, class Lanes = typename Model::Real>
using StateOf = State<Lanes, variables_of<Model>>;

template <class Model>
using ObservedOf = std::conditional_t<observations_of<Model> == 1, typename Model::Real,
                                      Observed<typename Model::Real, observations_of<Model>>>;

template <class Model>
concept Shares = requires(const Model model, const Instant now) { model.share(now); };

template <class Model>
concept Timed = Shares<Model> ||
                !requires(const Model model, StateOf<Model> state,
                          Random<typename Model::Real> random) { model.move(state, 0, random); };

template <class Model>
struct MoveArgument {
  using Type = std::conditional_t<Timed<Model>, Instant, int>;
};
template <Shares Model>
struct MoveArgument<Model> {
  using Type = decltype(std::declval<const Model&>().share(Instant{}));
};

/// What `move` takes between the state and the random numbers.
template <class Model>
using SharedOf = typename MoveArgument<Model>::Type;

template <class Model, class Lanes>
concept InitialisesAtInstant =
    Timed<Model> && requires(const Model model, StateOf<Model, Lanes> state, const Instant now,
                             Random<Lanes> random) { model.initialise(state, now, random); };

template <class Model, class Lanes>
concept WeighsAtInstant =
    Timed<Model> && requires(const Model model, StateOf<Model, Lanes> state, ObservedOf<Model> seen,
                             const Instant now,
                             Random<Lanes> random) { model.log_weight(state, seen, now, random); };

template <class Model>
concept ObservesAtInstant =
    Timed<Model> &&
    requires(const Model model, StateOf<Model> state, const Instant now,
             Random<typename Model::Real> random) { model.observe(state, now, random); };

template <class Model>
concept Observable = ObservesAtInstant<Model> || requires(const Model model, StateOf<Model> state,
                                                          Random<typename Model::Real> random) {
  model.observe(state, random);
};

/// Any other model's `observe` may be a function of the host alone.
template <class Model>
concept ObservesAnywhere = Observable<Model> && (Timed<Model> || NamesObservations<Model>);

template <class Model, class Lanes>
concept WrittenOver =
    requires(const Model model, StateOf<Model, Lanes> state, ObservedOf<Model> seen,
             const SharedOf<Model> shared, Random<Lanes> random) {
      model.move(state, shared, random);
      requires InitialisesAtInstant<Model, Lanes> || requires { model.initialise(state, random); };
      requires WeighsAtInstant<Model, Lanes> || requires { model.log_weight(state, seen, random); };
    };

/// Given the number of substeps, it is the observation's.
template <class Model, class Real>
TWINBENCH_INLINE Instant instant_of(const Step<Real>& step, std::uint32_t substep) {
  const double* row =
      step.instants + std::size_t{substep} * (instant_header + covariates_of<Model>);
  return {row[0], row[1], static_cast<int>(step.number), row + instant_header};
}

template <class Model, class Real>
TWINBENCH_INLINE SharedOf<Model> shared_at(const Model& model, const Step<Real>& step,
                                           std::uint32_t substep) {
  if constexpr (Shares<Model>) {
    return model.share(instant_of<Model>(step, substep));
  } else if constexpr (Timed<Model>) {
    return instant_of<Model>(step, substep);
  } else {
    return static_cast<int>(step.number);
  }
}

/// How often `move` is called on the way to the step's observation.
template <class Model, class Real>
TWINBENCH_INLINE std::uint32_t moves_in(const Step<Real>& step) {
  return Timed<Model> ? step.substeps : std::uint32_t{step.number > 0 || MovesFirst<Model>};
}

template <class Model, class Lanes, class Real>
TWINBENCH_INLINE void begin_step(const Model& model, StateOf<Model, Lanes>& state,
                                 const Step<Real>& step, Random<Lanes>& random) {
  if (step.number > 0) {
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
      state[variable] = (counters_of<Model> >> variable & 1) != 0 ? Lanes{} : state[variable];
    }
  } else if constexpr (InitialisesAtInstant<Model, Lanes>) {
    model.initialise(state, instant_of<Model>(step, 0), random);
  } else {
    model.initialise(state, random);
  }
}

/// The log-weight of a state that has reached the observation.
template <class Model, class Lanes, class Real>
TWINBENCH_INLINE Lanes end_step(const Model& model, StateOf<Model, Lanes>& state,
                                const Step<Real>& step, Random<Lanes>& random) {
  ObservedOf<Model> seen;
  bool any_seen = false;
  if constexpr (observations_of<Model> == 1) {
    any_seen = is_observed(seen = step.observation);
  } else {
    TWINBENCH_UNROLL
    for (unsigned index = 0; index < observations_of<Model>; ++index) {
      any_seen = is_observed(seen[index] = step.observations[index]) || any_seen;
    }
  }
  if (!any_seen) {
    return Lanes{};
  }
  if constexpr (WeighsAtInstant<Model, Lanes>) {
    return model.log_weight(state, seen, instant_of<Model>(step, step.substeps), random);
  } else {
    return model.log_weight(state, seen, random);
  }
}

/// Takes `state` from the last observation to this one, and returns its log-weight.
template <class Model, class Lanes, class Real>
TWINBENCH_INLINE Lanes propagate(const Model& model, StateOf<Model, Lanes>& state,
                                 const Step<Real>& step, Random<Lanes>& random) {
  begin_step(model, state, step, random);
  for (std::uint32_t substep = 0; substep < moves_in<Model>(step); ++substep) {
    model.move(state, shared_at(model, step, substep), random);
  }
  return end_step(model, state, step, random);
}

/// Writes the model's observations of a state to `target`.
#ifdef __NVCC__
#pragma nv_exec_check_disable  // the host may call it for an `observe` of the host alone
#endif
template <class Model, class Real, class Target>
TWINBENCH_INLINE void observe_state(const Model& model, StateOf<Model>& state,
                                    const Step<Real>& step, Random<Real>& random, Target* target) {
  ObservedOf<Model> drawn;
  if constexpr (ObservesAtInstant<Model>) {
    drawn = model.observe(state, instant_of<Model>(step, step.substeps), random);
  } else {
    drawn = model.observe(state, random);
  }
  if constexpr (observations_of<Model> == 1) {
    *target = drawn;
  } else {
    for (unsigned index = 0; index < observations_of<Model>; ++index) {
      target[index] = drawn[index];
    }
  }
}

/// Does that for a particle of a cloud, with random numbers that no step of a filter uses.
template <class Model, class Real>
TWINBENCH_INLINE void observe_particle(const Model& model, const Cloud<Real>& cloud,
                                       const Step<Real>& step, std::uint32_t particle,
                                       Real* target) {
  constexpr std::uint32_t beyond_steps = 1U << 31;
  StateOf<Model> state;
  for (unsigned variable = 0; variable < variables_of<Model>; ++variable) {
    state[variable] = cloud.states(step.number, variable)[particle];
  }
  Random<Real> random(step.stream, beyond_steps + step.number, particle);
  observe_state(model, state, step, random,
                target + std::size_t{particle} * observations_of<Model>);
}

}  // namespace twinbench::particle_filter::detail
