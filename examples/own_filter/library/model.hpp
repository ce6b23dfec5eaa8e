// A population that grows by Ricker's law with a noisy environment, and is counted with error.
// It is written once, for SIMD lanes and for the GPU.
#pragma once

#include <twinbench/particle_filter/model.hpp>

namespace pf = twinbench::particle_filter;

struct Ricker {
  using Real = float;
  static constexpr std::array variables{"log_size"};

  Real growth;  // the logarithm of the growth factor when the population is small
  Real noise;   // the environment's standard deviation
  Real effort;  // the expected count for each unit of population

  template <class Lanes>
  TWINBENCH_INLINE void initialise(pf::State<Lanes, 1>& state, pf::Random<Lanes>& random) const {
    state[0] = noise * random.normal();
  }

  template <class Lanes>
  TWINBENCH_INLINE void move(pf::State<Lanes, 1>& state, int /*step*/,
                             pf::Random<Lanes>& random) const {
    state[0] += growth - twinbench::math::exp(state[0]) + noise * random.normal();
  }

  template <class Lanes>
  TWINBENCH_INLINE Lanes log_weight(const pf::State<Lanes, 1>& state, Real count,
                                    pf::Random<Lanes>& /*random*/) const {
    return pf::log_poisson_mass(count, effort * twinbench::math::exp(state[0]));
  }
};
