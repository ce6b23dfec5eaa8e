// A run's answers in words, for a terminal.
#pragma once

#include <string>

#include "record/record.hpp"
#include "report/text/table.hpp"

namespace twinbench::harness {

/// Empty unless the run sweeps a setting.
std::string format_best_settings(const RunRecord& run, const Painter& paint);

/// Empty unless both devices passed at some point.
std::string format_findings(const RunRecord& run, const Painter& paint);

}  // namespace twinbench::harness
