// Selection, crossover, mutation and evaluation on the GPU.
#pragma once

#include <twinbench/genetic/detail/device_summary.cuh>
#include <twinbench/genetic/detail/operators.hpp>

#include <cuda_pipeline_primitives.h>

#include <span>
#include <twinbench/genetic/detail/differential.hpp>
#include <twinbench/genetic/objective.hpp>

namespace twinbench::genetic::detail {

/// From the draw numbered `first` on.
template <class Real>
__device__ __forceinline__ Contestants draw_contestants(const Plan<Real>& plan,
                                                        const Generation<Real>& generation,
                                                        std::uint32_t place, std::uint32_t first) {
  const PhiloxBlock<std::uint32_t> blocks[]{
      words_of(generation, place, first_draw_layer + first / 4),
      words_of(generation, place, first_draw_layer + first / 4 + 1)};
  Contestants contestants;
  TWINBENCH_UNROLL
  for (std::uint32_t draw = 0; draw < Contestants::size; ++draw) {
    contestants.places[draw] = pick(word_at(blocks[draw / 4], draw), plan.population);
  }
  return contestants;
}

/// The fittest, or of equals the first.
template <class Real>
__device__ __forceinline__ Rank<Real> fittest_of(Rank<Real> (&rivals)[Contestants::size]) {
  TWINBENCH_UNROLL
  for (std::uint32_t gap = 1; gap < Contestants::size; gap *= 2) {
    TWINBENCH_UNROLL
    for (std::uint32_t draw = 0; draw < Contestants::size; draw += 2 * gap) {
      rivals[draw] = rivals[draw + gap].key > rivals[draw].key ? rivals[draw + gap] : rivals[draw];
    }
  }
  return rivals[0];
}

template <class Real>
__device__ __forceinline__ std::uint32_t hold_tournament(const Plan<Real>& plan,
                                                         const Generation<Real>& generation,
                                                         std::uint32_t place) {
  Rank<Real> leader{};
  std::uint32_t first = 0;
#pragma unroll 1
  do {
    const Contestants contestants = draw_contestants(plan, generation, place, first);
    Rank<Real> rivals[Contestants::size];
    TWINBENCH_UNROLL
    for (std::uint32_t draw = 0; draw < Contestants::size; ++draw) {
      const bool held = draw == 0 || first + draw < plan.tournament;
      rivals[draw] = {held ? generation.parent_keys[contestants.places[draw]] : nan_key<Real>,
                      contestants.places[draw]};
    }
    const Rank<Real> rival = fittest_of(rivals);
    leader = first == 0 || rival.key > leader.key ? rival : leader;
    first += Contestants::size;
  } while (first < plan.tournament);
  return leader.place;
}

/// One tournament whose draws a warp's lanes share. Making it starts their loads.
template <class Real>
class SharedTournament {
 public:
  __device__ __forceinline__ SharedTournament(const Plan<Real>& plan,
                                              const Generation<Real>& generation,
                                              std::uint32_t place)
      : plan_(plan), generation_(generation), place_(place), leader_(contestant(draw_)) {}

  __device__ __forceinline__ std::uint32_t winner() {
#pragma unroll 1
    for (std::uint32_t draw = lane() + tile_size; draw < plan_.tournament; draw += tile_size) {
      if (const Rank<Real> rival = contestant(draw); rival.key > leader_.key) {
        leader_ = rival;
        draw_ = draw;
      }
    }
    return __shfl_sync(whole_warp, leader_.place, warp_best<Real>({leader_.key, draw_}).place);
  }

 private:
  [[nodiscard]] __device__ __forceinline__ Rank<Real> contestant(std::uint32_t draw) const {
    const auto words = words_of(generation_, place_, first_draw_layer + draw / 4);
    const std::uint32_t drawn = pick(word_at(words, draw), plan_.population);
    return {generation_.parent_keys[drawn], drawn};
  }

