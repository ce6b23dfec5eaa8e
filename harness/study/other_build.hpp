// Runs another build's implementations and this one's in turns.
#pragma once

#include <string>

#include "study/other_plugins.hpp"
#include "study/planned_spec.hpp"
#include "study/progress.hpp"
#include "tracking/comparison.hpp"

namespace twinbench::harness {

struct PairedRuns {
  RunRecord ours;
  Comparison comparison;
};

struct PairingOptions {
  CompareOptions compare{};
  /// The seconds for which a case takes more rounds while it is unclear. By default it is a minute,
  /// or nothing if the rounds were set on the command line.
  std::optional<double> budget{};
  /// If there is one, a case is clear once its interval leaves out this ratio.
  std::optional<double> pivot{};
  /// Unless it is empty, it says which cases to run.
  std::function<bool(const PlannedPoint&, const PlannedCase&)> chooses{};
};

/// Both sides run in this build's workers, on its inputs and under its checks. Each has its own
/// defaults for settings, since those are part of what is compared. Nothing is stored, because the
/// rounds are not taken as those of a history are.
///
/// Throws `InputError` if the other build has none of the cases, or its plugins refuse the spec.
PairedRuns run_against(const PlannedSpec& study, const OtherPlugins& plugins,
                       const PairingOptions& pairing, const StartProgress& start_progress);

}  // namespace twinbench::harness
