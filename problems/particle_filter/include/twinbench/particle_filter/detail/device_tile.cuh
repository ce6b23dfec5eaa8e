// A tile's whole step in one warp: find the ancestors, gather, move and weigh.
#pragma once

#include <twinbench/particle_filter/detail/device_ancestors.cuh>
#include <twinbench/particle_filter/detail/device_summary.cuh>
#include <twinbench/particle_filter/detail/trajectories.hpp>
#include <twinbench/particle_filter/model.hpp>

#include <utility>

namespace twinbench::particle_filter::detail {

template <class Element>
struct alignas(16) Quad {
  Element at[4];
};

template <class Element>
__device__ __forceinline__ void store_slots(Element* tile, const Element (&values)[slots]) {
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; slot += 4) {
    *reinterpret_cast<Quad<Element>*>(tile + place_of(slot)) = {
        {values[slot], values[slot + 1], values[slot + 2], values[slot + 3]}};
  }
}

/// In the order of `tile_moment`.
template <class Real>
__device__ __forceinline__ Real moment_of(const Real (&weights)[slots],
                                          const Real (&values)[slots]) {
  Real pairs[slots / 2];
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots / 2; ++slot) {
    pairs[slot] = multiply_add(weights[slot], values[slot], weights[slot + 4] * values[slot + 4]);
  }
  return warp_sum((pairs[0] + pairs[1]) + (pairs[2] + pairs[3]));
}

/// As `weigh_plainly`.
template <class Real, unsigned variables>
__device__ __forceinline__ void weigh(const Cloud<Real>& cloud, std::uint32_t step,
                                      std::uint32_t tile, const Real (&states)[variables][slots],
                                      const Real (&log_weights)[slots]) {
  Real weights[slots];
  Real largest = impossible<Real>;
  TWINBENCH_UNROLL
  for (const Real log_weight : log_weights) {
    largest = ::fmax(largest, log_weight);
  }
  const Real exponent = tile_exponent(warp_maximum(largest));

  std::uint32_t sums[slots];
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    weights[slot] = quantise(log_weights[slot], exponent);
    sums[slot] = static_cast<std::uint32_t>(weights[slot]) + (slot % 4 == 0 ? 0 : sums[slot - 1]);
  }
  const std::uint32_t first_half = warp_running_sum(sums[3]);
  const std::uint32_t second_half = warp_running_sum(sums[7]) + from_last_lane(first_half);
  const std::uint32_t before[2] = {first_half - sums[3], second_half - sums[7]};
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    sums[slot] += before[slot / 4];
  }
  store_slots(cloud.cumulative(step) + tile * tile_size, sums);

  Real moments[variables + 1];
  TWINBENCH_UNROLL
  for (unsigned variable = 0; variable < variables; ++variable) {
    Real values[slots];
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      values[slot] = if_weighed(weights[slot], states[variable][slot]);
    }
    moments[variable] = moment_of(weights, values);
  }
  moments[variables] = moment_of(weights, weights);
  if (lane() == warp_size - 1) {
    cloud.exponents()[tile] = exponent;
    cloud.totals()[tile] = second_half;
    TWINBENCH_UNROLL
    for (unsigned moment = 0; moment <= variables; ++moment) {
      cloud.moments(moment)[tile] = moments[moment];
    }
    if (cloud.layout.groups > 1) {
      TopExponent(cloud).raise_to(exponent);
    }
  }
}

/// With `gather`, it is `inherit_plainly` after the first step.
template <bool staged, class Real>
__device__ __forceinline__ void inherit(const Cloud<Real>& cloud, std::uint32_t step,
                                        std::uint32_t first, std::uint32_t& hint,
                                        std::uint32_t (&ancestors)[slots],
                                        Real (&log_weights)[slots]) {
  const Descent descent = cloud.summary().descent;
  if (descent == Descent::resample) {
    find_ancestors<staged>(cloud, step, first, hint, ancestors);
  } else {
    const Real* carried = pinned(cloud.log_weights + first);
    const Real shift = descent == Descent::keep ? static_cast<Real>(cloud.summary().log_shift) : 0;
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      log_weights[slot] =
          descent == Descent::keep ? carried[place_of(slot)] - shift : impossible<Real>;
    }
  }
}

