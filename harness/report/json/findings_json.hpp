// What `report --json` gives: the findings as numbers, and the files that were written.
#pragma once

#include <string>
#include <vector>

#include "analysis/run_analysis.hpp"

namespace twinbench::harness {

std::string findings_to_json(const RunAnalysis& analysis, const std::string& report,
                             const std::vector<std::string>& figures);

}  // namespace twinbench::harness
