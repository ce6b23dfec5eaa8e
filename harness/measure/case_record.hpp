// Filling in a case's record, from the plan and from what the checks say.
#pragma once

#include "measure/prepared_point.hpp"

namespace twinbench::harness {

/// With what the plan knows, and the status `skipped`.
CaseRecord blank_record(const PlannedPoint& point, const PlannedCase& planned);

/// Gives the record these outputs' digest, checks and metrics, and the status that they earn.
void adopt(CaseRecord& record, const Snapshot& snapshot, const Verdict& verdict);

/// The fault of a repeatable implementation that has given two sets of outputs.
Check unrepeatable_outputs();

}  // namespace twinbench::harness