template <class Real, unsigned variables>
__device__ __forceinline__ void gather(const Cloud<Real>& cloud, std::uint32_t step,
                                       const std::uint32_t (&ancestors)[slots],
                                       Real (&states)[variables][slots]) {
  TWINBENCH_UNROLL
  for (unsigned variable = 0; variable < variables; ++variable) {
    const Real* source = pinned(cloud.states(step - 1, variable));
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      states[variable][slot] = source[ancestors[slot]];
    }
  }
}

/// The words of each slot's first draw.
template <class Real>
class FirstWords {
 public:
  __device__ __forceinline__ FirstWords(const Step<Real>& step, std::uint32_t first)
      : step_(step), first_(first) {
    TWINBENCH_UNROLL
    for (unsigned word = 0; word < slots * per_draw; word += 4) {
      const PhiloxBlock<std::uint32_t> block = random_block(
          step.stream, first_word_index<Real>(step.number, first + place_of(word / per_draw)) / 4);
      words_[word] = block.x;
      words_[word + 1] = block.y;
      words_[word + 2] = block.z;
      words_[word + 3] = block.w;
    }
  }

  [[nodiscard]] __device__ __forceinline__ Random<Real> random(unsigned slot) const {
    return {step_.stream, step_.number, first_ + place_of(slot), words_[slot * per_draw],
            words_[slot * per_draw + per_draw - 1]};
  }

 private:
  static constexpr unsigned per_draw = words_per_draw<Real>;

  const Step<Real>& step_;
  std::uint32_t first_;
  std::uint32_t words_[slots * per_draw];
};

/// One copy of the model's code serves every slot.
template <class Model, class Real, unsigned variables>
__device__ __forceinline__ void move_in_turn(const Model& model, const Step<Real>& step,
                                             std::uint32_t first, std::uint32_t particles,
                                             Real (&states)[variables][slots],
                                             Real (&log_weights)[slots]) {
  const FirstWords<Real> words(step, first);
#pragma unroll 1
  for (unsigned slot = 0; slot < slots; ++slot) {
    StateOf<Model> state;
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables; ++variable) {
      state[variable] = states[variable][slot];
    }
    Random<Real> random = words.random(slot);
    if (first + place_of(slot) < particles) {
      log_weights[slot] += propagate(model, state, step.number, step.observation, random);
    }
    TWINBENCH_UNROLL
    for (unsigned variable = 0; variable < variables; ++variable) {
      states[variable][slot] = state[variable];
    }
  }
}

/// `propagate` for all slots of a model with one variable. They share one test of the observation,
/// and so the constants of their weights.
template <class Model, class Real, std::size_t... slot>
__device__ __forceinline__ void move_together(const Model& model, const Step<Real>& step,
                                              std::uint32_t first, Real (&values)[slots],
                                              Real (&log_weights)[slots],
                                              std::index_sequence<slot...> /*slots*/) {
  const FirstWords<Real> words(step, first);
  Random<Real> randoms[]{words.random(slot)...};
  StateOf<Model> states[slots];
  ((states[slot][0] = values[slot]), ...);
  (move_state(model, states[slot], step.number, randoms[slot]), ...);
  if (is_observed(step.observation)) {
    ((log_weights[slot] += model.log_weight(states[slot], step.observation, randoms[slot])), ...);
  } else {
    ((log_weights[slot] += Real{0}), ...);  // as on the CPU, where it turns -0 into 0
  }
  ((values[slot] = states[slot][0]), ...);
}

