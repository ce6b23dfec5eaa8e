// A run as one HTML file that needs nothing else.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "analysis/run_analysis.hpp"
#include "report/html/elements.hpp"

namespace twinbench::harness {

/// The folder `assets` has the page's style sheet and script. `more` follows the run's charts.
std::string report_html(const RunAnalysis& analysis, const std::filesystem::path& assets,
                        const std::vector<HtmlSection>& more = {});

}  // namespace twinbench::harness
