// Choosing the regions to bisect in one pass, for host and device.
//
// Regions are not sorted. Each gets a rank by the logarithm of its error, and a count for each rank
// shows how many ranks hold enough of the total. Counts are integers, so no order of work matters.
#pragma once

#include <twinbench/common/real_lanes.hpp>

#include "region.hpp"

namespace twinbench::cubature::detail {

/// Rank 0 has the largest errors. The last rank is for regions that are not worth cutting.
inline constexpr int ranks = 256;
inline constexpr int rank_bits = 3;  ///< ranks in a factor of two, as bits

struct Ranking {
  double scales[max_components];  ///< turn an error into a share of the worst component's total
  double allowed;                 ///< the tolerance, as such a share
  bool searching;                 ///< no error shows where to look, so every region is cut
};

TWINBENCH_INLINE void plan_ranking(const Goal& goal, const Progress& progress, int components,
                                   Ranking& ranking) {
  ranking.allowed = 1;
  for (int component = 0; component < components; ++component) {
    const Estimate& total = progress.totals[component];
    const double aim = larger(goal.tolerance(total), total.noise);
    ranking.scales[component] = 0;
    if (total.magnitude > 0 && total.error > aim && progress.evaluations >= goal.least) {
      ranking.scales[component] = 1 / larger(aim, 1e-300);
      ranking.allowed = larger(ranking.allowed, total.error * ranking.scales[component]);
    }
  }
  ranking.searching = true;
  ranking.allowed = 1 / ranking.allowed;
  for (int component = 0; component < components; ++component) {
    ranking.searching = ranking.searching && ranking.scales[component] == 0;
    ranking.scales[component] *= ranking.allowed;
  }
}

TWINBENCH_INLINE int rank_of(const Ranking& ranking, const Regions& regions, int components,
                             Count place) {
  if (regions.cuts[place] < 0) {
    return ranks - 1;
  }
  double share = ranking.searching ? 1 : 0;
  for (int component = 0; component < components; ++component) {
    const Estimate& estimate = regions.estimates[place * components + component];
    share = larger(share, (estimate.error - estimate.noise) * ranking.scales[component]);
  }
  const Count rank = (cast_bits<Count>(1.0) - cast_bits<Count>(share)) >> (52 - rank_bits);
  return static_cast<int>(minimum<Count>(maximum<Count>(rank, 0), ranks - 1));
}

/// The middle of the shares that have this rank.
TWINBENCH_INLINE double share_of(int rank) {
  return cast_bits<double>(cast_bits<Count>(1.0) - (Count{2 * rank + 1} << (51 - rank_bits)));
}

/// How much one pass cuts. Small passes waste few points on regions that did not need them, and
/// large ones waste little time between passes.
struct PassSize {
  double share;  ///< of the error, to be cut
  Count least;   ///< regions that cost little more to cut than one does
};

/// The first `cuts` regions whose rank is below `end`.
struct Selection {
  int end;
  Count cuts;
};

/// What is settled before any rank is taken. `total` is the sum of the shares of all but the last.
class Quota {
 public:
  TWINBENCH_INLINE Quota(double total, double allowed, PassSize pass_size, Count room)
      : least_(pass_size.least), room_(room) {
    // Near the end, cut only what should bring the total under the tolerance.
    constexpr double overshoot = 2.5;  // a cut removes only a part of a region's error
    constexpr double least_fraction = 0.05;
    const double excess = overshoot * (1 - allowed) + least_fraction;
    wanted_ = total * (excess < pass_size.share ? excess : pass_size.share);
  }

  /// Whether to cut a rank's `count` regions, given how many rank before it and the sum of their
  /// shares. Once it is false, it is so for all later ranks.
  [[nodiscard]] TWINBENCH_INLINE bool takes(Count before, double shares_before, int count) const {
    const Count with = before + count;
    return before == 0 || (with <= room_ && (shares_before < wanted_ || with <= least_));
  }

 private:
  double wanted_;
  Count least_;
  Count room_;
};

/// The sizes that do not change from pass to pass.
struct Capacity {
  Count regions;
  Count cuts;    ///< in one pass
  Count points;  ///< of the rule
};

/// Sets the status from the totals. Returns how many regions the next pass may cut: 0 to stop.
TWINBENCH_INLINE Count review(const Goal& goal, const Capacity& capacity, Count regions,
                              int components, Progress& progress) {
  progress.paused = false;
  progress.status = progress.fault != no_fault
                        ? Status::non_finite
                        : judge(goal, progress.totals, components, progress.evaluations);
  if (progress.status != Status::budget_spent) {
    return 0;
  }
  const Count affordable = (goal.limit - progress.evaluations) / (2 * capacity.points);
  const Count free = capacity.regions - regions;
  if (affordable <= 0 || free <= 0) {
    progress.status = affordable <= 0 ? Status::budget_spent : Status::memory_full;
    return 0;
  }
  progress.paused = progress.evaluations >= goal.pause;
  return progress.paused ? 0 : minimum(minimum(affordable, free), capacity.cuts);
}

}  // namespace twinbench::cubature::detail
