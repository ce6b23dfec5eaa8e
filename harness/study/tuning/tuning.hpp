// Finds each implementation's fastest right settings. docs/tuning.md has the method.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "analysis/best_settings.hpp"
#include "study/planned_spec.hpp"
#include "study/progress.hpp"

namespace twinbench::harness {

struct TuningOptions {
  double budget = 0;  ///< seconds, for the whole spec
  TimeKind time = TimeKind::device;
};

struct TunedImplementation {
  BestSettings best;
  std::size_t untried = 0;  ///< for lack of time
  /// The time of the study's baseline, at its own best settings, over the winner's.
  std::optional<Estimate> over_baseline{};
};

/// One for each point and implementation. It uses the spec's first seed, and stores nothing.
std::vector<TunedImplementation> tune(const PlannedSpec& study, const TuningOptions& options,
                                      const StartProgress& start_progress);

/// Throws if every implementation was skipped.
int exit_code_of(const std::vector<TunedImplementation>& results);

}  // namespace twinbench::harness
