// A run as one HTML file that needs nothing else.
#pragma once

#include <string>
#include <vector>

#include "analysis/run_analysis.hpp"
#include "report/html/elements.hpp"

namespace twinbench::harness {

/// `more` follows the run's charts.
std::string report_html(const RunAnalysis& analysis, const std::vector<HtmlSection>& more);

/// The run's alarms and findings, without links to its charts.
std::string findings_html(const RunAnalysis& analysis);

}  // namespace twinbench::harness
