// The kernel for runs that each fit in a block's shared memory. A generation is one chain of
// dependent steps between two barriers, so whatever need not be in that chain is moved out of it.
//
//   shared memory  | children's genomes | parents' genomes | children's keys | parents' keys |
//   a genome       | chunk | chunk | ... |  16 bytes each, padded to an odd number
//
// A key is a fitness as an integer that sorts alike. The halves swap roles after each generation.
// A thread holds one tournament, and breeds and evaluates one child.
// A warp breeds 31 children, since a child's second parent is the winner in the next lane.
// A block is one run. Its last two warps also record the best and the mean.
// In differential evolution, the two generations' controls follow the keys.
// Blocks that have no run draw the random words of the next generations for the others.
#pragma once

#include <twinbench/genetic/detail/child_draws.cuh>
#include <twinbench/genetic/detail/device_breeding.cuh>
#include <twinbench/genetic/detail/device_elites.cuh>
#include <twinbench/genetic/detail/fixed_function.cuh>

#include <cooperative_groups.h>

#include <utility>

namespace twinbench::genetic::detail {

/// Every lane of a warp must call it.
template <Part part, class Real>
__device__ __forceinline__ Summary<Real> summarise_run(const Plan<Real>& plan,
                                                       const Key<Real>* keys) {
  Summary<Real> own;
#pragma unroll 1
  for (std::uint32_t group = 0; group < plan.groups; ++group) {
    const Summary<Real> summary = summarise_group<part, Real>(keys, plan.population, group);
    if (plan.groups == 1) {
      return summary;
    }
    if (group % tile_size == lane()) {
      own.add(summary);
    }
  }
  return warp_summary<part>(own);
}

/// A block's run. Every thread must call each member.
template <class Real, bool differential>
class BlockRun {
 public:
  __device__ __forceinline__ BlockRun(const Launch<Real>& job, Chunk<Real>* shared)
      : job_(job),
        plan_(job.plan),
        generation_(generation_of(plan_, job.arrays, job.stream, blockIdx.x, 0)),
        children_(shared),
        parents_(children_ + plan_.population * row()),
        keys_(reinterpret_cast<Key<Real>*>(parents_ + plan_.population * row())),
        parent_keys_(keys_ + plan_.population),
        controls_(reinterpret_cast<std::uint32_t*>(parent_keys_ + plan_.population)) {}

  [[nodiscard]] __device__ __forceinline__ bool goes_on() const {
    return !at_target_ && !is_stalled_ && generation_.number < plan_.generations;
  }

  /// Makes the generations up to `last`, unless it stops first.
  template <class Objective>
  __device__ __forceinline__ void evolve(const Objective& objective, std::uint32_t last) {
    Rank<Real> leader{nan_key<Real>, 0};  // its `place` is a generation
#pragma unroll 1
    for (;;) {
      bool at_target = false;
#pragma unroll 1
      for (std::uint32_t place = first_place(); place - lane() < plan_.population;
           place += blockDim.x / tile_size * warp_children) {
        Chunk<Real>* child = children_ + place * row();
        if (generation_.number == 0 && owns(place)) {
          start_genome(plan_, generation_, place, 0, plan_.dimensions, child->genes);
        } else if (generation_.number > 0 && !differential) {
          breed(place, child);
        }
        if (owns(place)) {
          keys_[place] =
              finish_child<differential>(objective, plan_, generation(), place, row(), child);
          at_target |= keys_[place] >= plan_.target;
        }
      }
      at_target_ = __syncthreads_or(at_target) != 0;
      if (!differential && plan_.elites > 0) {
        generation_.last_elite =
            find_last_elite<Real>(plan_.population, plan_.elites, keys_, nullptr, nullptr);
      }
      if (is_recorder()) {
        record();
      }
      if (plan_.patience > 0) {
        const Key<Real> best = summarise_run<Part::best>(plan_, keys_).best.key;
        leader = best > leader.key ? Rank<Real>{best, generation_.number} : leader;
        is_stalled_ = generation_.number - leader.place == plan_.patience;
      }
      if (at_target_ || is_stalled_ || generation_.number == last) {
        return;
      }
      turn_over();
    }
  }

