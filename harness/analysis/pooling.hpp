// A run's cases, with the seeds of each pooled.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/record.hpp"

namespace twinbench::harness {

/// An implementation with its settings, at one point. It points into the run.
struct Contender {
  std::vector<const CaseRecord*> cases;  ///< those that were timed; at least one
  Status status = Status::passed;        ///< the worst, of untimed seeds too
  Estimate compute;                      ///< over the rounds of every seed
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
  std::vector<Contender> contenders;
};

/// In the run's order. Points at which nothing was timed are left out.
std::vector<PooledPoint> pool_seeds(const RunRecord& run);

/// Work a second, without transfers. Each round counts the work of its own seed.
std::optional<Estimate> throughput_of(const Contender& contender);

/// Whether it has times, all of them positive and finite.
bool is_timed(const CaseRecord& record);

/// The rounds, or the median alone where a record has none.
std::vector<double> rounds_of(const Timing& timing);

/// Those of a case's parameters or settings that its name shows, which are not at their defaults.
Values named_in(const CaseRecord& record, Values values);

/// The processor, its threads and the GPU.
std::string hardware_of(const Machine& machine);

}  // namespace twinbench::harness
