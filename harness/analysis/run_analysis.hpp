// All that is derived from a run for people to read.
#pragma once

#include <vector>

#include "analysis/crossover.hpp"

namespace twinbench::harness {

struct SweepResult {
  Sweep sweep;
  SweepComparison compute;  ///< without transfers
  SweepComparison total;
};

/// It points into the run, which must outlive it.
struct RunAnalysis {
  explicit RunAnalysis(const RunRecord& record) : run(record), points(pool_seeds(record)) {
    for (const Sweep& sweep : find_sweeps(points)) {
      sweeps.push_back(
          {sweep, compare_along(sweep, Transfers::without), compare_along(sweep, Transfers::with)});
    }
  }
  RunAnalysis(const RunAnalysis&) = delete;
  RunAnalysis& operator=(const RunAnalysis&) = delete;

  const RunRecord& run;
  std::vector<PooledPoint> points;
  std::vector<SweepResult> sweeps;
};

}  // namespace twinbench::harness
