// Selection, crossover and mutation of a tile, by a warp. Every lane must call each function.
#pragma once

#include <twinbench/genetic/detail/device_summary.cuh>
#include <twinbench/genetic/detail/operators.hpp>

namespace twinbench::genetic::detail {

/// Each lane holds its own tournament. The tile's last child also needs the winner that follows the
/// tile, and the lanes share that tournament's draws.
template <class Real>
__device__ __forceinline__ Recipe choose_recipe(const Plan<Real>& plan,
                                                const Generation<Real>& generation,
                                                std::uint32_t place) {
  constexpr std::uint32_t at_once = 8;  // draws, whose loads are in flight together
  const std::uint32_t end = minimum(place - lane() + tile_size, plan.population);
  const std::uint32_t following = end < plan.population ? end : 0;
  const PhiloxBlock<std::uint32_t> choices = words_of(generation, place, choice_layer);
  Rank<Real> leader{};
  Rank<Real> shared_leader = Summary<Real>().best;  // its `place` is the number of its draw
  std::uint32_t shared_winner = 0;
  std::uint32_t first = 0;
#pragma unroll 1
  do {
    const PhiloxBlock<std::uint32_t> blocks[]{
        words_of(generation, place, first_draw_layer + first / 4),
        words_of(generation, place, first_draw_layer + first / 4 + 1)};
    const std::uint32_t shared_draw = minimum(first + lane() % at_once, plan.tournament - 1);
    const std::uint32_t shared_drawn =
        pick(word_at(words_of(generation, following, first_draw_layer + shared_draw / 4),
                     shared_draw),
             plan.population);
    const Rank<Real> shared_rival{generation.parent_keys[shared_drawn], shared_draw};
    Rank<Real> rivals[at_once];
    TWINBENCH_UNROLL
    for (std::uint32_t draw = 0; draw < at_once; ++draw) {
      const std::uint32_t drawn = pick(word_at(blocks[draw / 4], draw), plan.population);
      rivals[draw] = {first + draw < plan.tournament ? generation.parent_keys[drawn] : nan_key<Real>,
                      drawn};
    }
    leader = first == 0 ? rivals[0] : leader;
    TWINBENCH_UNROLL
    for (const Rank<Real>& rival : rivals) {
      leader = rival.key > leader.key ? rival : leader;
    }
    if (outranks(shared_rival, shared_leader)) {
      shared_leader = shared_rival;
      shared_winner = shared_drawn;
    }
    first += at_once;
  } while (first < plan.tournament);

  const std::uint32_t beyond =
      __shfl_sync(whole_warp, shared_winner, warp_best(shared_leader).place % at_once);
  const std::uint32_t beside = __shfl_down_sync(whole_warp, leader.place, 1);
  return place < end
             ? recipe_of(plan, generation, place, leader.place, place + 1 < end ? beside : beyond,
                         choices)
             : Recipe{};
}

/// The most that a thread moves in one instruction.
template <class Real>
struct alignas(16) Chunk {
  static constexpr std::uint32_t size = 16 / sizeof(Real);
  Real genes[size];
};

/// How a tile's genomes lie in the GPU's main memory, and in a warp's shared memory.
struct Strides {
  std::uint32_t stored;  ///< whole chunks
  std::uint32_t staged;  ///< odd, so that lanes use different banks; 0 if there is no room
};

/// Writes a tile's children to main memory and to `staged`. Neighbouring lanes move neighbouring
/// chunks of a genome, and read of each parent only the chunks that the child takes genes from.
template <class Real>
__device__ __forceinline__ void breed_together(const Plan<Real>& plan,
                                               const Generation<Real>& generation,
                                               std::uint32_t place, const Recipe& recipe,
                                               Strides strides, Real* staged) {
  constexpr std::uint32_t size = Chunk<Real>::size;
  constexpr std::uint32_t all_genes = (1U << size) - 1;
  constexpr std::uint32_t at_once = 4;  // chunks, whose loads are in flight together
  const std::uint32_t begin = place - lane();
  const std::uint32_t count = minimum(tile_size, plan.population - begin);
  const std::uint32_t chunks = strides.stored / size;
  const auto* parents = reinterpret_cast<const Chunk<Real>*>(generation.parent_genes);
  auto* children = reinterpret_cast<Chunk<Real>*>(generation.genes) + std::size_t{begin} * chunks;
#pragma unroll 1
  for (std::uint32_t segment = 0; segment * segment_size < plan.dimensions; ++segment) {
    const std::uint32_t own_mask =
        recipe.first == recipe.second
            ? 0
            : crossover_mask(plan, generation, place, recipe.cut, segment);
    // A power of two of lanes serves each child.
    const std::uint32_t skipped = segment * (segment_size / size);
    const std::uint32_t width = minimum(chunks - skipped, segment_size / size);
    const int shift = 32 - __clz(static_cast<int>(width - 1));
    const std::uint32_t part = lane() & ((1U << shift) - 1);
    const std::uint32_t chunk = skipped + part;
    const std::uint32_t step = tile_size >> shift;
    const std::uint32_t served = part < width ? count : 0;
#pragma unroll 1
    for (std::uint32_t done = 0; done < count; done += at_once * step) {
      Chunk<Real> heads[at_once];
      Chunk<Real> tails[at_once];
      std::uint32_t masks[at_once];
      TWINBENCH_UNROLL
      for (std::uint32_t turn = 0; turn < at_once; ++turn) {
        const std::uint32_t child = done + turn * step + (lane() >> shift);
        const std::size_t first = __shfl_sync(whole_warp, recipe.first, child);
        const std::size_t second = __shfl_sync(whole_warp, recipe.second, child);
        masks[turn] = __shfl_sync(whole_warp, own_mask, child) >> (part * size) & all_genes;
        heads[turn] = tails[turn] = {};
        if (child < served && masks[turn] != all_genes) {
          heads[turn] = parents[first * chunks + chunk];
        }
        if (child < served && masks[turn] != 0) {
          tails[turn] = parents[second * chunks + chunk];
        }
      }
      TWINBENCH_UNROLL
      for (std::uint32_t turn = 0; turn < at_once; ++turn) {
        const std::uint32_t child = done + turn * step + (lane() >> shift);
        Chunk<Real> mixed;
        TWINBENCH_UNROLL
        for (std::uint32_t gene = 0; gene < size; ++gene) {
          mixed.genes[gene] =
              (masks[turn] >> gene & 1) != 0 ? tails[turn].genes[gene] : heads[turn].genes[gene];
          if (child < served && strides.staged > 0) {
            staged[child * strides.staged + chunk * size + gene] = mixed.genes[gene];
          }
        }
        if (child < served) {
          children[std::size_t{child} * chunks + chunk] = mixed;
        }
      }
    }
  }
  __syncwarp();
}

}  // namespace twinbench::genetic::detail
