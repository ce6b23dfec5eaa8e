// Settles tonight's doubtful times at once, by paired rounds against the last good commit.
#pragma once

#include "commits/project.hpp"
#include "tracking/selection.hpp"

namespace twinbench::harness {

/// `run` is of `commit`, and is in the selection's store. Each case that may have changed by the
/// threshold gets its `paired`, there and in `run`, with the culprit if it is slower.
void settle_suspects(Project& project, const std::string& commit, RunRecord& run,
                     const HistorySelection& selection);

}  // namespace twinbench::harness
