// The adaptive method's bookkeeping on the device. A pass is the integrand's kernel, which applies
// the rule to a batch of regions, and then `advance_pool`, which makes the next batch or stops.
//
//   regions  | block 0's | block 1's | ... | free |  a cut region keeps its place for one half, and
//                                                    the other half goes to the first free place
//
// `advance_pool` is a cooperative grid. It turns the batch's sums into estimates, and then each
// block sums its own regions and counts them by the rank of their errors, with a thread for each
// rank. From all blocks' counts, each finds the same threshold, and cuts its regions above that.
// A small pool is left to the first block alone.
#pragma once

#include <twinbench/cubature/detail/kernels.cuh>

#include <cooperative_groups.h>

#include "selection.hpp"

namespace twinbench::cubature::detail {

inline constexpr int pool_threads = ranks;  // one for each rank
inline constexpr int pool_warps = pool_threads / 32;

/// Each pass reads one of two states and writes the other.
struct PoolState {
  PendingRegions batch;
  Count regions;
  Count evaluations;
  bool stopped;
};

/// In the host's memory.
struct PoolReport {
  Progress progress;    ///< once it has stopped
  volatile int passes;  ///< that have ended
  volatile bool stopped;
};

struct Pool {
  RuleWeights weights;
  Domain domain;
  Goal goal;
  Capacity capacity;
  Regions regions;
  RuleValues found;
  double* folded;  ///< the sums over a region's slices
  int* members;
  double* parents;
  unsigned char* region_ranks;
  Estimate* block_totals;
  int* block_counts;
  Word* fault;
  PoolReport* report;
  int team;
  int most_items;
};

/// Few regions are cut into slices, so that they still fill the device.
__device__ inline PendingRegions plan_batch(const Pool& pool, int regions) {
  const int rounds = static_cast<int>(pool.capacity.points / pool.team);
  const int short_slices = min(pool.most_items / 4 / regions, rounds / 2);
  const int long_slices = min(pool.most_items / regions, rounds / 32);
  return {regions, max(max(short_slices, long_slices), 1)};
}

/// Every thread gets the sum, in an order that never changes.
__device__ inline Estimate block_sum(Estimate own) {
  __shared__ Estimate warp_sums[pool_warps];
  own = {team_sum(own.value, 32), team_sum(own.error, 32), team_sum(own.magnitude, 32),
         team_sum(own.noise, 32)};
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    warp_sums[threadIdx.x / 32] = own;
  }
  __syncthreads();
  Estimate sum{};
  for (const Estimate& part : warp_sums) {
    sum += part;
  }
  return sum;
}

/// Warps are numbered across the blocks first, so that a little work is spread over many.
__device__ inline int grid_warp() {
  return static_cast<int>(threadIdx.x / 32 * gridDim.x + blockIdx.x);
}

__device__ inline int grid_warps() {
  return static_cast<int>(gridDim.x) * pool_warps;
}

__device__ inline RuleValues fold_slices(const Pool& pool, const RuleValues& found, int regions) {
  RuleValues folded = found;
  folded.sums = pool.folded;
  folded.slices = 1;
  const int each = found.components * summed_orbits;
  for (int total = grid_warp(); total < regions * each; total += grid_warps()) {
    const double* first = &found.sum(total / each, 0, 0, 0) + total % each;
    double sum = 0;
    for (Count slice = threadIdx.x % 32; slice < found.slices; slice += 32) {
      sum += first[slice * each];
    }
    sum = team_sum(sum, 32);
    if (threadIdx.x % 32 == 0) {
      folded.sums[total] = sum;
    }
  }
  return folded;
}

inline constexpr int most_unfolded_slices = 8;

/// A thread for each region of the batch, with the halves of a pair side by side.
__device__ inline void estimate_batch(const Pool& pool, PendingRegions batch) {
  RuleValues found = pool.found;
  found.slices = batch.slices;
  if (batch.slices > most_unfolded_slices) {
    found = fold_slices(pool, found, batch.regions);
    cooperative_groups::this_grid().sync();
  }
  for (int first = 32 * grid_warp(); first < batch.regions; first += 32 * grid_warps()) {
    const int member = first + static_cast<int>(threadIdx.x % 32);
    if (member < batch.regions) {
      estimate_region(pool.weights, pool.domain, found, member, pool.regions, pool.members[member]);
    }
    __syncwarp();
    if (member % 2 == 1 && member < batch.regions) {
      compare_with_parent(pool.weights, pool.regions, found.components,
                          {pool.members[member - 1], pool.members[member]},
                          pool.parents + Count{member / 2} * found.components);
    } else if (member == 0 && batch.regions == 1) {
      doubt_first_region(pool.regions, found.components);
    }
  }
}