  /// The same, from the generation after the last one made, with a thread for each child.
  template <class Objective>
  __device__ __forceinline__ void evolve_from_draws(const Objective& objective, std::uint32_t last,
                                                    const ChildDraws<Real>* drawn_ahead) {
    // From a shuffle, so that the compiler keeps these and does not work them out each time.
    const auto kept = [](std::uint32_t value) {
      return __shfl_sync(whole_warp, value, static_cast<int>(lane()));
    };
    const std::uint32_t place = kept(first_place());
    const std::uint32_t genome = kept(row());
    const std::uint32_t chunks = kept(chunks_of(plan_));
    const std::uint32_t population = kept(plan_.population);
    last = kept(last);
    const bool breeds = __any_sync(whole_warp, place < population) != 0;
    const bool owned = kept(owns(place) ? 1 : 0) != 0;
    const bool records = __any_sync(whole_warp, is_recorder()) != 0;
    drawn_ahead += place < plan_.population ? place : 0;
    ChildDraws<Real> draws = load_draws(drawn_ahead);
    with_fixed_function(objective, [&](const Objective& fixed) {
#pragma unroll 1
      do {
        turn_over();
        bool at_target = false;
        if (breeds) {
          const std::uint32_t first = winner_of(draws, parent_keys_);
          const std::uint32_t second = __shfl_down_sync(whole_warp, first, 1);
          const ChildDraws<Real> own = draws;
          drawn_ahead += population;
          draws = load_draws(drawn_ahead);
          if (owned) {
            Chunk<Real>* child = children_ + place * genome;
            breed_from_draws(plan_, own, parents_ + first * genome, parents_ + second * genome,
                             child, chunks);
            at_target = (keys_[place] = evaluate(fixed, plan_, child)) >= plan_.target;
            record_parents(generation_, place, first, second);
          }
        }
        at_target_ = __syncthreads_or(at_target) != 0;
        if (records) {
          record();
        }
      } while (!at_target_ && generation_.number < last);
    });
  }

  __device__ __forceinline__ void finish() const {
    if (is_last_warp()) {
      end_history(plan_, job_.arrays, blockIdx.x, generation_.number);
    }
    if (threadIdx.x + 1 == blockDim.x) {
      write_outcome(job_.arrays, blockIdx.x, generation_.number, best_);
      if (at_target_) {
        count_run_at_target(job_, generation_.number);
      }
    }
#pragma unroll 1
    for (std::uint32_t tile = threadIdx.x / tile_size; tile < plan_.tiles;
         tile += blockDim.x / tile_size) {
      write_populations(plan_, job_.arrays, generation(), blockIdx.x, tile,
                        row() * Chunk<Real>::size);
    }
  }

 private:
  [[nodiscard]] __device__ std::uint32_t row() const { return staged_row(chunks_of(plan_)); }
  __device__ static std::uint32_t first_place() { return threadIdx.x - threadIdx.x / tile_size; }
  __device__ static bool is_last_warp() { return threadIdx.x + tile_size >= blockDim.x; }
  __device__ static bool is_recorder() { return threadIdx.x + 2 * tile_size >= blockDim.x; }

  [[nodiscard]] __device__ bool owns(std::uint32_t place) const {
    return place < plan_.population && lane() < warp_children;
  }

  [[nodiscard]] __device__ __forceinline__ Generation<Real> generation() const {
    Generation<Real> result = generation_;
    result.genes = children_->genes;
    result.parent_genes = parents_->genes;
    result.keys = keys_;
    result.parent_keys = parent_keys_;
    result.controls = controls_ + generation_.number % 2 * plan_.population;
    result.parent_controls = controls_ + (1 - generation_.number % 2) * plan_.population;
    return result;
  }

