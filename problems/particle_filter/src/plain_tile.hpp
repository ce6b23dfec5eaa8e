// A tile's step in plain loops: the definition that the vector and GPU kernels match bit for bit.
// A step is `inherit`, the model's move, and `weigh`.
#pragma once

#include <twinbench/particle_filter/detail/kernels.hpp>
#include <twinbench/particle_filter/detail/weights.hpp>

namespace twinbench::particle_filter::detail {

/// Gives each particle its ancestor, and that ancestor's state and what is left of its weight.
template <class Real>
TWINBENCH_INLINE void inherit_plainly(const Cloud<Real>& cloud, std::uint32_t step,
                                      Tile<Real>& tile) {
  const Summary& last = cloud.summary();
  for (std::uint32_t place = 0; place < tile.count; ++place) {
    const std::uint32_t particle = tile.first + place;
    std::uint32_t ancestor = particle;
    Real log_weight = 0;
    if (step > 0 && last.ancestry == Ancestry::resample) {
      ancestor = find_particle(cloud, step - 1, last.offset + particle * last.spacing);
    } else if (step > 0 && last.ancestry == Ancestry::keep) {
      log_weight = cloud.log_weights[particle] - static_cast<Real>(last.log_shift);
    } else if (step > 0) {
      log_weight = impossible<Real>;
    }
    tile.ancestors[place] = ancestor;
    tile.log_weights[place] = log_weight;
    for (unsigned variable = 0; variable < cloud.layout.variables; ++variable) {
      cloud.states(step, variable)[particle] =
          step > 0 ? cloud.states(step - 1, variable)[ancestor] : 0;
    }
  }
}

/// Adds 32 numbers as a warp's butterfly does, and spoils them.
template <class Real>
TWINBENCH_INLINE Real sum_of_lanes(Real* lanes) {
  TWINBENCH_UNROLL
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    for (unsigned lane = 0; lane < distance; ++lane) {
      lanes[lane] += lanes[lane + distance];
    }
  }
  return lanes[0];
}

/// Adds weights times values in the order in which a warp does: eight in each lane, then across
/// lanes.
template <class Real>
TWINBENCH_INLINE Real tile_moment(const Real* weights, const Real* values) {
  constexpr std::size_t half = tile_size / 2;
  Real pairs[half];
  for (std::size_t place = 0; place < half; ++place) {
    const Real later =
        weights[place + half] * if_weighed(weights[place + half], values[place + half]);
    pairs[place] = multiply_add(weights[place], if_weighed(weights[place], values[place]), later);
  }
  Real lanes[32];
  for (std::size_t lane = 0; lane < 32; ++lane) {
    lanes[lane] =
        (pairs[4 * lane] + pairs[4 * lane + 1]) + (pairs[4 * lane + 2] + pairs[4 * lane + 3]);
  }
  return sum_of_lanes(lanes);
}

/// Quantises the weights, and leaves their running sums and the tile's moments in the cloud.
template <class Real>
TWINBENCH_INLINE void weigh_plainly(const Cloud<Real>& cloud, std::uint32_t step,
                                    Tile<Real>& tile) {
  Real largest = impossible<Real>;
  for (std::uint32_t place = 0; place < tile.count; ++place) {
    largest = maximum(tile.log_weights[place], largest);
  }
  const Real exponent = tile_exponent(largest);

  Real weights[tile_size] = {};
  std::uint32_t total = 0;
  for (std::uint32_t place = 0; place < tile_size; ++place) {
    if (place < tile.count) {
      weights[place] = quantise(tile.log_weights[place], exponent);
    }
    total += static_cast<std::uint32_t>(weights[place]);
    cloud.cumulative(step)[tile.first + place] = total;
  }
  cloud.exponents()[tile.number] = exponent;
  cloud.totals()[tile.number] = total;

  for (unsigned moment = 0; moment <= cloud.layout.variables; ++moment) {
    const Real* values =
        moment < cloud.layout.variables ? cloud.states(step, moment) + tile.first : weights;
    cloud.moments(moment)[tile.number] = tile_moment(weights, values);
  }
}

}  // namespace twinbench::particle_filter::detail
