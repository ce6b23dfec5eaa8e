// Runs another build's implementations and this one's in turns.
#pragma once

#include <string>

#include "study/planned_spec.hpp"
#include "study/progress.hpp"
#include "tracking/comparison.hpp"

namespace twinbench::harness {

struct PairedRuns {
  RunRecord ours;
  Comparison comparison;
};

/// `folder` is a build tree, an installation, a checkout with `build/`, or a plugin path. Both
/// sides run in this build's workers, on its inputs and under its checks. Each has its own defaults
/// for settings, since those are part of what is compared. Nothing is stored, because the rounds
/// are not taken as those of a history are.
///
/// Throws `InputError` if the folder has no plugin, or its plugins refuse the spec.
PairedRuns run_against(const PlannedSpec& study, const std::string& folder,
                       CompareOptions compare_options, const StartProgress& start_progress);

}  // namespace twinbench::harness
