// The kernel for runs of any size, whose two latest generations lie in the GPU's memory.
//
//   genes            [run][even or odd generation][individual][chunk of 16 bytes]
//   a generation     | tile 0 | tile 1 | ... |  32 individuals in a tile
//   a warp's shared  | winner 0 | winner 1 | ... | winner 32 |  `window` chunks of each genome
//
// A thread holds one tournament, and evaluates one child.
// A warp makes a tile. It copies the winners' genomes into shared memory, so that its reads are
// adjacent, breeds the children there, and writes them out together.
// In differential evolution nothing is staged, and a thread makes its trial in place.
// A block works as one only to find a run's elites. The whole grid meets after each generation.
#pragma once

#include <twinbench/genetic/detail/device_breeding.cuh>
#include <twinbench/genetic/detail/device_elites.cuh>
#include <twinbench/genetic/detail/launch.hpp>

#include <cooperative_groups.h>

namespace twinbench::genetic::detail {

/// The steps of `evolve_across_grid`, each of which is a warp's.
template <class Real>
class GridRun {
 public:
  __device__ GridRun(const Launch<Real>& job, std::uint32_t run)
      : job_(job), plan_(job.plan), run_(run) {}

  /// The run's last generation. Reaching the target may lower it at any time, and a new best raise
  /// it, but neither takes it across the generation that is being made.
  [[nodiscard]] __device__ std::uint32_t last() const {
    if (!plan_.may_stop_early()) {
      return plan_.generations;
    }
    const std::uint32_t last = minimum(__ldcg(&job_.runs[run_].last), plan_.generations);
    // Before any best it is ~0, which stands for generation 0.
    const std::uint32_t improved_at = maximum(__ldcg(&job_.runs[run_].improved_at) + 1, 1U) - 1;
    return plan_.patience > 0 ? minimum(last, improved_at + plan_.patience) : last;
  }

  /// One thread calls it in each generation from 2 on.
  __device__ void count_if_stalled(std::uint32_t number) const {
    if (plan_.patience > 0 && number - 2 == last() && __ldcg(&job_.runs[run_].last) == ~0U) {
      count_stopped_run(job_, number);
    }
  }

  [[nodiscard]] __device__ Generation<Real> generation(std::uint32_t number) const {
    Generation<Real> result = generation_of(plan_, job_.arrays, job_.stream, run_, number);
    const std::size_t own = half(number);
    result.genes = job_.genes + own * plan_.population * stride();
    result.keys = job_.keys + own * plan_.population;
    result.parent_genes = job_.genes + (own ^ 1) * plan_.population * stride();
    result.parent_keys = job_.keys + (own ^ 1) * plan_.population;
    result.controls = job_.controls + own * plan_.population;
    result.parent_controls = job_.controls + (own ^ 1) * plan_.population;
    return result;
  }

  template <bool differential, class Objective>
  __device__ __forceinline__ void make_tile(const Objective& objective, std::uint32_t number,
                                            std::uint32_t tile, Chunk<Real>* staged) const {
    Generation<Real> making = generation(number);
    const std::uint32_t place = tile * tile_size + lane();
    if constexpr (differential) {
      if (number == 0 && place < plan_.population) {
        start_genome(plan_, making, place, 0, plan_.dimensions,
                     making.genes + std::size_t{place} * stride());
      }
    } else if (number > 0) {
      if (plan_.elites > 0) {
        making.last_elite = job_.last_elites[run_];
      }
      breed_tile(plan_, making, place, job_.window, job_.stages_through_cache, staged);
    } else {
      start_tile(plan_, making, place, job_.window, staged);
    }
    const Chunk<Real>* genome =
        !differential && job_.window == chunks_of(plan_)
            ? staged + lane() * staged_row(job_.window)
            : reinterpret_cast<const Chunk<Real>*>(making.genes + std::size_t{place} * stride());
    Key<Real> key = nan_key<Real>;
    if (place < plan_.population) {
      key = making.keys[place] =
          finish_child<differential>(objective, plan_, making, place, chunks_of(plan_), genome);
    }
    __syncwarp();  // before the next tile is staged
    if (job_.tile_bests != nullptr) {
      const Rank<Real> best = warp_best<Real>({key, place});
      if (lane() == 0) {
        job_.tile_bests[run_ * plan_.tiles + tile] = best;
      }
    }
    if (plan_.patience > 0) {
      note_best(warp_best<Real>({key, place}).key, number);
    }
    if (__any_sync(whole_warp, key >= plan_.target) && lane() == 0 &&
        atomicMin(&job_.runs[run_].last, number) == ~0U) {
      count_run_at_target(job_, number);
    }
  }

