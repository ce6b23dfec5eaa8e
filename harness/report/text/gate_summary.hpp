// What `check` says.
#pragma once

#include <span>

#include "report/text/change_summary.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

/// Steady series, and those that have ended, are only counted.
ChangeSummary gate_summary(const History& history, std::span<const Assessment> assessments,
                           double threshold, int exit_code);

}  // namespace twinbench::harness
