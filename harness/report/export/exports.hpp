// A run in the formats that other tools read. docs/reports.md describes each.
#pragma once

#include <string>

#include "record/record.hpp"

namespace twinbench::harness {

/// A row for each round.
std::string export_rounds_csv(const RunRecord& run);

/// A row for each metric, and for each element of one that is an array.
std::string export_metrics_csv(const RunRecord& run);

std::string export_markdown(const RunRecord& run);
std::string export_latex(const RunRecord& run);
std::string export_junit(const RunRecord& run);

// These three have one time for a case, and only the cases that passed.
std::string export_gbench(const RunRecord& run, TimeKind kind);
std::string export_bmf(const RunRecord& run, TimeKind kind);
std::string export_github(const RunRecord& run, TimeKind kind);

}  // namespace twinbench::harness
