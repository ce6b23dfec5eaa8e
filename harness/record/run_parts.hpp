// Telling an earlier state of a run from another run.
#pragma once

#include "record/record.hpp"

namespace twinbench::harness {

/// Whether `part` is `whole`, or what had been stored of it before it finished. On the way, a run
/// may gain machines and limits, and run again the points whose workers were killed.
bool is_start_of(const RunRecord& part, const RunRecord& whole);

}  // namespace twinbench::harness
