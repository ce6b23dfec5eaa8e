// What `compare` and `run --against` say.
#pragma once

#include "report/text/change_summary.hpp"
#include "tracking/comparison.hpp"

namespace twinbench::harness {

ChangeSummary comparison_summary(const Comparison& comparison);

}  // namespace twinbench::harness
