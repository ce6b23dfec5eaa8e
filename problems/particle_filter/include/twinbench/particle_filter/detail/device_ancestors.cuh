// Systematic resampling in one warp: the ancestors of a tile's particles.
#pragma once

#include <twinbench/common/detail/warp.cuh>
#include <twinbench/particle_filter/detail/launch.hpp>
#include <twinbench/particle_filter/detail/weights.hpp>

#include <cuda_pipeline_primitives.h>

namespace twinbench::particle_filter::detail {

using namespace twinbench::detail::warps;

/// A lane has four neighbouring particles in each half of its tile, which share a Philox block and
/// a 16-byte store.
inline constexpr unsigned slots = tile_size / warp_size;

__device__ __forceinline__ std::uint32_t place_of(unsigned slot) {
  return slot / 4 * (tile_size / 2) + lane() * 4 + slot % 4;
}

/// Keeps a pointer in registers. The compiler would work it out again at every use, which took a
/// fifth of all instructions.
template <class Element>
__device__ __forceinline__ const Element* pinned(const Element* pointer) {
  if (__isGlobal(pointer)) {
    auto address = __cvta_generic_to_global(pointer);
    asm("" : "+l"(address));
    return static_cast<const Element*>(__cvta_global_to_generic(address));
  }
  return pointer;
}

/// `find_tile` over all tiles, for one point in each half of the warp, 16 ways at a time.
__device__ __forceinline__ std::uint32_t find_tile_together(const Layout& layout,
                                                            const std::uint64_t* starts,
                                                            std::uint64_t point) {
  const std::uint32_t tiles = layout.tiles;
  const unsigned own_half = 0xFFFFU << (lane() & 16);
  std::uint32_t tile = 0;
#pragma unroll 1
  for (int bits = (30 - static_cast<int>(layout.headroom)) & ~3; bits >= 0; bits -= 4) {
    const std::uint32_t probe = tile + (lane() % 16 << bits);
    const bool reached = (starts[min(probe, tiles - 1)] <= point) & (probe < tiles);
    tile += (__popc(__ballot_sync(whole_warp, reached) & own_half) - 1) << bits;
  }
  return tile;
}

/// In place of a tile at or before the next ancestor's, where none is known.
inline constexpr std::uint32_t no_hint = ~0U;

/// The points of a tile's particles. Padding has the last particle's.
struct Points {
  std::uint64_t first;
  std::uint64_t spacing;
  std::uint32_t last_place;

  [[nodiscard]] __device__ std::uint64_t at(std::uint32_t place) const {
    return first + min(place, last_place) * spacing;
  }
};

/// Finds each slot's tile from `low` to `high`, which it leaves in `found`, and its threshold
/// there.
__device__ __forceinline__ void find_thresholds(const Layout& layout, const Points& points,
                                                std::uint32_t low, std::uint32_t high,
                                                const auto& start_of, const auto& shift_of,
                                                std::uint32_t (&found)[slots],
                                                std::uint32_t (&thresholds)[slots]) {
  std::uint64_t own[slots];
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    own[slot] = slot % 4 == 0 ? points.first + place_of(slot) * points.spacing
                              : own[slot - 1] + points.spacing;
    found[slot] = low;
  }
  if (points.last_place < tile_size - 1) {
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      own[slot] = points.at(place_of(slot));
    }
  }
#pragma unroll 1
  for (std::uint32_t stride = low == high ? 0 : 0x80000000 >> __clz(static_cast<int>(high - low));
       stride > 0; stride /= 2) {
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      const std::uint32_t probe = min(found[slot] + stride, high);
      found[slot] = start_of(probe) <= own[slot] ? probe : found[slot];
    }
  }
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    thresholds[slot] =
        within_tile(layout, own[slot] - start_of(found[slot]), shift_of(found[slot]));
  }
}

/// The same for the usual case: a full tile whose ancestors lie in tiles 0 and 1.
__device__ __forceinline__ void find_thresholds_in_two(const Layout& layout, const Points& points,
                                                       const std::uint64_t (&starts)[2],
                                                       const std::uint32_t (&shifts)[2],
                                                       std::uint32_t (&found)[slots],
                                                       std::uint32_t (&thresholds)[slots]) {
  std::uint64_t point = 0;
  TWINBENCH_UNROLL
  for (unsigned slot = 0; slot < slots; ++slot) {
    point = slot % 4 == 0 ? points.first + place_of(slot) * points.spacing : point + points.spacing;
    const bool second = starts[1] <= point;
    found[slot] = second ? 1 : 0;
    thresholds[slot] = within_tile(layout, point - (second ? starts[1] : starts[0]),
                                   second ? shifts[1] : shifts[0]);
  }
}

