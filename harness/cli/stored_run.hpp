// Runs a plan's points, showing progress and keeping each as it finishes.
#pragma once

#include "base/record.hpp"
#include "run/point_run.hpp"
#include "store/ledger.hpp"

namespace twinbench::harness {

/// Enters the run in the ledger, with this machine and the small input files. From here on, Ctrl-C
/// is an exception.
void open_run(const Bench& bench, RunRecord& run, const Ledger& ledger);

/// How many of its points the run has finished. Throws `InputError` if they are not the plan's.
std::size_t count_finished_points(const Plan& plan, const RunRecord& run);

/// Runs the points that an open run lacks. `plugins` are the catalog's, in its order. If it throws,
/// `run` has the points that finished.
void complete_run(const Bench& bench, const Plan& plan, const std::vector<PluginRecord>& plugins,
                  RunRecord& run, PointOptions options, const Ledger& ledger);

}  // namespace twinbench::harness
