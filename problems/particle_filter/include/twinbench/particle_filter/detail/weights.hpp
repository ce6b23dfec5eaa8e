// The arithmetic of weights and of systematic resampling, for every device.
//
// A tile's weights are rounded to whole multiples of 2^-23 of a power of two just above the
// largest. All sums of weights are then integers: exact, monotone, and the same in any order.
#pragma once

#include <twinbench/common/math.hpp>
#include <twinbench/particle_filter/detail/cloud.hpp>

#include <cstdint>
#include <limits>

namespace twinbench::particle_filter::detail {

inline constexpr int weight_bits = 23;  // so that a tile's total is at most 2^31
inline constexpr double ln2 = 0.69314718055994531;

template <class Real>
inline constexpr Real impossible = -std::numeric_limits<Real>::infinity();

template <class Lanes>
TWINBENCH_INLINE Lanes in_base_two(Lanes log_weight) {
  return log_weight * static_cast<ScalarOf<Lanes>>(1 / ln2);
}

/// From a tile's largest log-weight that is not NaN. It stays far above that of impossible
/// particles.
template <class Real>
TWINBENCH_INLINE Real tile_exponent(Real largest) {
  return maximum(-round_down(-in_base_two(largest)), -std::numeric_limits<Real>::max() / 2) +
         Real{0};
}

/// A whole number from 0 to 2^23. NaN gives 0.
template <class Lanes>
TWINBENCH_INLINE Lanes quantise(Lanes log_weight, ScalarOf<Lanes> exponent) {
  using Real = ScalarOf<Lanes>;
  using Bits = BitsOf<Lanes>;
  constexpr int mantissa = math::detail::mantissa_bits<Real>;
  // Adding either rounds to a whole number, and leaves that number in the low bits.
  constexpr auto rounder = static_cast<Real>(1LL << mantissa);
  constexpr auto signed_rounder = static_cast<Real>(3LL << (mantissa - 1));
  const Lanes power = maximum(in_base_two(log_weight) - exponent, splat<Lanes>(-2 * weight_bits));
  const Lanes shifted = power + signed_rounder;
  const Lanes rest = (power - (shifted - signed_rounder)) * static_cast<Real>(ln2);
  const Lanes near_one = polynomial(rest, 1, twinbench::detail::exp_series(rest));
  const auto relative =
      cast_bits<Lanes>(cast_bits<Bits>(near_one) + (cast_bits<Bits>(shifted) << mantissa));
  return polynomial(relative, rounder, 1 << weight_bits) - rounder;
}

/// A particle without weight may hold anything, even NaN, and must not spoil a moment.
template <class Lanes>
TWINBENCH_INLINE Lanes if_weighed(Lanes weight, Lanes value) {
  return select(weight > 0, value, Lanes{});
}

template <class Real>
TWINBENCH_INLINE std::uint32_t tile_shift(Real exponent, Real top_exponent) {
  constexpr Real vanishing = 63;
  return static_cast<std::uint32_t>(minimum(top_exponent - exponent, vanishing));
}

/// A tile's total in the unit that all tiles share.
TWINBENCH_INLINE std::uint64_t tile_weight(const Layout& layout, std::uint32_t total,
                                           std::uint32_t shift) {
  return std::uint64_t{total} << layout.headroom >> shift;
}

/// The reverse, for a weight `inside` a tile. It is below the tile's total.
TWINBENCH_INLINE std::uint32_t within_tile(const Layout& layout, std::uint64_t inside,
                                           std::uint32_t shift) {
  return static_cast<std::uint32_t>(inside << shift >> layout.headroom);
}

TWINBENCH_INLINE double power_of_half(std::uint32_t power) {
  constexpr std::uint64_t exponent_of_one = 1023;
  return cast_bits<double>((exponent_of_one - power) << math::detail::mantissa_bits<double>);
}

/// A tile's moment in the unit of the heaviest tile.
TWINBENCH_INLINE double scaled_moment(bool of_squares, double value, std::uint32_t shift) {
  return value * power_of_half(of_squares ? 2 * shift : shift);
}

/// Points spread evenly over a total weight, from a random start.
struct Comb {
  std::uint64_t spacing;
  std::uint64_t offset;
};

enum class Purpose : std::uint8_t { resampling, trajectories };

/// The spacing is rounded down and the offset is below it, so the last point is inside the total
/// however near to 1 `word` makes the uniform.
TWINBENCH_INLINE Comb comb_over(std::uint64_t total, std::uint32_t points, std::uint32_t word) {
  const std::uint64_t spacing = total / points;
  return {spacing, (spacing >> 32) * word + ((spacing & 0xFFFFFFFF) * word >> 32)};
}

/// A word that no particle uses.
TWINBENCH_INLINE std::uint32_t comb_word(RandomStream stream, std::uint32_t step, Purpose purpose) {
  constexpr std::uint64_t beyond_particles = 0xC0000000;
  return random_word(stream,
                     (std::uint64_t{step} << 32) + beyond_particles + static_cast<int>(purpose));
}

/// The scale of the log-weights that follow `last`.
TWINBENCH_INLINE double next_log_scale(const Summary& last) {
  return last.ancestry == Ancestry::keep ? last.log_scale + last.log_shift : last.log_likelihood;
}

/// The weighted mean of a variable, from the sum of its `scaled_moment`s.
TWINBENCH_INLINE double filtered_mean(const Layout& layout, std::uint64_t total, double moment) {
  return total == 0 ? std::numeric_limits<double>::quiet_NaN()
                    : moment / (static_cast<double>(total) * power_of_half(layout.headroom));
}

TWINBENCH_INLINE double effective_size(const Layout& layout, std::uint64_t total, double squares) {
  const double sum = static_cast<double>(total) * power_of_half(layout.headroom);
  // Rounding could take it just outside its bounds.
  return total == 0 ? 0 : minimum<double>(maximum(sum * sum / squares, 1.0), layout.particles);
}

template <class Real>
TWINBENCH_INLINE Summary summarise(const Layout& layout, const Step<Real>& step, double log_scale,
                                   std::uint64_t total, Real top_exponent, double effective) {
  if (total == 0) {
    return {0, 0, 0, log_scale, impossible<double>, 0, Ancestry::impossible};
  }
  const Comb comb =
      comb_over(total, layout.particles, comb_word(step.stream, step.number, Purpose::resampling));
  const double mean =
      static_cast<double>(total) * power_of_half(layout.headroom + weight_bits) / layout.particles;
  const double log_top = top_exponent * ln2;
  const bool resample =
      layout.ess_threshold >= 1 || effective < layout.ess_threshold * layout.particles;
  return {total,
          comb.spacing,
          comb.offset,
          log_scale,
          log_scale + (log_top + math::detail::unchecked_log(mean)),
          static_cast<Real>(log_top),
          resample ? Ancestry::resample : Ancestry::keep};
}

/// The last tile from `low` to `high` that starts at or before `point`. So it is not an empty one.
TWINBENCH_INLINE std::uint32_t find_tile(const std::uint64_t* starts, std::uint32_t low,
                                         std::uint32_t high, std::uint64_t point) {
  while (low < high) {
    const std::uint32_t middle = (low + high + 1) / 2;
    const bool reached = starts[middle] <= point;
    low = reached ? middle : low;
    high = reached ? high : middle - 1;
  }
  return low;
}

/// The particle of `step` whose weight covers `point`, which is below the total.
template <class Real>
TWINBENCH_INLINE std::uint32_t find_particle(const Cloud<Real>& cloud, std::uint32_t step,
                                             std::uint64_t point) {
  const std::uint32_t tile = find_tile(cloud.starts(), 0, cloud.layout.tiles - 1, point);
  const std::uint32_t threshold =
      within_tile(cloud.layout, point - cloud.starts()[tile], cloud.shifts()[tile]);
  std::uint32_t particle = tile * tile_size;
  for (std::uint32_t stride = tile_size / 2; stride > 0; stride /= 2) {
    particle += cloud.cumulative(step)[particle + stride - 1] <= threshold ? stride : 0;
  }
  return particle;
}

}  // namespace twinbench::particle_filter::detail
