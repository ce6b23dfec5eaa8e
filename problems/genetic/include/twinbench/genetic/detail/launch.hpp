// What the GPU's two kernels are given. Each stays resident for a whole call, and fuses a
// generation's selection, crossover, mutation, evaluation and stop test.
#pragma once

#include <twinbench/genetic/detail/plan.hpp>

#include <vector_types.h>

namespace twinbench::genetic::detail {

/// This bound leaves a thread 80 registers in float and 128 in double.
template <class Real>
inline constexpr int largest_block = is_single<Real> ? 768 : 512;

/// The best fitness that a group has had, and when.
template <class Real>
struct GroupBest {
  Key<Real> key;
  std::uint32_t generation;
};

/// A call that may stop early begins with every bit of these set, and of the `RunProgress` that
/// follow.
struct alignas(8) Progress {
  std::uint32_t at_target;  ///< counts down
  std::uint32_t stopped;    ///< likewise, of the runs that have reached it or lost patience
  std::uint32_t end;        ///< a generation by which they all have
};

struct RunProgress {
  unsigned long long best;    ///< its best key so far, in an order that falls as the key rises
  std::uint32_t improved_at;  ///< the generation of that
  std::uint32_t last;         ///< the generation that reached the target
};

/// Some of a tournament's draws, whose keys are loaded together.
struct Contestants {
  static constexpr std::uint32_t size = 8;
  std::uint32_t places[size];
};

/// The most that a thread moves in one instruction. A genome takes whole chunks.
template <class Real>
struct alignas(16) Chunk {
  static constexpr std::uint32_t size = 16 / sizeof(Real);
  Real genes[size];
};

template <class Real>
TWINBENCH_INLINE std::uint32_t chunks_of(const Plan<Real>& plan) {
  return divide_up(plan.dimensions, Chunk<Real>::size);
}

/// A warp's shared memory holds `window` chunks of each of a tile's winners, and of the next one.
/// A row is odd, so that lanes use different banks.
inline constexpr std::uint32_t staged_rows = tile_size + 1;

TWINBENCH_INLINE std::uint32_t staged_row(std::uint32_t window) {
  return window | 1;
}

/// Within a block, a warp's last lane only holds the tournament of its neighbour's second parent.
inline constexpr std::uint32_t warp_children = tile_size - 1;

/// A block's shared memory holds two generations' genomes, keys and any controls.
template <class Real>
std::size_t run_bytes(const Plan<Real>& plan) {
  return std::size_t{2} * plan.population *
         (staged_row(chunks_of(plan)) * sizeof(Chunk<Real>) + sizeof(Key<Real>) +
          (plan.is_differential ? sizeof(std::uint32_t) : 0));
}

/// All that a child's random words decide.
template <class Real>
struct ChildDraws {
  static constexpr std::uint32_t unmutated = segment_size;  ///< in place of a gene

  uint4 places;  ///< in 16 bits each. Draws beyond the tournament repeat its first.
  uint2 mask_and_gene;
  Real normal;
  Real lower;  ///< of that gene
  Real upper;
};

template <class Real>
bool can_draw_ahead(const Plan<Real>& plan) {
  return plan.tournament <= Contestants::size && plan.dimensions <= segment_size &&
         plan.elites == 0 && plan.patience == 0 && !plan.is_differential;
}

/// An axis of 2 is for even and odd generations, or epochs.
template <class Real>
struct Launch {
  Plan<Real> plan;
  Arrays<Real> arrays;
  RandomStream stream;
  Progress* progress;
  // These serve only runs within blocks.
  ChildDraws<Real>* drawn_ahead;  ///< [2][runs][epoch_size + 1][population], or null
  std::uint32_t epoch_size;
  // And these only runs across the grid.
  std::uint32_t window;  ///< the chunks of a genome that are staged at a time
  bool stages_through_cache;
  RunProgress* runs;
  std::uint32_t* claimed_tiles;  ///< [2]
  std::uint32_t* controls;       ///< [runs][2][population]
  Real* genes;                   ///< [runs][2][population][whole chunks]
  Key<Real>* keys;               ///< [runs][2][population]
  Summary<Real>* summaries;      ///< [runs][2][groups]
  GroupBest<Real>* group_bests;  ///< [runs][groups]
  Real* group_best_genes;        ///< [runs][groups][dimensions]
  Rank<Real>* last_elites;       ///< [runs]
  Rank<Real>* tile_bests;        ///< [runs][tiles], or null
  std::uint32_t* chosen_tiles;   ///< [runs][elites], with those
};

}  // namespace twinbench::genetic::detail
