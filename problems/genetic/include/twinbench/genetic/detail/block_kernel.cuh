// The kernel for runs that each fit in a block's shared memory.
#pragma once

#include <twinbench/genetic/detail/device_breeding.cuh>
#include <twinbench/genetic/detail/device_elites.cuh>
#include <twinbench/genetic/detail/launch.cuh>

namespace twinbench::genetic::detail {

/// What is drawn for a child ahead of time. The population is small enough for 16 bits.
template <class Real>
struct Lot {
  Heat<std::uint16_t> heat;
  std::uint32_t kind;  ///< these are the first three words of `choice_layer`
  std::uint32_t cut;
  std::uint32_t gene;
  std::uint32_t winner;
  Real normal;
};
static_assert(sizeof(Lot<double>) / 16 % 2 == 1, "so that lanes use different banks");

/// Two generations' genomes and keys, and the lots.
template <class Real>
std::size_t run_bytes(const Plan<Real>& plan) {
  const std::size_t genome = staged_row(chunks_of(plan)) * sizeof(Chunk<Real>);
  return plan.population * (2 * (genome + sizeof(Key<Real>)) + sizeof(Lot<Real>));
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

/// A generation is a chain of dependent steps, so whatever need not be in that chain goes to spare
/// threads, if the block has any: they draw random words ahead, and the last warp records each
/// generation while the next is bred.
template <class Objective, class Real = typename Objective::Real>
__global__ void __launch_bounds__(is_single<Real> ? 1024 : 768)
    evolve_within_block(const __grid_constant__ Launch<Real> job,
                        const __grid_constant__ Objective objective) {
  extern __shared__ uint4 shared[];
  const Plan<Real>& plan = job.plan;
  const std::uint32_t run = blockIdx.x;
  const std::uint32_t row = staged_row(chunks_of(plan));
  const std::uint32_t half = plan.population * row;
  auto* genomes = reinterpret_cast<Chunk<Real>*>(shared);
  auto* lots = reinterpret_cast<Lot<Real>*>(genomes + 2 * half);
  auto* keys = reinterpret_cast<Key<Real>*>(lots + plan.population);
  const std::uint32_t busy = minimum(plan.tiles * tile_size, blockDim.x);
  const std::uint32_t spare = threadIdx.x - busy + (threadIdx.x < busy ? blockDim.x : 0);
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
        const Lot<Real>& lot = lots[place];
        const Recipe recipe = recipe_of(plan, generation, place, lot.winner,
                                        lots[place + 1 < plan.population ? place + 1 : 0].winner,
                                        {lot.kind, lot.cut, lot.gene, 0});
        cross<false>(plan, generation, place, recipe.cut, 0, chunks_of(plan),
                     parents + recipe.first * row, parents + recipe.second * row, child);
        if (recipe.mutated) {
          genes[recipe.mutated_gene] =
              mutated(plan, recipe, lot.normal, genes[recipe.mutated_gene]);
        }
      } else {
        start_genome(plan, generation, place, 0, plan.dimensions, genes);
      }
      const Key<Real> key = evaluate(objective, plan, child);
      generation.keys[place] = key;
      at_target |= key >= plan.target;
    }
    Generation<Real> next = generation;
    next.number = number + 1;
    next.parent_keys = generation.keys;
#pragma unroll 1
    for (std::uint32_t place = spare; place < plan.population; place += blockDim.x) {
      lots[place].heat = draw_heat<std::uint16_t>(plan, next, place, 0);
    }
    goes_on = __syncthreads_or(at_target) == 0 && number < plan.generations;

    Summary<Real> whole;
    if (records) {
      whole = summarise_run(plan, generation.keys);
    }
    if (goes_on) {
      ++generation.number;
#pragma unroll 1
      for (std::uint32_t place = threadIdx.x; place < plan.population; place += blockDim.x) {
        lots[place].winner = hold_tournament(plan, next, place, Heat<std::uint16_t>::size,
                                             hold_heat(plan, next, lots[place].heat, 0, {}));
      }
#pragma unroll 1
      for (std::uint32_t place = spare; place < plan.population; place += blockDim.x) {
        const PhiloxBlock<std::uint32_t> words = words_of(next, place, choice_layer);
        Lot<Real>& lot = lots[place];
        lot.kind = words.x;
        lot.cut = words.y;
        lot.gene = words.z;
        if (words.x >= plan.copy_below && words.x < plan.mutate_below) {
          lot.normal = normal_of<Real>(words.w);
        }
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
