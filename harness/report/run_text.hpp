// Runs, for a terminal.
#pragma once

#include <string>
#include <vector>

#include "base/record.hpp"
#include "report/table.hpp"

namespace twinbench::harness {

/// A table for each point, then why cases were skipped, then the count of each status.
std::string format_run(const RunRecord& run, const Painter& paint);

std::string format_summaries(const std::vector<RunSummary>& runs, const Painter& paint);

Style status_style(Status status);

}  // namespace twinbench::harness