  /// Summarises a group. It runs while the next generation is made, so the genes are still there.
  __device__ __forceinline__ void sum_group(std::uint32_t number, std::uint32_t group) const {
    const Generation<Real> made = generation(number);
    const Summary<Real> summary =
        summarise_group<Part::both, Real>(made.keys, plan_.population, group);
    const std::size_t slot = std::size_t{run_} * plan_.groups + group;
    const bool improved = number == 0 || summary.best.key > job_.group_bests[slot].key;
    __syncwarp();
    if (lane() == 0) {
      job_.summaries[half(number) * plan_.groups + group] = summary;
      if (improved) {
        job_.group_bests[slot] = {summary.best.key, number};
      }
    }
    if (improved) {
      copy_genome(made.genes + std::size_t{summary.best.place} * stride(),
                  job_.group_best_genes + slot * plan_.dimensions, plan_.dimensions);
    }
  }

  /// Adds the groups' summaries to the history, one generation after `sum_group`.
  __device__ __forceinline__ void record(std::uint32_t number) const {
    constexpr std::uint32_t at_once = 4;  // summaries, whose loads are in flight together
    const Summary<Real>* summaries = job_.summaries + half(number) * plan_.groups;
    Summary<Real> own;
#pragma unroll 1
    for (std::uint32_t first = lane(); first < plan_.groups; first += at_once * tile_size) {
      Summary<Real> parts[at_once];
      TWINBENCH_UNROLL
      for (std::uint32_t part = 0; part < at_once; ++part) {
        if (first + part * tile_size < plan_.groups) {
          parts[part] = summaries[first + part * tile_size];
        }
      }
      TWINBENCH_UNROLL
      for (const Summary<Real>& part : parts) {
        own.add(part);
      }
    }
    const Summary<Real> whole = warp_summary<Part::both>(own);
    if (lane() == 0) {
      write_history(plan_, job_.arrays, run_, number, whole);
    }
  }

  /// Picks the run's best from its groups' bests: the fittest, then the earliest, and then that of
  /// the first group.
  __device__ __forceinline__ void finish() const {
    const std::size_t first = std::size_t{run_} * plan_.groups;
    Rank<Real> own = Summary<Real>().best;  // its `place` is a generation
    std::uint32_t own_group = 0;
#pragma unroll 1
    for (std::uint32_t group = lane(); group < plan_.groups; group += tile_size) {
      const GroupBest<Real> candidate = job_.group_bests[first + group];
      if (outranks<Real>({candidate.key, candidate.generation}, own)) {
        own = {candidate.key, candidate.generation};
        own_group = group;
      }
    }
    const Rank<Real> best = warp_best(own);
    const std::uint32_t group = ~warp_maximum(outranks(best, own) ? 0 : ~own_group);
    if (job_.arrays.best_genome != nullptr) {
      copy_genome(job_.group_best_genes + (first + group) * plan_.dimensions,
                  job_.arrays.best_genome + std::size_t{run_} * plan_.dimensions, plan_.dimensions);
    }
    if (lane() == 0) {
      write_outcome(job_.arrays, run_, last(), best.key);
    }
    end_history(plan_, job_.arrays, run_, last());
  }

  /// The number of reals from the start of one genome to the next.
  [[nodiscard]] __device__ std::uint32_t stride() const {
    return chunks_of(plan_) * Chunk<Real>::size;
  }

 private:
  __device__ void note_best(Key<Real> key, std::uint32_t number) const {
    const unsigned long long falling =
        ~(static_cast<unsigned long long>(key) - static_cast<unsigned long long>(nan_key<Real>));
    if (lane() == 0 && falling < atomicMin(&job_.runs[run_].best, falling)) {
      __stcg(&job_.runs[run_].improved_at, number);
    }
  }

  [[nodiscard]] __device__ std::size_t half(std::uint32_t number) const {
    return 2 * run_ + number % 2;
  }