/// Turns each slot's tile in `found` into its particle. Positions count `unit`s to an element:
/// shared memory is addressed in bytes, while global memory scales an index at no cost. The sums
/// of tile 0 start at `origin`, and its particles at `first`.
template <std::uint32_t unit>
__device__ __forceinline__ void search_tiles(const std::uint32_t* sums, std::uint32_t origin,
                                             std::uint32_t first,
                                             const std::uint32_t (&thresholds)[slots],
                                             std::uint32_t (&found)[slots]) {
  using Part = std::conditional_t<unit == 1, std::uint32_t, std::byte>;
  TWINBENCH_UNROLL
  for (std::uint32_t& position : found) {
    position = position * (tile_size * unit) + opaque(origin * unit);
  }
  TWINBENCH_UNROLL
  for (std::uint32_t stride = tile_size / 2; stride > 0; stride /= 2) {
    TWINBENCH_UNROLL
    for (unsigned slot = 0; slot < slots; ++slot) {
      const Part* from = reinterpret_cast<const Part*>(sums) + found[slot];
      if (reinterpret_cast<const std::uint32_t*>(from)[stride - 1] <= thresholds[slot]) {
        found[slot] += stride * unit;
      }
    }
  }
  TWINBENCH_UNROLL
  for (std::uint32_t& position : found) {
    position = position / unit + opaque(first - origin);
  }
}

/// `find_particle` for each slot. Every particle searches for itself, so the cost hardly depends
/// on how uneven the weights are. Usually a few neighbouring tiles hold all the ancestors: then
/// their starts are in the lanes' registers, and their sums are searched in shared memory.
/// That is `staged` there, unless the whole cloud is. `hint` is left for the next tile.
template <bool staged, class Real>
__device__ __forceinline__ void find_ancestors(const Cloud<Real>& cloud, std::uint32_t step,
                                               std::uint32_t first, std::uint32_t& hint,
                                               std::uint32_t (&ancestors)[slots]) {
  const Layout& layout = cloud.layout;
  const std::uint64_t spacing = cloud.summary().spacing;
  const Points points{cloud.summary().offset + first * spacing, spacing,
                      min(tile_size, layout.particles - first) - 1};
  const std::uint64_t* starts = pinned(cloud.starts());
  const std::uint32_t* shifts = pinned(cloud.shifts());
  const std::uint32_t* cumulative = pinned(cloud.cumulative(step - 1));
  const std::uint64_t last_point = points.at(tile_size);

  std::uint32_t window = hint;
  std::uint32_t low = 0;
  std::uint32_t high = 0;
  std::uint64_t start = 0;
  std::uint32_t shift = 0;
  const auto read_window = [&] {
    const std::uint32_t tile = min(window + lane(), layout.tiles - 1);
    shift = shifts[tile];
    start = starts[tile] | (tile == window + lane() ? 0 : std::uint64_t{1} << 63);
  };
  if (window != no_hint) {
    read_window();
    low = window + __popc(__ballot_sync(whole_warp, start <= points.first)) - 1;
    high = window + __popc(__ballot_sync(whole_warp, start <= last_point)) - 1;
  }
  if (window == no_hint || high == window + warp_size - 1) {
    const std::uint32_t bound =
        find_tile_together(layout, starts, lane() < 16 ? points.first : last_point);
    window = low = __shfl_sync(whole_warp, bound, 0);
    high = from_last_lane(bound);
    read_window();
  }
  hint = high;

  std::uint32_t thresholds[slots];
  if (!staged || high - low >= staged_tiles) {
    find_thresholds(
        layout, points, low, high, [&](std::uint32_t tile) { return starts[tile]; },
        [&](std::uint32_t tile) { return shifts[tile]; }, ancestors, thresholds);
    search_tiles<staged ? 1 : 4>(cumulative, 0, 0, thresholds, ancestors);
    return;
  }
  extern __shared__ __align__(16) std::uint32_t staging[];
  const std::uint32_t origin = threadIdx.x / warp_size * staged_tiles * tile_size;
  __syncwarp();
#pragma unroll 1
  for (std::uint32_t place = 4 * lane(); place < (high - low + 1) * tile_size; place += tile_size) {
    const std::uint32_t* source = cumulative + (low * tile_size + place);
    __pipeline_memcpy_async(staging + origin + place, source, 16);
    __pipeline_memcpy_async(staging + origin + place + tile_size / 2, source + tile_size / 2, 16);
  }
  __pipeline_commit();
  // The lanes now stand for the tiles from `low`.
  start = __shfl_down_sync(whole_warp, start, low - window);
  shift = __shfl_down_sync(whole_warp, shift, low - window);
  const auto start_of = [&](std::uint32_t tile) {
    return __shfl_sync(whole_warp, start, static_cast<int>(tile));
  };
  const auto shift_of = [&](std::uint32_t tile) {
    return __shfl_sync(whole_warp, shift, static_cast<int>(tile));
  };
  if (high - low == 1 && points.last_place == tile_size - 1) {
    find_thresholds_in_two(layout, points, {start_of(0), start_of(1)}, {shift_of(0), shift_of(1)},
                           ancestors, thresholds);
  } else {
    find_thresholds(layout, points, 0, high - low, start_of, shift_of, ancestors, thresholds);
  }
  __pipeline_wait_prior(0);
  __syncwarp();
  search_tiles<4>(staging, origin, low * tile_size, thresholds, ancestors);
}

}  // namespace twinbench::particle_filter::detail
