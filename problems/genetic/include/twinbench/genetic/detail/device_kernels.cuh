// The GPU's two kernels. Each stays resident for a whole call, and fuses a generation's selection,
// crossover, mutation, evaluation and stop test between two barriers.
#pragma once

#include <twinbench/genetic/detail/device_breeding.cuh>
#include <twinbench/genetic/detail/device_elites.cuh>

#include <cooperative_groups.h>

#include <span>

namespace twinbench::genetic::detail {

/// It leaves a thread 64 registers in float and 128 in double.
template <class Real>
inline constexpr int largest_block = is_single<Real> ? 1024 : 512;

/// The best that a group of tiles has held.
template <class Real>
struct Champion {
  Key<Real> key;
  std::uint32_t generation;
};

/// A call begins with every bit of these set, and the runs' last generations follow them.
struct Progress {
  std::uint32_t at_target;  ///< counts down
  std::uint32_t end;        ///< the generation in which the last run reached the target
};

template <class Real>
struct Launch {
  Plan<Real> plan;
  Arrays<Real> arrays;
  RandomStream stream;
  Progress* progress;
  // The rest serves only the grid. An axis of 2 is for even and odd generations.
  Strides strides;
  std::uint32_t* last;             ///< [runs]
  Real* genes;                     ///< [runs][2][population][stored stride]
  Key<Real>* keys;                 ///< [runs][2][population]
  Summary<Real>* tile_summaries;   ///< [runs][2][tiles]
  Summary<Real>* group_summaries;  ///< [runs][2][groups]
  Champion<Real>* champions;       ///< [runs][groups]
  Real* champion_genes;            ///< [runs][groups][dimensions]
  Rank<Real>* last_elites;         ///< [runs]
  std::uint32_t* chosen_tiles;     ///< [runs][elites], or null
};

/// The shared memory that holds a whole run.
template <class Real>
std::size_t run_bytes(const Plan<Real>& plan) {
  return 2 * (plan.tiles * sizeof(Summary<Real>) +
              std::size_t{plan.population} * ((plan.dimensions | 1) + 1) * sizeof(Real));
}

/// A block keeps one run, of one group of tiles, in its shared memory. Its last warp, which has
/// the fewest tiles, records each generation while the next is bred.
template <class Objective, class Real = typename Objective::Real>
__global__ void __launch_bounds__(largest_block<Real>)
    evolve_within_block(const __grid_constant__ Launch<Real> job,
                        const __grid_constant__ Objective objective) {
  extern __shared__ uint4 shared[];
  const Plan<Real>& plan = job.plan;
  const std::uint32_t run = blockIdx.x;
  const std::uint32_t stride = plan.dimensions | 1;  // so that lanes use different banks
  auto* summaries = reinterpret_cast<Summary<Real>*>(shared);
  auto* keys = reinterpret_cast<Key<Real>*>(summaries + 2 * plan.tiles);
  auto* genes = reinterpret_cast<Real*>(keys + 2 * plan.population);
  const bool records = threadIdx.x + tile_size >= blockDim.x;
  Generation<Real> generation = generation_of(plan, job.arrays, job.stream, run, 0);
  Key<Real> best = 0;
  for (;; ++generation.number) {
    const std::uint32_t half = generation.number % 2;
    generation.genes = genes + half * plan.population * stride;
    generation.keys = keys + half * plan.population;
    generation.summaries = summaries + half * plan.tiles;
    generation.parent_genes = genes + (1 - half) * plan.population * stride;
    generation.parent_keys = keys + (1 - half) * plan.population;
    bool at_target = false;
#pragma unroll 1
    for (std::uint32_t place = threadIdx.x; place < plan.tiles * tile_size; place += blockDim.x) {
      Real* child = generation.genes + place * stride;
      if (generation.number > 0) {
        const Recipe recipe = choose_recipe(plan, generation, place);
        if (place < plan.population) {
          breed_genome(plan, generation, place, recipe,
                       generation.parent_genes + recipe.first * stride,
                       generation.parent_genes + recipe.second * stride, child);
        }
      } else if (place < plan.population) {
        start_genome(plan, generation, place, child);
      }
      Key<Real> key = nan_key<Real>;
      if (place < plan.population) {
        key = key_of<Real>(objective(std::span<const Real>(child, plan.dimensions)));
      }
      at_target |= close_tile(plan, generation, place, key);
    }
    const bool stops = __syncthreads_or(at_target) != 0;
    const bool goes_on = !stops && generation.number < plan.generations;
    if (goes_on && plan.elites > 0) {
      generation.last_elite = find_last_elite<Real>(plan.population, plan.elites, generation.keys,
                                                    generation.summaries, nullptr);
    }
    if (records) {
      const Summary<Real> whole = combine(generation.summaries, plan.tiles);
      if (lane() == 0) {
        write_history(plan, job.arrays, run, generation.number, whole);
      }
      if (generation.number == 0 || whole.best.key > best) {
        best = whole.best.key;
        if (job.arrays.best_genome != nullptr) {
          copy_genome(generation.genes + whole.best.place * stride,
                      job.arrays.best_genome + std::size_t{run} * plan.dimensions, plan.dimensions);
        }
      }
    }
    if (!goes_on) {
      break;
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
    write_populations(plan, job.arrays, generation, run, tile, stride);
  }
}

/// The steps of `evolve_across_grid`, each of which is a warp's.
template <class Real>
class GridRun {
 public:
  __device__ GridRun(const Launch<Real>& job, std::uint32_t run)
      : job_(job), plan_(job.plan), run_(run) {}

  /// It may fall to the generation in the making at any time, but no lower.
  [[nodiscard]] __device__ std::uint32_t last() const {
    return plan_.target == unreachable_key<Real>
               ? plan_.generations
               : minimum(__ldcg(job_.last + run_), plan_.generations);
  }

  [[nodiscard]] __device__ Generation<Real> generation(std::uint32_t number) const {
    Generation<Real> result = generation_of(plan_, job_.arrays, job_.stream, run_, number);
    const std::size_t own = half(number);
    result.genes = job_.genes + own * plan_.population * job_.strides.stored;
    result.keys = job_.keys + own * plan_.population;
    result.summaries = job_.tile_summaries + own * plan_.tiles;
    result.parent_genes = job_.genes + (own ^ 1) * plan_.population * job_.strides.stored;
    result.parent_keys = job_.keys + (own ^ 1) * plan_.population;
    return result;
  }

  template <class Objective>
  __device__ __forceinline__ void make_tile(const Objective& objective, std::uint32_t number,
                                            std::uint32_t tile, Real* staged) const {
    Generation<Real> making = generation(number);
    const std::uint32_t place = tile * tile_size + lane();
    Real* stored = making.genes + std::size_t{place} * job_.strides.stored;
    Real* genome = stored;
    if (number > 0) {
      if (plan_.elites > 0) {
        making.last_elite = job_.last_elites[run_];
      }
      const Recipe recipe = choose_recipe(plan_, making, place);
      breed_together(plan_, making, place, recipe, job_.strides, staged);
      genome = job_.strides.staged > 0 ? staged + lane() * job_.strides.staged : stored;
      if (recipe.mutated) {
        stored[recipe.mutated_gene] = genome[recipe.mutated_gene] =
            mutated(plan_, recipe, genome[recipe.mutated_gene]);
      }
    } else if (place < plan_.population) {
      start_genome(plan_, making, place, stored);
    }
    Key<Real> key = nan_key<Real>;
    if (place < plan_.population) {
      key = key_of<Real>(objective(std::span<const Real>(genome, plan_.dimensions)));
    }
    __syncwarp();  // before the next tile is staged
    if (close_tile(plan_, making, place, key) && lane() == 0 &&
        atomicMin(job_.last + run_, number) == ~0U &&
        ~atomicSub(&job_.progress->at_target, 1) == plan_.runs - 1) {
      job_.progress->end = number;
    }
  }

  /// While the next generation is made, so the genes are still there.
  __device__ __forceinline__ void sum_group(std::uint32_t number, std::uint32_t group) const {
    const Generation<Real> made = generation(number);
    const std::uint32_t first = group * group_tiles;
    const Summary<Real> summary =
        combine(made.summaries + first, minimum(plan_.tiles - first, group_tiles));
    const std::size_t slot = std::size_t{run_} * plan_.groups + group;
    const bool crowned = number == 0 || summary.best.key > job_.champions[slot].key;
    __syncwarp();
    if (lane() == 0) {
      job_.group_summaries[half(number) * plan_.groups + group] = summary;
      if (crowned) {
        job_.champions[slot] = {summary.best.key, number};
      }
    }
    if (crowned) {
      copy_genome(made.genes + std::size_t{summary.best.place} * job_.strides.stored,
                  job_.champion_genes + slot * plan_.dimensions, plan_.dimensions);
    }
  }

  /// A generation after that.
  __device__ __forceinline__ void record(std::uint32_t number) const {
    const Summary<Real> whole =
        combine(job_.group_summaries + half(number) * plan_.groups, plan_.groups);
    if (lane() == 0) {
      write_history(plan_, job_.arrays, run_, number, whole);
    }
  }

  /// The fittest champion wins, then the earliest, and then that of the first group.
  __device__ __forceinline__ void finish() const {
    const std::size_t first = std::size_t{run_} * plan_.groups;
    Rank<Real> own = Summary<Real>().best;  // its `place` is a generation
    std::uint32_t own_group = 0;
#pragma unroll 1
    for (std::uint32_t group = lane(); group < plan_.groups; group += tile_size) {
      const Champion<Real> champion = job_.champions[first + group];
      if (outranks<Real>({champion.key, champion.generation}, own)) {
        own = {champion.key, champion.generation};
        own_group = group;
      }
    }
    const Rank<Real> best = warp_best(own);
    const std::uint32_t group = ~warp_maximum(outranks(best, own) ? 0 : ~own_group);
    if (job_.arrays.best_genome != nullptr) {
      copy_genome(job_.champion_genes + (first + group) * plan_.dimensions,
                  job_.arrays.best_genome + std::size_t{run_} * plan_.dimensions, plan_.dimensions);
    }
    if (lane() == 0) {
      write_outcome(job_.arrays, run_, last(), best.key);
    }
    end_history(plan_, job_.arrays, run_, last());
  }

 private:
  [[nodiscard]] __device__ std::size_t half(std::uint32_t number) const {
    return 2 * run_ + number % 2;
  }

  const Launch<Real>& job_;
  const Plan<Real>& plan_;
  std::uint32_t run_;
};

/// A cooperative grid shares the tiles of all runs. The summaries lag behind, so that a generation
/// needs one barrier, or two with elites.
template <class Objective, class Real = typename Objective::Real>
__global__ void __launch_bounds__(largest_block<Real>)
    evolve_across_grid(const __grid_constant__ Launch<Real> job,
                       const __grid_constant__ Objective objective) {
  extern __shared__ uint4 shared[];
  const Plan<Real>& plan = job.plan;
  const std::uint32_t warp = threadIdx.x / tile_size;
  const std::uint32_t warps = gridDim.x * (blockDim.x / tile_size);
  const std::uint32_t worker = warp * gridDim.x + blockIdx.x;  // so that a few are spread out
  Real* staged = reinterpret_cast<Real*>(shared) + warp * tile_size * job.strides.staged;
  std::uint32_t end = plan.generations;
  for (std::uint32_t number = 0; number <= end + 2; ++number) {
    if (plan.elites > 0 && number > 0 && number <= plan.generations) {
      for (std::uint32_t index = blockIdx.x; index < plan.runs; index += gridDim.x) {
        const GridRun<Real> run(job, index);
        if (number <= run.last()) {
          const Generation<Real> made = run.generation(number - 1);
          const Rank<Real> last_elite = find_last_elite<Real>(
              plan.population, plan.elites, made.keys, made.summaries,
              job.chosen_tiles != nullptr ? job.chosen_tiles + index * plan.elites : nullptr);
          if (threadIdx.x == 0) {
            job.last_elites[index] = last_elite;
          }
        }
      }
      cooperative_groups::this_grid().sync();
    }
    // These go to the warps that have the fewest tiles.
#pragma unroll 1
    for (std::uint32_t item = warps - 1 - worker; item < plan.runs * (plan.groups + 1);
         item += warps) {
      const GridRun<Real> run(job, item / (plan.groups + 1));
      const std::uint32_t group = item % (plan.groups + 1);
      if (group < plan.groups && number >= 1 && number - 1 <= run.last()) {
        run.sum_group(number - 1, group);
      } else if (group == plan.groups && number >= 2 && number - 2 <= run.last()) {
        run.record(number - 2);
      }
    }
#pragma unroll 1
    for (std::uint32_t item = worker; item < plan.runs * plan.tiles; item += warps) {
      const GridRun<Real> run(job, item / plan.tiles);
      if (number <= run.last()) {
        run.make_tile(objective, number, item % plan.tiles, staged);
      }
    }
    // A block may see `end` a barrier later than another does, but all see it in time.
    if (plan.target != unreachable_key<Real>) {
      end = minimum(end, __ldcg(&job.progress->end));
    }
    cooperative_groups::this_grid().sync();
  }

#pragma unroll 1
  for (std::uint32_t item = worker; item < plan.runs * plan.tiles; item += warps) {
    const std::uint32_t index = item / plan.tiles;
    const GridRun<Real> run(job, index);
    write_populations(plan, job.arrays, run.generation(run.last()), index, item % plan.tiles,
                      job.strides.stored);
    if (item % plan.tiles == 0) {
      run.finish();
    }
  }
}

}  // namespace twinbench::genetic::detail
