// The kernel for runs that each fit in a block's shared memory.
#pragma once

#include <twinbench/genetic/detail/device_breeding.cuh>
#include <twinbench/genetic/detail/device_elites.cuh>
#include <twinbench/genetic/detail/launch.cuh>

namespace twinbench::genetic::detail {

/// Two generations' genomes and keys, and the winners.
template <class Real>
std::size_t run_bytes(const Plan<Real>& plan) {
  const std::size_t genome = staged_row(chunks_of(plan)) * sizeof(Chunk<Real>);
  return plan.population * (2 * (genome + sizeof(Key<Real>)) + sizeof(std::uint32_t));
}

/// Every lane of a warp must call it.
template <class Real>
__device__ __forceinline__ Summary<Real> summarise_run(const Plan<Real>& plan,
                                                       const Key<Real>* keys) {
  Summary<Real> own;
#pragma unroll 1
  for (std::uint32_t group = 0; group < plan.groups; ++group) {
    const Summary<Real> summary = summarise_group<Real>(keys, plan.population, group);
    if (plan.groups == 1) {
      return summary;
    }
    if (group % tile_size == lane()) {
      own.add(summary);
    }
  }
  return warp_summary(own);
}

/// The block's last warp, which has the fewest individuals, records each generation while the next
/// is bred.
template <class Objective, class Real = typename Objective::Real>
__global__ void __launch_bounds__(largest_block<Real>)
    evolve_within_block(const __grid_constant__ Launch<Real> job,
                        const __grid_constant__ Objective objective) {
  extern __shared__ uint4 shared[];
  const Plan<Real>& plan = job.plan;
  const std::uint32_t run = blockIdx.x;
  const std::uint32_t row = staged_row(chunks_of(plan));
  const std::uint32_t half = plan.population * row;
  auto* genomes = reinterpret_cast<Chunk<Real>*>(shared);
  auto* keys = reinterpret_cast<Key<Real>*>(genomes + 2 * half);
  auto* winners = reinterpret_cast<std::uint32_t*>(keys + 2 * plan.population);
  const bool records = threadIdx.x + tile_size >= blockDim.x;
  Generation<Real> generation = generation_of(plan, job.arrays, job.stream, run, 0);
  Key<Real> best = 0;
  for (bool goes_on = true; goes_on;) {
    const std::uint32_t number = generation.number;
    Chunk<Real>* children = genomes + number % 2 * half;
    const Chunk<Real>* parents = genomes + (1 - number % 2) * half;
    generation.genes = children->genes;
    generation.parent_genes = parents->genes;
    generation.keys = keys + number % 2 * plan.population;
    generation.parent_keys = keys + (1 - number % 2) * plan.population;
    bool at_target = false;
#pragma unroll 1
    for (std::uint32_t place = threadIdx.x; place < plan.population; place += blockDim.x) {
      Chunk<Real>* child = children + place * row;
      auto* genes = reinterpret_cast<Real*>(child);
      if (number > 0) {
        const Recipe recipe = recipe_of(plan, generation, place, winners[place],
                                        winners[place + 1 < plan.population ? place + 1 : 0],
                                        words_of(generation, place, choice_layer));
        cross<false>(plan, generation, place, recipe.cut, 0, chunks_of(plan),
                     parents + recipe.first * row, parents + recipe.second * row, child);
        if (recipe.mutated) {
          genes[recipe.mutated_gene] =
              mutated(plan, recipe, normal_of<Real>(recipe), genes[recipe.mutated_gene]);
        }
      } else {
        start_genome(plan, generation, place, 0, plan.dimensions, genes);
      }
      const Key<Real> key = evaluate(objective, plan, child);
      generation.keys[place] = key;
      at_target |= key >= plan.target;
    }
    goes_on = __syncthreads_or(at_target) == 0 && number < plan.generations;

    Summary<Real> whole;
    if (records) {
      whole = summarise_run(plan, generation.keys);
    }
    if (goes_on) {
      ++generation.number;
      generation.parent_keys = generation.keys;
#pragma unroll 1
      for (std::uint32_t place = threadIdx.x; place < plan.population; place += blockDim.x) {
        winners[place] = hold_tournament(plan, generation, place);
      }
      if (plan.elites > 0) {
        generation.last_elite =
            find_last_elite<Real>(plan.population, plan.elites, generation.keys, nullptr, nullptr);
      }
      __syncthreads();
    }
    if (records && lane() == 0) {
      write_history(plan, job.arrays, run, number, whole);
    }
    if (records && (number == 0 || whole.best.key > best)) {
      best = whole.best.key;
      if (job.arrays.best_genome != nullptr) {
        copy_genome(children[whole.best.place * row].genes,
                    job.arrays.best_genome + std::size_t{run} * plan.dimensions, plan.dimensions);
      }
    }
  }

  if (records) {
    end_history(plan, job.arrays, run, generation.number);
    if (lane() == 0) {
      write_outcome(job.arrays, run, generation.number, best);
      if (best >= plan.target) {
        atomicSub(&job.progress->at_target, 1);
      }
    }
  }
#pragma unroll 1
  for (std::uint32_t tile = threadIdx.x / tile_size; tile < plan.tiles;
       tile += blockDim.x / tile_size) {
    write_populations(plan, job.arrays, generation, run, tile, row * Chunk<Real>::size);
  }
}

}  // namespace twinbench::genetic::detail