  __device__ __forceinline__ void turn_over() {
    ++generation_.number;
    std::swap(children_, parents_);
    std::swap(keys_, parent_keys_);
  }

  __device__ __forceinline__ void breed(std::uint32_t place, Chunk<Real>* child) const {
    const Generation<Real> making = generation();
    const std::uint32_t winner =
        hold_tournament(plan_, making, place < plan_.population ? place : 0);
    const std::uint32_t next = __shfl_down_sync(whole_warp, winner, 1);
    if (!owns(place)) {
      return;
    }
    const Recipe recipe = recipe_of(plan_, making, place, winner, next,
                                    choices_of(plan_, words_of(making, place, choice_layer)));
    cross<false>(plan_, making, place, recipe.cut, 0, chunks_of(plan_),
                 parents_ + recipe.first * row(), parents_ + recipe.second * row(), child);
    if (recipe.mutated) {
      Real& gene = reinterpret_cast<Real*>(child)[recipe.mutated_gene];
      gene = mutated(plan_, recipe.mutated_gene, normal_of<Real>(recipe.normal_word), gene);
    }
  }

  /// Records the best and the mean. The last two warps do this, since they have the fewest
  /// children, while the others breed the next generation.
  __device__ __forceinline__ void record() {
    if (!is_last_warp() || blockDim.x == tile_size) {
      const Summary<Real> whole = summarise_run<Part::sum>(plan_, keys_);
      if (lane() == 0) {
        write_mean(plan_, job_.arrays, blockIdx.x, generation_.number, whole);
      }
    }
    if (!is_last_warp()) {
      return;
    }
    const Rank<Real> best = summarise_run<Part::best>(plan_, keys_).best;
    if (lane() == 0) {
      write_best(plan_, job_.arrays, blockIdx.x, generation_.number, best.key);
    }
    if (generation_.number == 0 || best.key > best_) {
      best_ = best.key;
      if (job_.arrays.best_genome != nullptr) {
        copy_genome(children_[best.place * row()].genes,
                    job_.arrays.best_genome + std::size_t{blockIdx.x} * plan_.dimensions,
                    plan_.dimensions);
      }
    }
  }

  const Launch<Real>& job_;
  const Plan<Real>& plan_;
  Generation<Real> generation_;  // without the arrays that follow
  Chunk<Real>* children_;
  Chunk<Real>* parents_;
  Key<Real>* keys_;
  Key<Real>* parent_keys_;
  std::uint32_t* controls_;
  Key<Real> best_ = 0;
  bool at_target_ = false;
  bool is_stalled_ = false;
};

template <class Objective, bool differential, class Real = typename Objective::Real>
__global__ void __launch_bounds__(largest_block<Real>)
    evolve_within_block(const __grid_constant__ Launch<Real> job,
                        const __grid_constant__ Objective objective) {
  extern __shared__ uint4 shared[];
  const bool has_run = blockIdx.x < job.plan.runs;
  BlockRun<Real, differential> run(job, reinterpret_cast<Chunk<Real>*>(shared));
#pragma unroll 1
  for (std::uint32_t epoch = 0;; ++epoch) {
    const std::uint32_t last =
        minimum(job.drawn_ahead != nullptr ? epoch * job.epoch_size : ~0U, job.plan.generations);
    if (has_run && (epoch == 0 || run.goes_on())) {
      if (epoch == 0) {
        run.evolve(objective, last);
      } else if constexpr (!differential) {
        run.evolve_from_draws(objective, last, draws_of(job, epoch, blockIdx.x));
      }
      if (!run.goes_on()) {
        run.finish();
      }
    }
    if (differential || last >= job.plan.generations) {
      return;
    }
    if (!has_run) {
      draw_epoch(job, epoch + 1);
    }
    cooperative_groups::this_grid().sync();
    if (job.plan.target != unreachable_key<Real> && __ldcg(&job.progress->end) <= last) {
      return;
    }
  }
}

}  // namespace twinbench::genetic::detail
