// The report's section on how the times have moved from run to run.
#pragma once

#include <span>

#include "report/html/elements.hpp"
#include "tracking/gate.hpp"

namespace twinbench::harness {

/// It is empty unless a series has two points, or something to report.
HtmlSection history_section(std::span<const Assessment> assessments, double threshold);

}  // namespace twinbench::harness
