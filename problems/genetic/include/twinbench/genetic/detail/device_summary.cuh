// Summaries and outputs on the GPU. Every lane of a warp must call each function.
#pragma once

#include <twinbench/common/detail/warp.cuh>
#include <twinbench/genetic/detail/launch.hpp>

namespace twinbench::genetic::detail {

using namespace twinbench::detail::warps;

static_assert(tile_size == warp_size);

template <class Real>
__device__ __forceinline__ Rank<Real> warp_best(Rank<Real> own) {
  Key<Real> key = 0;
  if constexpr (is_single<Real>) {
    key = warp_maximum(own.key);
  } else {
    const std::int32_t high = warp_maximum(static_cast<std::int32_t>(own.key >> 32));
    const auto low = static_cast<std::uint32_t>(own.key >> 32 == high ? own.key : 0);
    key = std::int64_t{high} << 32 | warp_maximum(low);
  }
  return {key, ~warp_maximum(own.key == key ? ~own.place : 0)};
}

/// What is wanted of a summary.
enum class Part : std::uint8_t { sum, best, both };

/// Each lane brings one of the running sums of the shape that ranking.hpp gives.
template <Part part, class Real>
__device__ __forceinline__ Summary<Real> warp_summary(Summary<Real> own) {
  if constexpr (part != Part::best) {
    TWINBENCH_UNROLL
    for (unsigned half = tile_size / 2; half > 0; half /= 2) {
      own.sum += __shfl_xor_sync(whole_warp, own.sum, half);
      own.count += __shfl_xor_sync(whole_warp, own.count, half);
    }
  }
  if constexpr (part != Part::sum) {
    own.best = warp_best(own.best);
  }
  return own;
}

template <Part part, class Real>
__device__ __forceinline__ Summary<Real> summarise_group(const Key<Real>* keys,
                                                         std::uint32_t population,
                                                         std::uint32_t group) {
  constexpr std::uint32_t tiles = group_size / tile_size;
  const std::uint32_t first = group * group_size + lane();
  Key<Real> column[tiles];
  TWINBENCH_UNROLL
  for (std::uint32_t tile = 0; tile < tiles; ++tile) {
    const std::uint32_t place = first + tile * tile_size;
    column[tile] = place < population ? keys[place] : nan_key<Real>;
  }
  Summary<Real> own{.best = {column[0], first}};
  TWINBENCH_UNROLL
  for (std::uint32_t tile = 0; tile < tiles; ++tile) {
    const Summary<Real> one = summary_of<Real>(column[tile], first + tile * tile_size);
    own = {own.sum + one.sum, one.best.key > own.best.key ? one.best : own.best,
           own.count + one.count};
  }
  return warp_summary<part>(own);
}

template <class Real>
__device__ __forceinline__ void copy_genome(const Real* source, Real* target,
                                            std::uint32_t dimensions) {
#pragma unroll 1
  for (std::uint32_t gene = lane(); gene < dimensions; gene += tile_size) {
    target[gene] = source[gene];
  }
}

/// One thread calls it, once, for each run that stops early.
template <class Real>
__device__ __forceinline__ void count_stopped_run(const Launch<Real>& job, std::uint32_t number) {
  if (~atomicSub(&job.progress->stopped, 1) == job.plan.runs - 1) {
    job.progress->end = number;
  }
}

/// The same, for one that reaches the target.
template <class Real>
__device__ __forceinline__ void count_run_at_target(const Launch<Real>& job, std::uint32_t number) {
  atomicSub(&job.progress->at_target, 1);
  count_stopped_run(job, number);
}

/// Writes what a run's history holds after its `last` generation.
template <class Real>
__device__ __forceinline__ void end_history(const Plan<Real>& plan, const Arrays<Real>& arrays,
                                            std::uint32_t run, std::uint32_t last) {
#pragma unroll 1
  for (std::uint32_t number = last + 1 + lane(); number <= plan.generations; number += tile_size) {
    write_history(plan, arrays, run, number, {});
  }
}

/// Writes a tile of a run's `last` generation, and of the one before. Genomes are `stride` apart.
template <class Real>
__device__ __forceinline__ void write_populations(const Plan<Real>& plan,
                                                  const Arrays<Real>& arrays,
                                                  const Generation<Real>& last, std::uint32_t run,
                                                  std::uint32_t tile, std::size_t stride) {
  const Real nan = fitness_of<Real>(nan_key<Real>);
  const std::uint32_t begin = tile * tile_size;
  const std::uint32_t end = minimum(begin + tile_size, plan.population);
  const std::uint32_t own = begin + lane();
#pragma unroll 1
  for (std::uint32_t age = 0; age < 2; ++age) {
    const bool existed = last.number + age > 0;
    const Real* genes = age == 0 ? last.parent_genes : last.genes;
    const Key<Real>* keys = age == 0 ? last.parent_keys : last.keys;
    const std::size_t first = (2 * std::size_t{run} + age) * plan.population;
    if (arrays.fitnesses != nullptr && own < end) {
      arrays.fitnesses[first + own] = existed ? fitness_of<Real>(keys[own]) : nan;
    }
    if (last.parents != nullptr && last.number == 0 && own < end) {
      last.parents[2 * std::size_t{own} + age] = -1;
    }
#pragma unroll 1
    for (std::uint32_t place = begin; arrays.populations != nullptr && place < end; ++place) {
#pragma unroll 1
      for (std::uint32_t gene = lane(); gene < plan.dimensions; gene += tile_size) {
        arrays.populations[(first + place) * plan.dimensions + gene] =
            existed ? genes[place * stride + gene] : nan;
      }
    }
  }
}

}  // namespace twinbench::genetic::detail
