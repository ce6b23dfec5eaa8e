// A run's page and charts, as files.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <span>
#include "analysis/run_analysis.hpp"
#include "tracking/selection.hpp"

namespace twinbench::harness {

/// RUN-ID.html, beside the store.
std::string default_report_path(std::filesystem::path store, const RunRecord& run);

/// Several runs are set side by side. Without a `history`, the page shows no series of earlier
/// runs.
std::string report_page(std::span<const RunRecord> runs,
                        const std::optional<HistorySelection>& history);

/// The name and the text of an SVG file for each chart.
std::vector<std::pair<std::string, std::string>> figure_files(const RunAnalysis& analysis);

}  // namespace twinbench::harness
