// Runs, for a terminal.
#pragma once

#include <string>
#include <vector>

#include "measure/audit.hpp"
#include "record/record.hpp"
#include "report/text/table.hpp"

namespace twinbench::harness {

/// A table for each point, then why cases were skipped, then the count of each status.
std::string format_run(const RunRecord& run, const Painter& paint);

std::string format_summaries(const std::vector<RunSummary>& runs, const Painter& paint);

Style status_style(Status status);

/// A line for each result of `check-plugin`.
std::string format_audit(const std::vector<AuditResult>& results, const Painter& paint);

}  // namespace twinbench::harness