  const Plan<Real>& plan_;
  const Generation<Real>& generation_;
  std::uint32_t place_;
  std::uint32_t draw_ = minimum(lane(), plan_.tournament - 1);
  Rank<Real> leader_;
};

/// The low bits of `mask` choose the genes of `second`.
template <class Real>
__device__ __forceinline__ Chunk<Real> mixed(Chunk<Real> first, Chunk<Real> second,
                                             std::uint32_t mask) {
  TWINBENCH_UNROLL
  for (std::uint32_t gene = 0; gene < Chunk<Real>::size; ++gene) {
    first.genes[gene] = select((mask >> gene & 1) != 0, second.genes[gene], first.genes[gene]);
  }
  return first;
}

/// Crosses `count` chunks, which are those of a genome from the segment at `skipped` on. In place,
/// `first` is `child` and `second` may be the next lane's, and the whole warp must call it.
template <bool in_place, class Real>
__device__ __forceinline__ void cross(const Plan<Real>& plan, const Generation<Real>& generation,
                                      std::uint32_t place, std::uint32_t cut, std::uint32_t skipped,
                                      std::uint32_t count, const Chunk<Real>* first,
                                      const Chunk<Real>* second, Chunk<Real>* child) {
  constexpr std::uint32_t segment_chunks = segment_size / Chunk<Real>::size;
  std::uint32_t chunk = 0;
#pragma unroll 1
  do {
    std::uint32_t mask =
        crossover_mask(plan, generation, place, cut, (skipped + chunk) / segment_chunks);
    const std::uint32_t end = minimum(chunk + segment_chunks, count);
#pragma unroll 1
    do {
      const Chunk<Real> genes = mixed(first[chunk], second[chunk], mask);
      if constexpr (in_place) {
        __syncwarp();
      }
      child[chunk] = genes;
      mask >>= Chunk<Real>::size;
    } while (++chunk < end);
  } while (chunk < count);
}

/// Calls `move(row, chunk, place)` for `chunks` chunks of each of `rows` genomes, where `place` is
/// what lane `row` gives. Neighbouring lanes take neighbouring chunks. The whole warp must call it.
template <class Move>
__device__ __forceinline__ void each_chunk(std::uint32_t rows, std::uint32_t chunks,
                                           std::uint32_t place, const Move& move) {
  const int shift = minimum(32 - __clz(static_cast<int>(chunks - 1)), 3);
#pragma unroll 1
  for (std::uint32_t skipped = 0; skipped < chunks; skipped += 8) {
    const std::uint32_t chunk = skipped + (lane() & ((1U << shift) - 1));
    const std::uint32_t served = chunk < chunks ? rows : 0;
    std::uint32_t row = lane() >> shift;
#pragma unroll 2
    for (std::uint32_t turn = 0; turn < 1U << shift; ++turn, row += tile_size >> shift) {
      const std::uint32_t given = __shfl_sync(whole_warp, place, static_cast<int>(row));
      if (row < served) {
        move(row, chunk, given);
      }
    }
  }
}

/// Stores `width` chunks of each of a tile's children, from `skipped` on. The whole warp must call
/// it.
template <class Real>
__device__ __forceinline__ void store_window(const Plan<Real>& plan,
                                             const Generation<Real>& generation,
                                             std::uint32_t begin, std::uint32_t skipped,
                                             std::uint32_t window, const Chunk<Real>* staged) {
  const std::uint32_t chunks = chunks_of(plan);
  auto* children =
      reinterpret_cast<Chunk<Real>*>(generation.genes) + (std::size_t{begin} * chunks + skipped);
  __syncwarp();
  each_chunk(minimum(tile_size, plan.population - begin), minimum(window, chunks - skipped), 0,
             [&](std::uint32_t row, std::uint32_t chunk, std::uint32_t /*place*/) {
               // As a stream, so that the cache keeps the keys and the parents that often win.
               __stcs(reinterpret_cast<uint4*>(children + std::size_t{row} * chunks + chunk),
                      reinterpret_cast<const uint4*>(staged)[row * staged_row(window) + chunk]);
             });
  __syncwarp();
}

/// As `breed_tile`, for generation 0.
template <class Real>
__device__ __forceinline__ void start_tile(const Plan<Real>& plan,
                                           const Generation<Real>& generation, std::uint32_t place,
                                           std::uint32_t window, Chunk<Real>* staged) {
  constexpr std::uint32_t size = Chunk<Real>::size;
#pragma unroll 1
  for (std::uint32_t skipped = 0; skipped < chunks_of(plan); skipped += window) {
    if (place < plan.population) {
      start_genome(plan, generation, place, skipped * size,
                   minimum((skipped + window) * size, plan.dimensions),
                   reinterpret_cast<Real*>(staged + lane() * staged_row(window)));
    }
    store_window(plan, generation, place - lane(), skipped, window, staged);
  }
}

/// Starts a copy to shared memory. A staged row straddles lines there, so a copy that bypasses the
/// L1 cache asks the L2 cache for each line of a genome in several parts.
template <class Real>
__device__ __forceinline__ void start_staging(const Chunk<Real>* source, Chunk<Real>* target,
                                              [[maybe_unused]] bool through_cache) {
#if __CUDA_ARCH__ >= 800
  if (through_cache) {
    const auto address = static_cast<std::uint32_t>(__cvta_generic_to_shared(target));
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(address), "l"(source)
                 : "memory");
    return;
  }
#endif
  __pipeline_memcpy_async(target, source, sizeof *target);
}