/// A model with one variable gets a copy for each slot, and keeps them all in registers. The first
/// step, and a model too large for eight copies to stay in the instruction cache, get a loop.
template <class Model, class Real, unsigned variables>
__device__ __forceinline__ void move_tile(const Model& model, const Cloud<Real>& cloud,
                                          const Step<Real>& step, std::uint32_t first,
                                          const std::uint32_t (&ancestors)[slots],
                                          Real (&states)[variables][slots],
                                          Real (&log_weights)[slots]) {
  const std::uint32_t particles = cloud.layout.particles;
  if constexpr (variables > 1) {
    if (step.number > 0) {
      gather(cloud, step.number, ancestors, states);
    }
    move_in_turn(model, step, first, particles, states, log_weights);
  } else if (step.number > 0) {
    gather(cloud, step.number, ancestors, states);  // here, so that Philox hides the wait
    move_together(model, step, first, states[0], log_weights, std::make_index_sequence<slots>());
  } else {
#pragma unroll 1
    for (unsigned turn = 0; turn < slots; ++turn) {
      // Shifting, unlike indexing, keeps the arrays in registers.
      TWINBENCH_UNROLL
      for (unsigned slot = 1; slot < slots; ++slot) {
        states[0][slot - 1] = states[0][slot];
        log_weights[slot - 1] = log_weights[slot];
      }
      StateOf<Model> state{};
      Random<Real> random(step.stream, 0, first + place_of(turn));
      log_weights[slots - 1] = Real{0} + propagate(model, state, 0, step.observation, random);
      states[0][slots - 1] = state[0];
    }
  }
  if (particles - first < tile_size) {
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      log_weights[slot] = first + place_of(slot) < particles ? log_weights[slot] : impossible<Real>;
    }
  }
}

template <class Model, bool staged, class Real>
__device__ __forceinline__ void advance_tile(const Launch<Real>& job, const Cloud<Real>& cloud,
                                             std::uint32_t filter, std::uint32_t time,
                                             std::uint32_t tile, std::uint32_t& hint) {
  constexpr unsigned variables = variables_of<Model>;
  const Step<Real> step = step_of(job, filter, time);
  const std::uint32_t first = tile * tile_size;
  const auto history = [&] {
    return history_at(job.history, job.layout, job.selection,
                      std::size_t{filter} * job.count + time);
  };

  std::uint32_t ancestors[slots];
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    ancestors[slot] = first + place_of(slot);
  }
  Real states[variables][slots] = {};
  Real log_weights[slots] = {};
  if (step.number > 0) {
    inherit<staged>(cloud, step.number, first, hint, ancestors, log_weights);
  }
  if (job.history.ancestors != nullptr) {
    __syncwarp();  // makes this a branch, where predicated instructions would always be issued
    store_slots(history().ancestors + first, ancestors);
  }
  const Model model = static_cast<const Model*>(job.models)[filter];
  move_tile(model, cloud, step, first, ancestors, states, log_weights);

  TWINBENCH_UNROLL
  for (unsigned variable = 0; variable < variables; ++variable) {
    store_slots(cloud.states(step.number, variable) + first, states[variable]);
  }
  if (job.layout.ess_threshold < 1 || time + 1 == job.end) {
    store_slots(cloud.log_weights + first, log_weights);
  }
  weigh(cloud, step.number, tile, states, log_weights);
#pragma unroll 1
  for (std::size_t chosen = 0; job.history.states != nullptr && chosen < job.selection.count;
       ++chosen) {
    const Real* source = cloud.states(step.number, job.selection.variables[chosen]) + first;
    Real* target = history().states + chosen * job.layout.padded + first;
    for (unsigned slot = 0; slot < slots; slot += 4) {
      *reinterpret_cast<Quad<Real>*>(target + place_of(slot)) =
          *reinterpret_cast<const Quad<Real>*>(source + place_of(slot));
    }
  }
}

}  // namespace twinbench::particle_filter::detail