/// The run of regions that a block looks after. The first `owners` blocks have any.
struct BlockRegions {
  int first;
  int end;
  int owners;
};

__device__ inline BlockRegions regions_of_block(int regions) {
  const int tiles = (regions - 1) / pool_threads + 1;
  const int length = ((tiles - 1) / static_cast<int>(gridDim.x) + 1) * pool_threads;
  const int first = min(static_cast<int>(blockIdx.x) * length, regions);
  return {first, min(first + length, regions), (regions - 1) / length + 1};
}

/// A barrier among the owners. Other blocks have left if there is only one.
__device__ inline void synchronise_owners(const BlockRegions& own_regions) {
  if (own_regions.owners > 1) {
    cooperative_groups::this_grid().sync();
  } else {
    __syncthreads();
  }
}

__device__ inline void sum_pool(const Pool& pool, const BlockRegions& own_regions,
                                Estimate* totals) {
  const int components = pool.found.components;
  const int thread = static_cast<int>(threadIdx.x);
  for (int component = 0; component < components; ++component) {
    Estimate own{};
    for (int place = own_regions.first + thread; place < own_regions.end; place += pool_threads) {
      own += contribution(pool.regions, components, place, component);
    }
    own = block_sum(own);
    if (thread == 0) {
      totals[component] = pool.block_totals[blockIdx.x * components + component] = own;
    }
  }
  synchronise_owners(own_regions);
  for (int component = 0; component < components && own_regions.owners > 1; ++component) {
    Estimate own{};
    for (int block = thread; block < own_regions.owners; block += pool_threads) {
      own += pool.block_totals[block * components + component];
    }
    own = block_sum(own);
    if (thread == 0) {
      totals[component] = own;
    }
  }
}

/// Leaves in `counts` the regions of each rank. Returns how many that have this thread's rank
/// belong to earlier blocks.
__device__ inline int count_ranks(const Pool& pool, const BlockRegions& own_regions,
                                  const Ranking& ranking, int* counts) {
  const int thread = static_cast<int>(threadIdx.x);
  counts[thread] = 0;
  __syncthreads();
  for (int place = own_regions.first + thread; place < own_regions.end; place += pool_threads) {
    const int rank = rank_of(ranking, pool.regions, pool.found.components, place);
    pool.region_ranks[place] = static_cast<unsigned char>(rank);
    atomicAdd(&counts[rank], 1);
  }
  __syncthreads();
  int earlier = 0;
  if (own_regions.owners > 1) {
    pool.block_counts[blockIdx.x * ranks + thread] = counts[thread];
    synchronise_owners(own_regions);
    int all = 0;
#pragma unroll 16
    for (int block = 0; block < own_regions.owners; ++block) {
      const int count = pool.block_counts[block * ranks + thread];
      all += count;
      earlier += block < static_cast<int>(blockIdx.x) ? count : 0;
    }
    counts[thread] = all;
    __syncthreads();
  }
  return earlier;
}

/// A thread for each rank, which has `count` regions, `earlier` of them in earlier blocks. Sets
/// `first_pair` to the number of chosen regions in those blocks.
__device__ inline Selection select_ranks(int count, int earlier, double allowed, PassSize pass_size,
                                         Count room, int& first_pair) {
  struct Tally {
    double shares;
    int count;
    int earlier;
  };
  __shared__ Tally warp_tallies[pool_warps];
  __shared__ Tally up_to[ranks];
  const int rank = static_cast<int>(threadIdx.x);
  const auto add = [](Tally left, Tally right) {
    return Tally{left.shares + right.shares, left.count + right.count,
                 left.earlier + right.earlier};
  };
  Tally own = rank < ranks - 1 ? Tally{count * share_of(rank), count, earlier} : Tally{};
  for (int distance = 1; distance < 32; distance *= 2) {
    const Tally other{__shfl_up_sync(whole_warp, own.shares, distance),
                      __shfl_up_sync(whole_warp, own.count, distance),
                      __shfl_up_sync(whole_warp, own.earlier, distance)};
    own = rank % 32 >= distance ? add(own, other) : own;
  }
  if (rank % 32 == 31) {
    warp_tallies[rank / 32] = own;
  }
  __syncthreads();
  for (int warp = 0; warp < rank / 32; ++warp) {
    own = add(own, warp_tallies[warp]);
  }
  up_to[rank] = own;
  __syncthreads();
  const Quota quota(up_to[ranks - 1].shares, allowed, pass_size, room);
  const Tally before = rank > 0 ? up_to[rank - 1] : Tally{};
  const int end =
      __syncthreads_count(rank < ranks - 1 && quota.takes(before.count, before.shares, count));
  first_pair = up_to[end - 1].earlier;
  return {end, min(Count{up_to[end - 1].count}, room)};
}

