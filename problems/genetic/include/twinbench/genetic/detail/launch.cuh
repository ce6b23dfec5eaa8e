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
struct Launch {
  Plan<Real> plan;
  Arrays<Real> arrays;
  RandomStream stream;
  Progress* progress;
  // The rest serves only the grid. An axis of 2 is for even and odd generations.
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

}  // namespace twinbench::genetic::detail
