// A tile's whole step in one warp: find the ancestors, gather, move and weigh.
#pragma once

#include <twinbench/particle_filter/detail/device_ancestors.cuh>
#include <twinbench/particle_filter/detail/device_moves.cuh>
#include <twinbench/particle_filter/detail/device_summary.cuh>
#include <twinbench/particle_filter/detail/trajectories.hpp>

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

/// As `weigh_plainly`. `state_of(variable, slot)` gives the particles.
template <unsigned variables, class Real>
__device__ __forceinline__ void weigh(const Cloud<Real>& cloud, std::uint32_t step,
                                      std::uint32_t tile, const auto& state_of,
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
      values[slot] = if_weighed(weights[slot], state_of(variable, slot));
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
  const Ancestry ancestry = cloud.summary().ancestry;
  if (ancestry == Ancestry::resample) {
    find_ancestors<staged>(cloud, step, first, hint, ancestors);
  } else {
    const Real* carried = pinned(cloud.log_weights + first);
    const Real shift =
        ancestry == Ancestry::keep ? static_cast<Real>(cloud.summary().log_shift) : 0;
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      log_weights[slot] =
          ancestry == Ancestry::keep ? carried[place_of(slot)] - shift : impossible<Real>;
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
  weigh<variables>(
      cloud, step.number, tile,
      [&](unsigned variable, unsigned slot) { return states[variable][slot]; }, log_weights);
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
