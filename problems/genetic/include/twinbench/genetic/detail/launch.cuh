// What the GPU's two kernels are given. Each stays resident for a whole call, and fuses a
// generation's selection, crossover, mutation, evaluation and stop test.
#pragma once

#include <twinbench/genetic/detail/plan.hpp>

namespace twinbench::genetic::detail {

/// It leaves a thread 80 registers in float and 128 in double.
template <class Real>
inline constexpr int largest_block = is_single<Real> ? 768 : 512;

/// The best that a group has held.
template <class Real>
struct Champion {
  Key<Real> key;
  std::uint32_t generation;
};

/// A call with a target begins with every bit of these set, and of the runs' `last` that follow.
struct Progress {
  std::uint32_t at_target;  ///< counts down
  std::uint32_t end;        ///< the generation in which the last run reached the target
};

template <class Real>
struct Lot;

/// An axis of 2 is for even and odd generations, or epochs.
template <class Real>
struct Launch {
  Plan<Real> plan;
  Arrays<Real> arrays;
  RandomStream stream;
  Progress* progress;
  // These serve only runs within blocks.
  Lot<Real>* lots;  ///< [2][runs][epoch_size + 1][population], or null
  std::uint32_t epoch_size;
  // And these only runs across the grid.
  std::uint32_t window;         ///< the chunks of a genome that are staged at a time
  std::uint32_t* last;          ///< [runs]
  Real* genes;                  ///< [runs][2][population][whole chunks]
  Key<Real>* keys;              ///< [runs][2][population]
  Summary<Real>* summaries;     ///< [runs][2][groups]
  Champion<Real>* champions;    ///< [runs][groups]
  Real* champion_genes;         ///< [runs][groups][dimensions]
  Rank<Real>* last_elites;      ///< [runs]
  Rank<Real>* tile_bests;       ///< [runs][tiles], or null
  std::uint32_t* chosen_tiles;  ///< [runs][elites], with those
};

/// One thread calls it, once, for each run that reaches the target.
template <class Real>
__device__ __forceinline__ void count_run_at_target(const Launch<Real>& job, std::uint32_t number) {
  if (~atomicSub(&job.progress->at_target, 1) == job.plan.runs - 1) {
    job.progress->end = number;
  }
}

}  // namespace twinbench::genetic::detail