  const Launch<Real>& job_;
  const Plan<Real>& plan_;
  std::uint32_t run_;
};

/// An even split would leave some warps waiting for others. So only a generation's earlier tiles
/// are dealt out by turns, and each of the rest goes to the first warp that is free.
template <class Real>
__device__ __forceinline__ std::uint32_t next_tile(const Launch<Real>& job, std::uint32_t number,
                                                   std::uint32_t item, std::uint32_t makers) {
  const std::uint32_t items = job.plan.runs * job.plan.tiles;
  const std::uint32_t dealt = maximum(items - items / 4, makers);
  if (item + makers < dealt || items <= makers || number == 0) {
    return item + makers;
  }
  const std::uint32_t claimed = lane() == 0 ? atomicAdd(job.claimed_tiles + number % 2, 1) : 0;
  return dealt + __shfl_sync(whole_warp, claimed, 0);
}

/// A cooperative grid shares the tiles of all runs. The summaries lag behind, so that a generation
/// needs one barrier, or two with elites. Unless it is told that one block is enough, the compiler
/// saves registers by waiting for a tournament's keys two at a time.
template <class Objective, bool differential, class Real = typename Objective::Real>
__global__ void __launch_bounds__(largest_block<Real>, 1)
    evolve_across_grid(const __grid_constant__ Launch<Real> job,
                       const __grid_constant__ Objective objective) {
  extern __shared__ uint4 shared[];
  const Plan<Real>& plan = job.plan;
  const std::uint32_t warp = threadIdx.x / tile_size;
  const std::uint32_t warps = gridDim.x * (blockDim.x / tile_size);
  const std::uint32_t worker = warp * gridDim.x + blockIdx.x;  // so that a few are spread out
  auto* staged =
      reinterpret_cast<Chunk<Real>*>(shared) + warp * staged_rows * staged_row(job.window);
  // Recording a large run takes long, so the warps that do it are spared the rest.
  constexpr std::uint32_t warps_per_recorder = 64;
  const std::uint32_t makers = warps - minimum(plan.runs, warps / warps_per_recorder);
  std::uint32_t end = plan.generations;
  for (std::uint32_t number = 0; number <= end + 2; ++number) {
    if (!differential && plan.elites > 0 && number > 0 && number <= plan.generations) {
      for (std::uint32_t index = blockIdx.x; index < plan.runs; index += gridDim.x) {
        const GridRun<Real> run(job, index);
        if (number <= run.last()) {
          const Rank<Real> last_elite = find_last_elite<Real>(
              plan.population, plan.elites, run.generation(number - 1).keys,
              job.tile_bests != nullptr ? job.tile_bests + index * plan.tiles : nullptr,
              job.chosen_tiles != nullptr ? job.chosen_tiles + index * plan.elites : nullptr);
          if (threadIdx.x == 0) {
            job.last_elites[index] = last_elite;
          }
        }
      }
      cooperative_groups::this_grid().sync();
    }
    // Groups go to the warps that have the fewest tiles.
#pragma unroll 1
    for (std::uint32_t item = worker < makers ? makers - 1 - worker : ~0U;
         item < plan.runs * plan.groups && number >= 1; item += makers) {
      const GridRun<Real> run(job, item / plan.groups);
      if (number - 1 <= run.last()) {
        run.sum_group(number - 1, item % plan.groups);
      }
    }
#pragma unroll 1
    for (std::uint32_t index = warps - 1 - worker; index < plan.runs && number >= 2;
         index += warps) {
      if (const GridRun<Real> run(job, index); number - 2 <= run.last()) {
        run.record(number - 2);
        if (lane() == 0) {
          run.count_if_stalled(number);
        }
      }
    }
#pragma unroll 1
    for (std::uint32_t item = worker < makers && number <= end ? worker : ~0U;
         item < plan.runs * plan.tiles; item = next_tile(job, number, item, makers)) {
      const std::uint32_t index = plan.runs > 1 ? item / plan.tiles : 0;
      if (const GridRun<Real> run(job, index); number <= run.last()) {
        run.template make_tile<differential>(objective, number, item - index * plan.tiles, staged);
      }
    }
    if (worker == 0 && lane() == 0) {
      job.claimed_tiles[(number + 1) % 2] = 0;
    }
    // A block may see `end` a barrier later than another does, but all see it in time.
    if (plan.may_stop_early()) {
      end = minimum(end, __ldcg(&job.progress->end));
    }
    cooperative_groups::this_grid().sync();
  }

#pragma unroll 1
  for (std::uint32_t item = worker; item < plan.runs * plan.tiles; item += warps) {
    const std::uint32_t index = item / plan.tiles;
    const GridRun<Real> run(job, index);
    write_populations(plan, job.arrays, run.generation(run.last()), index, item % plan.tiles,
                      run.stride());
    if (item % plan.tiles == 0) {
      run.finish();
    }
  }
}

}  // namespace twinbench::genetic::detail