/// Breeds a tile into main memory, a window at a time, and leaves the last window in `staged`. Each
/// winner is read once, though it has two children. The whole warp must call it.
template <class Real>
__device__ __forceinline__ void breed_tile(const Plan<Real>& plan,
                                           const Generation<Real>& generation, std::uint32_t place,
                                           std::uint32_t window, bool through_cache,
                                           Chunk<Real>* staged) {
  const std::uint32_t begin = place - lane();
  const std::uint32_t count = minimum(tile_size, plan.population - begin);
  SharedTournament<Real> following(plan, generation,
                                   begin + count < plan.population ? begin + count : 0);
  const std::uint32_t winner = hold_tournament(plan, generation, place);
  const std::uint32_t beyond = following.winner();
  const std::uint32_t beside = __shfl_down_sync(whole_warp, winner, 1);

  const std::uint32_t chunks = chunks_of(plan);
  const std::uint32_t row_size = staged_row(window);
  const auto* parents = reinterpret_cast<const Chunk<Real>*>(generation.parent_genes);
  Chunk<Real>* own = staged + lane() * row_size;
  Recipe recipe{};
  std::uint32_t skipped = 0;
#pragma unroll 1
  do {
    const std::uint32_t width = minimum(window, chunks - skipped);
    const auto fetch = [&](std::uint32_t row, std::uint32_t chunk, std::size_t parent) {
      start_staging(parents + (skipped + chunk) + parent * chunks,
                    staged + (row * row_size + chunk), through_cache);
    };
    each_chunk(count, width, winner, fetch);
#pragma unroll 1
    for (std::uint32_t chunk = lane(); chunk < width; chunk += tile_size) {
      fetch(count, chunk, beyond);
    }
    __pipeline_commit();
    if (skipped == 0 && lane() < count) {
      recipe = recipe_of(plan, generation, place, winner, lane() + 1 < count ? beside : beyond,
                         choices_of(plan, words_of(generation, place, choice_layer)));
    }
    const Real normal = recipe.mutated ? normal_of<Real>(recipe.normal_word) : 0;
    __pipeline_wait_prior(0);
    __syncwarp();

    cross<true>(plan, generation, place, recipe.cut, skipped, width, own,
                recipe.first == recipe.second ? own : own + row_size, own);
    if (lane() < count && recipe.first != winner) {  // an elite
#pragma unroll 1
      for (std::uint32_t chunk = 0; chunk < width; ++chunk) {
        own[chunk] = parents[std::size_t{place} * chunks + skipped + chunk];
      }
    }
    if (const std::uint32_t gene = recipe.mutated_gene - skipped * Chunk<Real>::size;
        recipe.mutated && gene < width * Chunk<Real>::size) {
      Real& value = reinterpret_cast<Real*>(own)[gene];
      value = mutated(plan, recipe.mutated_gene, normal, value);
    }
    store_window(plan, generation, begin, skipped, window, staged);
    skipped += window;
  } while (skipped < chunks);
}

template <class Objective, class Real>
__device__ __forceinline__ Key<Real> evaluate(const Objective& objective, const Plan<Real>& plan,
                                              const Chunk<Real>* genome) {
  const auto* genes = static_cast<const Real*>(__builtin_assume_aligned(genome, sizeof *genome));
  return key_of<Real>(fitness_at(objective, std::span<const Real>(genes, plan.dimensions)));
}

/// Gives the key of the individual that is to stand in a place. In differential evolution that
/// takes its trial, among genomes that are `row` chunks apart.
template <bool differential, class Objective, class Real>
__device__ __forceinline__ Key<Real> finish_child(const Objective& objective,
                                                  const Plan<Real>& plan,
                                                  const Generation<Real>& generation,
                                                  std::uint32_t place, std::uint32_t row,
                                                  const Chunk<Real>* genome) {
  if constexpr (differential) {
    const auto evaluate_own = [&](const Real* /*genes*/) {
      return evaluate(objective, plan, genome);
    };
    return challenge(plan, generation, place, std::size_t{row} * Chunk<Real>::size, evaluate_own);
  } else {
    return evaluate(objective, plan, genome);
  }
}

}  // namespace twinbench::genetic::detail
