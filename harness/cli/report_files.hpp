// A run's page and charts, as files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "analysis/run_analysis.hpp"
#include "cli/command_line.hpp"
#include "tracking/series.hpp"

namespace twinbench::harness {

/// RUN-ID.html, beside the store.
std::string default_report_path(const CommandLine& line, const RunRecord& run);

/// Without `read_history`, it has no series.
std::string report_page(const RunAnalysis& analysis, const CommandLine& line,
                        const std::function<History()>& read_history);

/// Gives the paths.
std::vector<std::string> write_figures(const RunAnalysis& analysis,
                                       const std::filesystem::path& folder,
                                       const CommandLine& line);

}  // namespace twinbench::harness
