// A one-variable model's work on a tile in one warp: gathering the ancestors' states, and moving
// them.
#pragma once

#include <twinbench/particle_filter/detail/device_ancestors.cuh>
#include <twinbench/particle_filter/detail/stepping.hpp>

#include <utility>

namespace twinbench::particle_filter::detail {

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

/// `propagate` for all slots, after the first step. They share one test of the observation,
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
  (model.move(states[slot], static_cast<int>(step.number), randoms[slot]), ...);
  if (is_observed(step.observation)) {
    ((log_weights[slot] += model.log_weight(states[slot], step.observation, randoms[slot])), ...);
  } else {
    ((log_weights[slot] += Real{0}), ...);  // as on the CPU, where it turns -0 into 0
  }
  ((values[slot] = states[slot][0]), ...);
}

/// Each slot gets a copy of the model's code, and all stay in registers. The first step gets a
/// loop.
template <class Model, class Real, unsigned variables>
__device__ __forceinline__ void move_tile(const Model& model, const Cloud<Real>& cloud,
                                          const Step<Real>& step, std::uint32_t first,
                                          const std::uint32_t (&ancestors)[slots],
                                          Real (&states)[variables][slots],
                                          Real (&log_weights)[slots]) {
  const std::uint32_t particles = cloud.layout.particles;
  if (step.number > 0) {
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
      log_weights[slots - 1] =
          Real{0} + propagate(model, state, Step<Real>{step.stream, 0, step.observation}, random);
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

}  // namespace twinbench::particle_filter::detail