/// The chosen regions are numbered in order of place, so the pool's order never depends on timing.
__device__ inline void cut_chosen(const Pool& pool, const BlockRegions& own_regions,
                                  Selection selection, int pair, int regions) {
  __shared__ int warp_counts[pool_warps];
  const int components = pool.found.components;
  const int thread = static_cast<int>(threadIdx.x);
  for (int first = own_regions.first; first < own_regions.end; first += pool_threads) {
    const int place = first + thread;
    const bool chosen = place < own_regions.end && pool.region_ranks[place] < selection.end;
    const unsigned votes = __ballot_sync(whole_warp, chosen);
    if (thread % 32 == 0) {
      warp_counts[thread / 32] = __popc(votes);
    }
    __syncthreads();
    int own = pair + __popc(votes & ((1U << thread % 32) - 1));
    for (int warp = 0; warp < pool_warps; ++warp) {
      own += warp < thread / 32 ? warp_counts[warp] : 0;
      pair += warp_counts[warp];
    }
    __syncthreads();
    if (chosen && own < selection.cuts) {
      pool.members[2 * Count{own}] = place;
      pool.members[2 * Count{own} + 1] = regions + own;
      bisect(pool.regions, pool.domain.dimensions, components, place, regions + own,
             pool.parents + Count{own} * components);
    }
  }
}

static __global__ void start_pool(const __grid_constant__ Pool pool, PoolState* state) {
  cover_domain(pool.domain, pool.regions);
  pool.members[0] = 0;
  *pool.fault = no_fault;
  *state = {plan_batch(pool, 1), 1, 0, false};
}

/// `pass` counts from 1 since the host last asked for work. Every block reaches the same decisions,
/// and the first one records them.
static __global__ void __launch_bounds__(pool_threads)
    advance_pool(const __grid_constant__ Pool pool, const PoolState* before, PoolState* after,
                 int pass) {
  __shared__ Progress progress;
  __shared__ Ranking ranking;
  __shared__ Count room;
  __shared__ int counts[ranks];
  const PoolState state = *before;
  const bool recorder = blockIdx.x == 0 && threadIdx.x == 0;
  if (state.stopped && pass > 1) {
    if (recorder) {
      *after = state;
    }
    return;
  }
  estimate_batch(pool, state.batch);
  cooperative_groups::this_grid().sync();
  const BlockRegions own_regions = regions_of_block(static_cast<int>(state.regions));
  if (own_regions.owners == 1 && blockIdx.x > 0) {
    return;
  }

  sum_pool(pool, own_regions, progress.totals);
  if (threadIdx.x == 0) {
    progress.evaluations = state.evaluations + state.batch.regions * pool.capacity.points;
    progress.fault = *pool.fault;
    room = review(pool.goal, pool.capacity, state.regions, pool.found.components, progress);
    plan_ranking(pool.goal, progress, pool.found.components, ranking);
  }
  __syncthreads();
  Selection selection{0, 0};
  if (room > 0) {
    const int earlier = count_ranks(pool, own_regions, ranking, counts);
    // A pass takes about as long for a million points as for one.
    constexpr double error_fraction = 0.8;
    constexpr Count free_points = Count{1} << 19;
    constexpr Count bookkeeping_in_points = 200;  // for each region
    const PassSize pass_size{error_fraction,
                             free_points / (pool.capacity.points + bookkeeping_in_points)};
    int pair = 0;
    selection = select_ranks(counts[threadIdx.x], earlier, ranking.allowed, pass_size, room, pair);
    cut_chosen(pool, own_regions, selection, pair, static_cast<int>(state.regions));
  }
  if (recorder) {
    const bool stopped = selection.cuts == 0;
    *after = {
        stopped ? PendingRegions{0, 1} : plan_batch(pool, static_cast<int>(2 * selection.cuts)),
        state.regions + selection.cuts, progress.evaluations, stopped};
    if (stopped) {
      progress.status = room > 0 ? Status::rounding : progress.status;
      pool.report->progress = progress;
      pool.report->stopped = true;
    } else {
      pool.report->passes = pass;
    }
  }
}

}  // namespace twinbench::cubature::detail
