// Finding the least fit of a generation's elites. Every thread of a block must call each function.
#pragma once

#include <twinbench/genetic/detail/device_summary.cuh>

#include <type_traits>

namespace twinbench::genetic::detail {

/// The best of `item(0)` to `item(count - 1)`.
template <class Real, class Item>
__device__ __forceinline__ Rank<Real> block_best(std::uint32_t count, const Item& item) {
  __shared__ Rank<Real> bests[tile_size];
  Rank<Real> own = Summary<Real>().best;
#pragma unroll 4
  for (std::uint32_t index = threadIdx.x; index < count; index += blockDim.x) {
    const Rank<Real> other = item(index);
    own = outranks(other, own) ? other : own;
  }
  own = warp_best(own);
  if (lane() == 0) {
    bests[threadIdx.x / tile_size] = own;
  }
  __syncthreads();
  own = warp_best(bests[lane() < blockDim.x / tile_size ? lane() : 0]);
  __syncthreads();
  return own;
}

/// A rank that exactly `wanted` of the items reach, by radix selection on key and then place.
/// Their places differ, and are below `places`.
template <class Real, class Item>
__device__ __forceinline__ Rank<Real> block_select(std::uint32_t count, std::uint32_t wanted,
                                                   std::uint32_t places, const Item& item) {
  using Unsigned = std::make_unsigned_t<Key<Real>>;
  using Code = std::conditional_t<is_single<Real>, std::uint64_t, unsigned __int128>;
  constexpr std::uint32_t digits = 256;
  constexpr std::uint32_t lane_digits = digits / tile_size;
  __shared__ std::uint32_t counts[digits];
  const int place_bits = (32 - __clz(static_cast<int>(places - 1)) + 7) / 8 * 8;
  const std::uint32_t place_mask = ~0U >> (32 - place_bits);
  Code prefix = 0;
  for (int shift = 8 * static_cast<int>(sizeof(Real) - 1) + place_bits;; shift -= 8) {
#pragma unroll 1
    for (std::uint32_t digit = threadIdx.x; digit < digits; digit += blockDim.x) {
      counts[digit] = 0;
    }
    __syncthreads();
#pragma unroll 2
    for (std::uint32_t index = threadIdx.x; index < count; index += blockDim.x) {
      const Rank<Real> rank = item(index);
      // The fittest has the least code.
      const auto key = static_cast<Unsigned>(rank.key ^ unreachable_key<Real>);
      const Code code = (Code{key} << place_bits | rank.place) >> shift;
      if (code >> 8 == prefix) {
        atomicAdd(&counts[static_cast<std::uint32_t>(code) % digits], 1);
      }
    }
    __syncthreads();

    // Each warp finds the digit for itself: first the lane that holds it.
    std::uint32_t own = 0;
    for (std::uint32_t digit = 0; digit < lane_digits; ++digit) {
      own += counts[lane() * lane_digits + digit];
    }
    std::uint32_t through = own;
    for (std::uint32_t back = 1; back < tile_size; back *= 2) {
      const std::uint32_t before = __shfl_up_sync(whole_warp, through, back);
      through += lane() >= back ? before : 0;
    }
    const int holder = __popc(__ballot_sync(whole_warp, through < wanted));
    wanted -= __shfl_sync(whole_warp, through - own, holder);
    std::uint32_t digit = holder * lane_digits;
    for (; counts[digit] < wanted; ++digit) {
      wanted -= counts[digit];
    }
    const bool settled = counts[digit] == wanted;
    prefix = prefix << 8 | digit;
    __syncthreads();
    if (settled) {
      const Code last = ((prefix + 1) << shift) - 1;
      return {static_cast<Key<Real>>(last >> place_bits) ^ unreachable_key<Real>,
              static_cast<std::uint32_t>(last) & place_mask};
    }
  }
}

/// A rank that the elites reach and no others do. Every elite is in one of the tiles with the
/// fittest bests. So given `tile_bests`, and room in `chosen` for a tile for each elite, it
/// searches no others.
template <class Real>
__device__ __forceinline__ Rank<Real> find_last_elite(std::uint32_t population,
                                                      std::uint32_t elites, const Key<Real>* keys,
                                                      const Rank<Real>* tile_bests,
                                                      std::uint32_t* chosen) {
  __shared__ std::uint32_t listed;
  const std::uint32_t tiles = divide_up(population, tile_size);
  bool among_tiles = tile_bests != nullptr;
  const auto item = [&](std::uint32_t index) -> Rank<Real> {
    if (among_tiles) {
      return tile_bests[index];
    }
    const std::uint32_t place =
        tile_bests != nullptr ? chosen[index / tile_size] * tile_size + index % tile_size : index;
    return {place < population ? keys[place] : nan_key<Real>, place};
  };
  std::uint32_t count = among_tiles ? tiles : population;
  if (elites == 1) {
    return block_best<Real>(count, item);
  }
  if (threadIdx.x == 0) {
    listed = 0;
  }
  for (Rank<Real> floor = Summary<Real>().best;; among_tiles = false) {
    const Rank<Real> found = block_select<Real>(count, elites, tiles * tile_size, item);
    // The first floor still keeps out the tiles that were not chosen.
    floor = outranks(found, floor) ? found : floor;
    if (!among_tiles) {
      return floor;
    }
#pragma unroll 2
    for (std::uint32_t tile = threadIdx.x; tile < tiles; tile += blockDim.x) {
      if (!outranks(floor, tile_bests[tile])) {
        chosen[atomicAdd(&listed, 1)] = tile;
      }
    }
    __syncthreads();
    count = elites * tile_size;
  }
}

}  // namespace twinbench::genetic::detail
