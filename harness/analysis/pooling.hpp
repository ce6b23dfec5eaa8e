// A run's cases, with the seeds of each pooled.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "analysis/shown_keys.hpp"
#include "record/record.hpp"

namespace twinbench::harness {

/// An implementation with its settings, at one point. It points into the run.
struct PooledCase {
  std::vector<const CaseRecord*> cases;  ///< those that were timed; at least one
  Values shown_settings;
  Status status = Status::passed;  ///< the worst, of untimed seeds too
  Estimate compute;                ///< over the rounds of every seed
  Estimate total;
  double setup = 0;
  double start = 0;

  [[nodiscard]] const CaseRecord& first() const { return *cases.front(); }
};

/// What was measured for one choice of parameters, in one way, on one kind of machine.
struct PooledPoint {
  const CaseRecord* example = nullptr;
  std::string family;  ///< equal for points that may share a curve
  std::size_t seeds = 0;
  Values shown_parameters;
  std::vector<PooledCase> cases;
};

/// In the run's order. Points at which nothing was timed are left out.
std::vector<PooledPoint> pool_seeds(const RunRecord& run);

/// Work a second, without transfers. Each round counts the work of its own seed.
std::optional<Estimate> throughput_of(const PooledCase& pooled);

/// Whether it has times, all of them positive and finite.
bool is_timed(const CaseRecord& record);

/// The rounds, or the median alone where a record has none.
std::vector<double> rounds_of(const Timing& timing);

/// The processor, its threads and the GPU.
std::string hardware_of(const Machine& machine);

}  // namespace twinbench::harness
